#include "server/postgres/parsed_statement.h"

#include <utility>

#include "core/text.h"
#include "core/text_form.h"
#include "server/postgres/binary_form.h"

namespace winnow::postgres {
namespace {

Type declared_type(uint32_t oid) {
  const std::optional<Type> type = oid == 0 ? kUnknown : Type::from_oid(oid);
  if (!type) {
    throw not_supported(fmt::format("a parameter of the type with OID {}", oid));
  }
  return *type;
}

Formats read_formats(MessageReader& reader) {
  Formats formats;
  formats.codes.resize(reader.integer<uint16_t>());
  for (Format& format : formats.codes) {
    const auto code = reader.integer<int16_t>();
    if (code != 0 && code != 1) {
      throw Error(sqlstate::kInvalidParameterValue, "unsupported format code: {}", code);
    }
    format = static_cast<Format>(code);
  }
  return formats;
}

Value read_parameter(MessageReader& reader, Type type, Format format, const TimeZone& zone) {
  const auto length = reader.integer<int32_t>();
  if (length == kNullLength) {
    return Value(type);
  }
  const std::string_view bytes = reader.bytes(length);
  if (format == Format::kBinary) {
    return parse_binary(bytes, type);
  }
  require_valid_text(bytes);
  return parse_value(bytes, type, zone);
}

std::vector<Value> read_parameters(MessageReader& reader, const std::vector<Type>& types,
                                   const TimeZone& zone) {
  const Formats formats = read_formats(reader);
  const auto count = reader.integer<uint16_t>();
  if (!formats.fits(count)) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message has {} parameter formats but {} parameters", formats.codes.size(),
                count);
  }
  if (count != types.size()) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message supplies {} parameters, but prepared statement requires {}", count,
                types.size());
  }

  std::vector<Value> parameters;
  parameters.reserve(count);
  for (size_t index = 0; index < count; ++index) {
    parameters.push_back(read_parameter(reader, types[index], formats[index], zone));
  }
  return parameters;
}

}  // namespace

NamedStatement parse_statement(Session& session, SqlText sql, MessageReader& reader) {
  NamedStatement parsed{
      std::move(sql), nullptr, {}, std::vector<uint32_t>(reader.integer<uint16_t>())};
  std::vector<Type> declared;
  for (uint32_t& oid : parsed.parameter_oids) {
    oid = reader.integer<uint32_t>();
    declared.push_back(declared_type(oid));
  }
  reader.finish();

  const std::vector<PreparedStatement> statements = session.prepare(*parsed.sql);
  if (statements.size() > 1) {
    throw Error(sqlstate::kSyntaxError,
                "cannot insert multiple commands into a prepared statement");
  }
  if (statements.empty()) {
    parsed.description.parameter_types = declared;
  } else {
    parsed.statement = statements.front();
    parsed.description = session.describe(parsed.statement, declared);
  }

  parsed.parameter_oids.resize(parsed.description.parameter_types.size());
  for (size_t index = 0; index < parsed.parameter_oids.size(); ++index) {
    if (index >= declared.size() || declared[index] == kUnknown) {
      parsed.parameter_oids[index] = parsed.description.parameter_types[index].oid();
    }
  }
  return parsed;
}

void describe_statement(const NamedStatement& statement, std::string& out) {
  write_parameter_description(statement.parameter_oids, out);
  write_row_description(statement.description.columns, {}, out);
}

std::optional<Cursor> bind_statement(const NamedStatement& statement, Session& session,
                                     MessageReader& reader) {
  std::vector<Value> parameters = read_parameters(reader, statement.description.parameter_types,
                                                  session.settings().time_zone());
  Formats result_formats = read_formats(reader);
  reader.finish();
  if (statement.description.columns &&
      !result_formats.fits(statement.description.columns->size())) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message has {} result formats but query has {} columns",
                result_formats.codes.size(), statement.description.columns->size());
  }
  if (!statement.statement) {
    return std::nullopt;
  }

  std::unique_ptr<Portal> portal = session.bind(statement.statement, std::move(parameters));
  statement.require_columns(portal->columns());
  return Cursor(std::move(portal), std::move(result_formats));
}

}  // namespace winnow::postgres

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

}  // namespace

ParsedStatement::ParsedStatement(Session& session, SqlText sql, MessageReader& reader)
    : sql_(std::move(sql)), parameter_oids_(reader.integer<uint16_t>()) {
  std::vector<Type> declared;
  for (uint32_t& oid : parameter_oids_) {
    oid = reader.integer<uint32_t>();
    declared.push_back(declared_type(oid));
  }
  reader.finish();

  const std::vector<PreparedStatement> statements = session.prepare(*sql_);
  if (statements.size() > 1) {
    throw Error(sqlstate::kSyntaxError,
                "cannot insert multiple commands into a prepared statement");
  }
  if (statements.empty()) {
    description_.parameter_types = declared;
  } else {
    statement_ = statements.front();
    description_ = session.describe(statement_, declared);
  }

  parameter_oids_.resize(description_.parameter_types.size());
  for (size_t index = 0; index < parameter_oids_.size(); ++index) {
    if (index >= declared.size() || declared[index] == kUnknown) {
      parameter_oids_[index] = description_.parameter_types[index].oid();
    }
  }
}

void ParsedStatement::describe(std::string& out) const {
  write_parameter_description(parameter_oids_, out);
  write_row_description(description_.columns, {}, out);
}

std::optional<Cursor> ParsedStatement::bind(Session& session, MessageReader& reader) const {
  std::vector<Value> parameters = read_parameters(reader, session.settings().time_zone());
  Formats result_formats = read_formats(reader);
  reader.finish();
  if (description_.columns && !result_formats.fits(description_.columns->size())) {
    throw Error(sqlstate::kProtocolViolation,
                "bind message has {} result formats but query has {} columns",
                result_formats.codes.size(), description_.columns->size());
  }
  if (!statement_) {
    return std::nullopt;
  }

  std::unique_ptr<Portal> portal = session.bind(statement_, std::move(parameters));
  if (portal->columns() != description_.columns) {
    // Drivers know these words, and prepare the statement again.
    throw Error(sqlstate::kFeatureNotSupported, "cached plan must not change result type");
  }
  return Cursor(std::move(portal), std::move(result_formats));
}

std::vector<Value> ParsedStatement::read_parameters(MessageReader& reader,
                                                    const TimeZone& zone) const {
  const std::vector<Type>& types = description_.parameter_types;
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

}  // namespace winnow::postgres

#include "server/postgres/responses.h"

#include "core/text_form.h"
#include "server/copy/layout.h"
#include "server/postgres/binary_form.h"
#include "server/postgres/message.h"
#include "server/postgres/startup.h"

namespace winnow::postgres {
namespace {

char status_byte(TransactionStatus status) {
  if (status == TransactionStatus::kIdle) {
    return 'I';
  }
  return status == TransactionStatus::kInBlock ? 'T' : 'E';
}

/// The fields that errors and notices both have.
void add_report(MessageWriter& message, std::string_view severity, SqlState state,
                std::string_view text) {
  message.byte('S').string(severity).byte('V').string(severity);
  message.byte('C').string(state.code).byte('M').string(text);
}

void write_error_response(std::string_view severity, const Error& error,
                          std::optional<size_t> position, std::string& out) {
  MessageWriter message(out, 'E');
  add_report(message, severity, error.state(), error.message());
  if (!error.hint().empty()) {
    message.byte('H').string(error.hint());
  }
  if (error.message() == kStalePlanMessage) {
    // pgJDBC and asyncpg know it by the function that raises it in PostgreSQL.
    message.byte('R').string("RevalidateCachedQuery");
  }
  if (position) {
    message.byte('P').string(std::to_string(*position));
  }
  message.byte('\0');
}

}  // namespace

void write_signal(Signal signal, std::string& out) {
  const MessageWriter message(out, static_cast<char>(signal));
}

void write_protocol_negotiation(std::span<const std::string> options, std::string& out) {
  MessageWriter message(out, 'v');
  message.integer(kProtocolVersion).integer(static_cast<int32_t>(options.size()));
  for (const std::string& option : options) {
    message.string(option);
  }
}

void write_authentication_ok(std::string& out) {
  MessageWriter(out, 'R').integer<int32_t>(0);
}

void write_backend_key(SessionKey key, std::string& out) {
  MessageWriter(out, 'K').integer(key.id).integer(key.secret);
}

void write_parameter_status(const SettingInForce& setting, std::string& out) {
  MessageWriter(out, 'S').string(setting.name).string(setting.value);
}

void write_ready_for_query(TransactionStatus status, std::string& out) {
  MessageWriter(out, 'Z').byte(status_byte(status));
}

void write_parameter_description(std::span<const uint32_t> oids, std::string& out) {
  MessageWriter message(out, 't');
  message.integer(static_cast<uint16_t>(oids.size()));
  for (const uint32_t oid : oids) {
    message.integer(oid);
  }
}

void write_row_description(const ResultColumns& columns, const Formats& formats, std::string& out) {
  if (!columns) {
    write_signal(Signal::kNoData, out);
    return;
  }
  MessageWriter message(out, 'T');
  message.integer(static_cast<int16_t>(columns->size()));
  for (size_t index = 0; index < columns->size(); ++index) {
    const ResultColumn& column = (*columns)[index];
    message.string(column.name).integer(column.table).integer(column.number);
    message.integer(column.type.oid()).integer(column.type.fixed_size()).integer(column.modifier);
    message.integer(static_cast<int16_t>(formats[index]));
  }
}

void write_data_row(const Batch& batch, size_t row, const Formats& formats, const TimeZone& zone,
                    std::string& out) {
  MessageWriter message(out, 'D');
  message.integer(static_cast<int16_t>(batch.columns.size()));
  for (size_t index = 0; index < batch.columns.size(); ++index) {
    const Vector& column = batch.columns[index];
    if (column.is_null(row)) {
      message.integer(kNullLength);
    } else if (formats[index] == Format::kText) {
      append_with_length(out, [&] { format_row(column, row, zone, out); });
    } else {
      append_with_length(out, [&] { format_binary(column, row, out); });
    }
  }
}

void write_copy_response(const copy::Layout& layout, std::string& out) {
  const Format format = layout.format == copy::Format::kBinary ? Format::kBinary : Format::kText;
  MessageWriter message(out, layout.is_from ? 'G' : 'H');
  message.integer(static_cast<int8_t>(format)).integer(static_cast<int16_t>(layout.columns.size()));
  for (size_t index = 0; index < layout.columns.size(); ++index) {
    message.integer(static_cast<int16_t>(format));
  }
}

void write_command_complete(std::string_view tag, std::string& out) {
  MessageWriter(out, 'C').string(tag);
}

void write_notice(const Notice& notice, std::string& out) {
  MessageWriter message(out, 'N');
  add_report(message, notice.severity, notice.state, notice.message);
  message.byte('\0');
}

void write_error(const Error& error, std::string_view sql, std::string& out) {
  write_error_response("ERROR", error, error.position_in(sql), out);
}

void write_fatal_error(const Error& error, std::string& out) {
  write_error_response("FATAL", error, std::nullopt, out);
}

}  // namespace winnow::postgres

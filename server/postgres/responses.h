#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/session/session.h"

/// The messages that a server sends. Each function appends whole messages to `out`.
namespace winnow::postgres {

enum class Format : uint8_t { kText = 0, kBinary = 1 };

/// The formats of some values, as a Bind message gives them: none for all in text, one for all
/// alike, or one for each.
struct Formats {
  std::vector<Format> codes;

  bool fits(size_t count) const { return codes.size() <= 1 || codes.size() == count; }
  Format operator[](size_t index) const {
    return codes.empty() ? Format::kText : codes[codes.size() == 1 ? 0 : index];
  }
};

/// The messages that have no body, by their type bytes.
enum class Signal : char {
  kParseComplete = '1',
  kBindComplete = '2',
  kCloseComplete = '3',
  kCopyComplete = 'c',
  kEmptyQuery = 'I',
  kNoData = 'n',
  kPortalSuspended = 's',
};

void write_signal(Signal signal, std::string& out);

/// Tells a client that asked for more that it gets version 3.0, and none of `options`.
void write_protocol_negotiation(std::span<const std::string> options, std::string& out);
void write_authentication_ok(std::string& out);
void write_backend_key(SessionKey key, std::string& out);
void write_parameter_status(const SettingInForce& setting, std::string& out);
void write_ready_for_query(TransactionStatus status, std::string& out);

void write_parameter_description(std::span<const uint32_t> oids, std::string& out);
/// RowDescription, or NoData.
void write_row_description(const ResultColumns& columns, const Formats& formats, std::string& out);
void write_data_row(const Batch& batch, size_t row, const Formats& formats, const TimeZone& zone,
                    std::string& out);
/// CopyInResponse or CopyOutResponse.
void write_copy_response(const copy::Layout& layout, std::string& out);
void write_command_complete(std::string_view tag, std::string& out);

void write_notice(const Notice& notice, std::string& out);
/// `sql` is the text that the error's offset refers to.
void write_error(const Error& error, std::string_view sql, std::string& out);
/// The same for an error that ends the connection.
void write_fatal_error(const Error& error, std::string& out);

}  // namespace winnow::postgres

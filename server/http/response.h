#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.h"
#include "server/http/message_parser.h"

namespace winnow::http {

enum class Status : uint16_t {
  kOk = 200,
  kBadRequest = 400,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kMethodNotAllowed = 405,
  kRequestTimeout = 408,
  kContentTooLarge = 413,
  kUnsupportedMediaType = 415,
  kUnprocessableContent = 422,
  kInternalServerError = 500,
  kServiceUnavailable = 503,
  kGatewayTimeout = 504,
  kInsufficientStorage = 507,
};

inline constexpr std::string_view kJsonType = "application/json";

/// An answer, or one piece of a long one. Only the first piece's status and fields count.
struct Response {
  enum class Ending : uint8_t {
    kComplete,
    kContinued,  ///< Another piece follows.
    kBrokenOff,  ///< It failed part way, and the client must not take it for complete.
  };

  Status status = Status::kOk;
  std::string_view content_type = kJsonType;
  Fields fields;  ///< Never a client's text.
  std::string body;
  Ending ending = Ending::kComplete;
};

/// `sql` is the text that the error's offset refers to.
Response error_response(const Error& error, std::string_view sql = {});
/// The same under a status that the error's code does not imply.
Response error_response(Status status, const Error& error, std::string_view sql = {});
/// Appends `"error":{...}`.
void append_error_member(const Error& error, std::string_view sql, std::string& out);

/// Frames one answer: with a length if it comes whole, and otherwise in chunks.
class ResponseWriter {
 public:
  explicit ResponseWriter(const MessageHead& request);

  /// Tells the client, if the answer has yet to begin, that the connection ends with it.
  void close_afterwards() { keeps_alive_ = false; }
  void write(const Response& piece, std::string& out);

  bool has_begun() const { return has_begun_; }
  /// Once the last piece is written: whether another request may follow.
  bool keeps_alive() const { return keeps_alive_; }

 private:
  void write_head(const Response& response, std::string& out);

  bool can_chunk_;
  bool omits_body_;
  bool keeps_alive_;
  bool has_begun_ = false;
  bool is_chunked_ = false;
};

}  // namespace winnow::http

#include "server/http/response.h"

#include <iterator>

#include "server/json.h"

namespace winnow::http {
namespace {

std::string_view reason_phrase(Status status) {
  switch (status) {
    case Status::kOk:
      return "OK";
    case Status::kBadRequest:
      return "Bad Request";
    case Status::kUnauthorized:
      return "Unauthorized";
    case Status::kForbidden:
      return "Forbidden";
    case Status::kNotFound:
      return "Not Found";
    case Status::kMethodNotAllowed:
      return "Method Not Allowed";
    case Status::kRequestTimeout:
      return "Request Timeout";
    case Status::kContentTooLarge:
      return "Content Too Large";
    case Status::kUnsupportedMediaType:
      return "Unsupported Media Type";
    case Status::kUnprocessableContent:
      return "Unprocessable Content";
    case Status::kInternalServerError:
      return "Internal Server Error";
    case Status::kServiceUnavailable:
      return "Service Unavailable";
    case Status::kGatewayTimeout:
      return "Gateway Timeout";
    case Status::kInsufficientStorage:
      return "Insufficient Storage";
  }
  WINNOW_UNREACHABLE();
}

Status status_of(const Error& error) {
  const SqlState state = error.state();
  const std::string_view code = state.code;
  if (code.starts_with("28")) {
    return Status::kUnauthorized;
  }
  if (state == sqlstate::kConnectionFailure) {
    return Status::kRequestTimeout;
  }
  if (state == sqlstate::kInsufficientPrivilege || state == sqlstate::kReadOnlyTransaction) {
    return Status::kForbidden;
  }
  if (state == sqlstate::kProgramLimitExceeded) {
    return Status::kContentTooLarge;
  }
  if (state == sqlstate::kQueryCanceled) {
    return Status::kGatewayTimeout;
  }
  if (state == sqlstate::kOutOfMemory || error.exceeded_setting() == "max_query_spill") {
    return Status::kInsufficientStorage;
  }
  if (state == sqlstate::kUniqueViolation) {
    return Status::kUnprocessableContent;
  }
  if (code.starts_with("40") || code.starts_with("53") || code.starts_with("57")) {
    return Status::kServiceUnavailable;
  }
  if (code.starts_with("58") || code.starts_with("XX") ||
      state == sqlstate::kTransactionResolutionUnknown) {
    return Status::kInternalServerError;
  }
  return Status::kBadRequest;
}

}  // namespace

Response error_response(const Error& error, std::string_view sql) {
  return error_response(status_of(error), error, sql);
}

Response error_response(Status status, const Error& error, std::string_view sql) {
  Response response;
  response.status = status;
  if (status == Status::kServiceUnavailable) {
    response.fields.emplace_back("Retry-After", "1");
  } else if (status == Status::kUnauthorized) {
    response.fields.emplace_back("WWW-Authenticate", R"(Basic realm="winnow", charset="UTF-8")");
    response.fields.emplace_back("WWW-Authenticate", R"(Bearer realm="winnow")");
  }
  response.body = "{";
  append_error_member(error, sql, response.body);
  response.body += "}\n";
  return response;
}

void append_error_member(const Error& error, std::string_view sql, std::string& out) {
  out += fmt::format(R"("error":{{"code":"{}","message":)", error.state().code);
  append_json_string(error.message(), out);
  if (const std::optional<size_t> position = error.position_in(sql); position && !sql.empty()) {
    out += fmt::format(R"(,"position":{})", *position);
  }
  if (!error.hint().empty()) {
    out += R"(,"hint":)";
    append_json_string(error.hint(), out);
  }
  out += '}';
}

ResponseWriter::ResponseWriter(const MessageHead& request)
    : can_chunk_(request.is_version_1_1),
      omits_body_(request.method == "HEAD"),
      keeps_alive_(request.keeps_alive) {}

void ResponseWriter::write(const Response& piece, std::string& out) {
  if (!std::exchange(has_begun_, true)) {
    write_head(piece, out);
  }
  if (piece.ending == Response::Ending::kBrokenOff) {
    keeps_alive_ = false;
  }
  if (omits_body_) {
    return;
  }
  if (!is_chunked_) {
    out += piece.body;
    return;
  }

  if (!piece.body.empty()) {
    out.append(fmt::format("{:x}\r\n", piece.body.size())).append(piece.body).append("\r\n");
  }
  if (piece.ending == Response::Ending::kComplete) {
    out += "0\r\n\r\n";
  }
}

void ResponseWriter::write_head(const Response& response, std::string& out) {
  const auto sink = std::back_inserter(out);
  fmt::format_to(sink, "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n",
                 static_cast<int>(response.status), reason_phrase(response.status),
                 response.content_type);
  for (const auto& [name, value] : response.fields) {
    fmt::format_to(sink, "{}: {}\r\n", name, value);
  }

  if (response.ending == Response::Ending::kComplete) {
    fmt::format_to(sink, "Content-Length: {}\r\n", response.body.size());
  } else if (can_chunk_) {
    is_chunked_ = true;
    out += "Transfer-Encoding: chunked\r\n";
  } else {
    keeps_alive_ = false;
  }
  out += keeps_alive_ ? "Connection: keep-alive\r\n\r\n" : "Connection: close\r\n\r\n";
}

}  // namespace winnow::http

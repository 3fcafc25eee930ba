#include "server/http/uploads/upload_exchange.h"

#include "core/text.h"

namespace winnow::http {

UploadExchange::UploadExchange(const Request& request, Metrics& metrics)
    : metrics_(metrics),
      decompressor_(content_encoding(request.head), limit_,
                    [this](std::string_view bytes) { take(bytes); }) {}

void UploadExchange::receive(std::string_view piece) {
  limit_.note_received(piece.size());
  decompressor_.write(piece);
}

Response UploadExchange::respond() {
  decompressor_.finish();
  return commit();
}

Response UploadExchange::refuse(const Error& error) const {
  metrics_.ingest_refused(error);
  Response response = error_response(error);
  const bool may_pass = (response.status >= Status::kInternalServerError ||
                         response.status == Status::kRequestTimeout) &&
                        error.state() != sqlstate::kInternalError;
  return may_pass ? error_response(Status::kServiceUnavailable, error) : response;
}

std::optional<Compression> content_encoding(const MessageHead& head) {
  const std::string name = to_lower(trim(head.field("content-encoding").value_or("")));
  if (name.empty() || name == "identity") {
    return Compression::kNone;
  }
  if (name == "gzip" || name == "x-gzip" || name == "deflate") {
    return Compression::kGzip;
  }
  return name == "zstd" ? std::optional(Compression::kZstd) : std::nullopt;
}

IngestOptions ingest_options(const Request& request) {
  const std::optional<std::string_view> key = request.head.field("idempotency-key");
  if (key && trim(*key).empty()) {
    throw Error(sqlstate::kInvalidParameterValue, "the header Idempotency-Key is empty");
  }
  IngestOptions options;
  options.user = request.user;
  options.idempotency_key = key;
  return options;
}

}  // namespace winnow::http

#pragma once

#include <optional>
#include <string>

#include "server/http/exchange.h"
#include "server/ingest/ingest_options.h"
#include "server/ingest/rows/decompressor.h"
#include "server/metrics.h"

namespace winnow::http {

/// What the routes that bring rows share: the body is unpacked as it arrives, and whatever is not
/// the request's own fault is a 503, since shippers drop a batch on anything else.
class UploadExchange : public Exchange {
 public:
  void receive(std::string_view piece) final;
  Response respond() final;
  Response refuse(const Error& error) const override;

 protected:
  UploadExchange(const Request& request, Metrics& metrics);

  Metrics& metrics() const { return metrics_; }
  UnpackingLimit& unpacking_limit() { return limit_; }

 private:
  /// The next bytes of the body, unpacked.
  virtual void take(std::string_view bytes) = 0;
  virtual Response commit() = 0;

  Metrics& metrics_;
  UnpackingLimit limit_;
  Decompressor decompressor_;
};

/// Nothing for a Content-Encoding that is not read.
std::optional<Compression> content_encoding(const MessageHead& head);

/// With the request's user and its Idempotency-Key. Throws 22023 for a key that is empty, as from a
/// variable that was not set.
IngestOptions ingest_options(const Request& request);

}  // namespace winnow::http

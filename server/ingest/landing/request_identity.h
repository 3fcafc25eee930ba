#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/digest.h"
#include "server/ingest/ingest_options.h"
#include "storage/schema.h"

namespace winnow {

/// What a request is known by if it is sent again: 128-bit digests of its key and of its body.
class RequestIdentity {
 public:
  /// `options` outlive it.
  explicit RequestIdentity(const IngestOptions& options) : options_(options) {}

  void add_to_body(std::string_view bytes) { body_.add(bytes); }

  std::string body_digest() const { return body_.hex(); }
  /// What its receipt in that table is filed under. Nothing if it is to have none there.
  std::optional<std::string> key_digest(const TableSchema& table) const;

 private:
  const IngestOptions& options_;
  Digest body_;
};

}  // namespace winnow

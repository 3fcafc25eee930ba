#include "server/ingest/landing/request_identity.h"

namespace winnow {

std::optional<std::string> RequestIdentity::key_digest(const TableSchema& table) const {
  if (const std::optional<std::string>& key = options_.idempotency_key) {
    // Under another seed, a key cannot be mistaken for a body of the same bytes.
    return Digest(/*seed=*/1).add(*key).hex();
  }
  // To swap a table's rows for those that it once had is no retry.
  return table.deduplicates && !options_.replace ? std::optional(body_digest()) : std::nullopt;
}

}  // namespace winnow

#pragma once

#include <utility>

#include "core/error.h"
#include "storage/catalog/catalog.h"

namespace winnow::fuzz {

/// Has whatever state it is given, and refuses commits.
class FixedCatalog final : public Catalog {
 public:
  explicit FixedCatalog(CatalogState state) : state_(std::move(state)) {}

  uint64_t last_commit_number() override { return state_.commit_number; }
  CatalogState load(uint64_t /*commit_number*/) override { return state_; }

  void commit(const CatalogCommit& /*commit*/) override { throw not_supported("a commit"); }
  bool has_landed(const std::string& /*token*/) override { return false; }
  uint64_t reserve_ids(uint64_t /*count*/) override { throw not_supported("a new id"); }

  std::optional<Receipt> find_receipt(TableId /*table*/, const std::string& /*key*/) override {
    return std::nullopt;
  }
  std::vector<AuditEntry> load_audit() override { return {}; }
  void settle_audit(const OldestDeletions& /*remaining*/, int64_t /*kept_since*/) override {}
  void forget_history() override {}
  void erase_history() override {}
  CatalogCopy copy() override { throw not_supported("a copy"); }
  void verify() override {}

 private:
  CatalogState state_;
};

}  // namespace winnow::fuzz

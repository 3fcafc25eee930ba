#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "server/session/session_settings.h"
#include "storage/transaction.h"

namespace winnow {

enum class TransactionStatus : uint8_t { kIdle, kInBlock, kFailed };

/// Where a session stands between BEGIN and COMMIT, and what a rollback must undo.
class TransactionBlock {
 public:
  TransactionBlock(Database& database, const Settings& settings);

  TransactionStatus status() const { return status_; }
  bool is_read_only() const { return read_only_; }
  /// When the transaction began, in microseconds since 1970: the value of now().
  int64_t start_time();

  /// The open transaction, which the first call starts. Its view is as new as the mode allows.
  Transaction& transaction();
  SessionSettings& settings() { return settings_; }
  /// The same, for a change that a rollback undoes.
  SessionSettings& settings_for_update();

  /// A mode that is given also applies to a block that has begun. Repeatable read means one
  /// snapshot for all statements, and not one for each.
  void begin(std::optional<bool> read_only, std::optional<bool> repeatable_read);
  /// Both leave the session idle, even where commit throws.
  void commit();
  void roll_back();
  /// Rolls back, but stays in a block that was begun until it is ended.
  void fail();

 private:
  Database& database_;
  TransactionStatus status_ = TransactionStatus::kIdle;
  bool read_only_ = false;
  std::optional<int64_t> start_time_;
  std::unique_ptr<Transaction> transaction_;
  SessionSettings settings_;
  std::optional<SessionSettings::Values> saved_settings_;
};

}  // namespace winnow

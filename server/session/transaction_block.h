#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "executor/interruption.h"
#include "server/session/engine.h"
#include "server/session/session_settings.h"
#include "storage/transaction.h"

namespace winnow {

/// 25P02.
Error failed_transaction();

/// Where a session stands between BEGIN and COMMIT, and what a rollback must undo.
class TransactionBlock {
 public:
  explicit TransactionBlock(Engine& engine);

  TransactionStatus status() const { return status_; }
  bool is_read_only() const { return settings_.values().read_only; }
  /// When the transaction began, in microseconds since 1970: the value of now().
  int64_t start_time();
  /// The same between BEGIN and its end, and otherwise nothing.
  std::optional<int64_t> block_start_time() const;

  /// The open transaction, which the first call starts. Its view is as new as the mode allows.
  Transaction& transaction();
  /// The same, but its view may lack the rows that are held.
  Transaction& transaction_without_held_rows();
  /// Keeps a few new rows out of a partition for as long as nothing needs them there. They may then
  /// share one with those of later statements, and of other sessions. `lease` is of the snapshot
  /// that they were made from.
  void hold(LooseRows rows, uint64_t lease);
  bool has_changes() const;

  // A turn outlasts its statement only where the commit may be the next thing to come.
  void begin_statement();
  void await_client();
  /// Drops the transaction's snapshot unless it will be needed again. Returns it if it is kept.
  const Snapshot* let_go();

  SessionSettings& settings() { return settings_; }
  const SessionSettings& settings() const { return settings_; }
  /// Makes a change that a rollback undoes. If it is local, so does a commit.
  void change_settings(bool is_local, const std::function<void(SessionSettings&)>& change);

  /// Repeatable read means one snapshot for all statements, and not one for each.
  void set_modes(std::optional<bool> read_only, std::optional<bool> repeatable_read);
  /// Takes a snapshot that another transaction has exported, and makes this one read-only.
  void import_snapshot(const std::string& name);
  void begin();
  /// Both leave the session idle, even where commit throws.
  void commit(const StatementWatch& watch);
  void roll_back();
  /// Rolls back to the last savepoint, or else everything, and stays in a block that was begun.
  void fail();

  // All three throw 25P01 outside a block. A name means the last savepoint that has it.
  void add_savepoint(std::string name);
  /// Forgets the savepoint and those after it, and keeps what was done.
  void release(const std::string& name);
  /// Undoes what was done after the savepoint, a failure too. The savepoint stays.
  void roll_back_to(const std::string& name);

  // Serial numbers tell which cursors and portals a rollback undoes: those after the savepoint that
  // it leaves as the last, or after 0.
  uint64_t next_serial() { return ++last_serial_; }
  uint64_t last_savepoint_serial() const {
    return savepoints_.empty() ? 0 : savepoints_.back().serial;
  }

 private:
  struct Savepoint {
    std::string name;
    size_t mark = 0;
    uint64_t serial = 0;
    SessionSettings::Values settings;
    std::optional<SessionSettings> lasting_settings;
  };

  void require_block(std::string_view command) const;
  void require_lease_of_held() const;
  size_t find_savepoint(const std::string& name) const;
  void restore(const Savepoint& savepoint);

  Engine& engine_;
  TransactionStatus status_ = TransactionStatus::kIdle;
  uint64_t last_serial_ = 0;
  std::optional<int64_t> start_time_;
  std::unique_ptr<Transaction> transaction_;
  std::vector<LooseRows> held_;  ///< They follow all the transaction's changes and savepoints.
  size_t held_bytes_ = 0;
  uint64_t lease_of_held_ = 0;  ///< Of the first.
  SessionSettings settings_;
  std::optional<SessionSettings::Values> saved_settings_;  ///< What a rollback goes back to.
  /// What a commit leaves, once SET LOCAL has made that differ from settings_.
  std::optional<SessionSettings> lasting_settings_;
  std::vector<Savepoint> savepoints_;
  MemoryReservation savepoint_memory_;
};

}  // namespace winnow

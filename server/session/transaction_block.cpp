#include "server/session/transaction_block.h"

#include <algorithm>
#include <utility>

#include "core/time/timestamp.h"

namespace winnow {
namespace {

constexpr size_t kMostHeldBytes = size_t{16} << 20;
/// What a vector takes besides its values.
constexpr size_t kBytesPerVector = 256;

}  // namespace

Error failed_transaction() {
  return Error(sqlstate::kInFailedTransaction,
               "current transaction is aborted, commands ignored until end of transaction block");
}

TransactionBlock::TransactionBlock(Engine& engine)
    : engine_(engine), settings_(*engine.settings()), savepoint_memory_(engine.memory()) {}

int64_t TransactionBlock::start_time() {
  if (!start_time_) {
    start_time_ = current_time();
  }
  return *start_time_;
}

std::optional<int64_t> TransactionBlock::block_start_time() const {
  return status_ == TransactionStatus::kIdle ? std::nullopt : start_time_;
}

Transaction& TransactionBlock::transaction() {
  Transaction& transaction = transaction_without_held_rows();
  require_lease_of_held();
  held_bytes_ = 0;
  for (const LooseRows& rows : std::exchange(held_, {})) {
    transaction.apply(engine_.write(rows));
  }
  return transaction;
}

Transaction& TransactionBlock::transaction_without_held_rows() {
  if (!transaction_) {
    transaction_ = std::make_unique<Transaction>(engine_.database());
  } else if (!settings_.values().repeatable_read) {
    transaction_->refresh();
  }
  return *transaction_;
}

void TransactionBlock::hold(LooseRows rows, uint64_t lease) {
  if (rows.batches.empty()) {
    return;
  }
  lease_of_held_ = held_.empty() ? lease : lease_of_held_;
  for (const Batch& batch : rows.batches) {
    held_bytes_ += batch.flat_bytes() + kBytesPerVector * batch.columns.size();
  }
  if (const auto same = std::ranges::find(held_, rows.schema, &LooseRows::schema);
      same != held_.end()) {
    std::ranges::move(rows.batches, std::back_inserter(same->batches));
  } else {
    held_.push_back(std::move(rows));
  }
  if (held_bytes_ > kMostHeldBytes) {
    transaction();
  }
}

bool TransactionBlock::has_changes() const {
  return !held_.empty() || (transaction_ && transaction_->has_changes());
}

void TransactionBlock::begin_statement() {
  if (transaction_) {
    transaction_->end_turn();
  }
}

void TransactionBlock::await_client() {
  if (transaction_) {
    status_ == TransactionStatus::kIdle ? transaction_->idle_turn() : transaction_->end_turn();
  }
}

const Snapshot* TransactionBlock::let_go() {
  if (transaction_ && !settings_.values().repeatable_read) {
    transaction_->let_go();
  }
  return transaction_ ? transaction_->view().get() : nullptr;
}

void TransactionBlock::change_settings(bool is_local,
                                       const std::function<void(SessionSettings&)>& change) {
  if (!saved_settings_) {
    saved_settings_ = settings_.values();
  }
  if (is_local && !lasting_settings_) {
    lasting_settings_ = settings_;
  }
  change(settings_);
  if (!is_local && lasting_settings_) {
    change(*lasting_settings_);
  }
}

void TransactionBlock::set_modes(std::optional<bool> read_only,
                                 std::optional<bool> repeatable_read) {
  const bool has_started = transaction_ || !savepoints_.empty();
  const SessionSettings::Values& values = settings_.values();
  if (has_started && repeatable_read.value_or(values.repeatable_read) != values.repeatable_read) {
    throw Error(sqlstate::kActiveTransaction, "the isolation level must be set before any query");
  }
  if (has_started && values.read_only && !read_only.value_or(true)) {
    throw Error(sqlstate::kActiveTransaction, "read-write mode must be set before any query");
  }
  settings_.set_modes(read_only.value_or(values.read_only),
                      repeatable_read.value_or(values.repeatable_read));
}

void TransactionBlock::import_snapshot(const std::string& name) {
  if (transaction_ || !savepoints_.empty()) {
    throw Error(sqlstate::kActiveTransaction,
                "SET TRANSACTION SNAPSHOT must be called before any query");
  }
  if (!settings_.values().repeatable_read) {
    throw Error(sqlstate::kFeatureNotSupported,
                "a snapshot-importing transaction must have isolation level REPEATABLE READ");
  }
  std::shared_ptr<const Snapshot> snapshot = engine_.database().import_snapshot(name);
  if (!snapshot) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid snapshot identifier: {}",
                quote_for_message(name))
        .with_hint("A snapshot can be taken only while the transaction that exported it is open.");
  }
  transaction_ = std::make_unique<Transaction>(engine_.database(), std::move(snapshot));
  settings_.set_modes(/*read_only=*/true, /*repeatable_read=*/true);
}

void TransactionBlock::begin() {
  status_ = TransactionStatus::kInBlock;
  start_time();
}

void TransactionBlock::commit(const StatementWatch& watch) {
  try {
    if (held_.size() == 1 && !transaction_->has_changes()) {
      require_lease_of_held();
      transaction_.reset();
      engine_.commit_shared(std::move(held_.front()));
    } else if (has_changes()) {
      (held_.empty() ? *transaction_ : transaction()).commit([&] { watch.check(); });
    }
  } catch (...) {
    roll_back();
    throw;
  }
  saved_settings_ = lasting_settings_ ? std::optional(lasting_settings_->values()) : std::nullopt;
  roll_back();
}

void TransactionBlock::roll_back() {
  transaction_.reset();
  held_.clear();
  held_bytes_ = 0;
  savepoints_ = std::vector<Savepoint>();
  savepoint_memory_.resize(0);
  lasting_settings_.reset();
  if (const auto saved = std::exchange(saved_settings_, std::nullopt)) {
    settings_.restore(*saved);
  }
  status_ = TransactionStatus::kIdle;
  settings_.reset_modes();
  start_time_.reset();
}

void TransactionBlock::fail() {
  const bool in_block = status_ != TransactionStatus::kIdle;
  if (savepoints_.empty()) {
    roll_back();
  } else {
    restore(savepoints_.back());
  }
  status_ = in_block ? TransactionStatus::kFailed : TransactionStatus::kIdle;
}

void TransactionBlock::add_savepoint(std::string name) {
  require_block("SAVEPOINT");
  if (!held_.empty()) {
    transaction();
  }
  // A vector may hold twice what it needs.
  savepoint_memory_.resize((savepoints_.size() + 1) * (2 * sizeof(Savepoint) + name.size()));
  savepoints_.push_back({std::move(name), transaction_ ? transaction_->mark() : 0, next_serial(),
                         settings_.values(), lasting_settings_});
}

void TransactionBlock::release(const std::string& name) {
  require_block("RELEASE SAVEPOINT");
  const size_t position = find_savepoint(name);
  settings_.set_modes(savepoints_[position].settings.read_only, settings_.values().repeatable_read);
  savepoints_.resize(position);
}

void TransactionBlock::roll_back_to(const std::string& name) {
  require_block("ROLLBACK TO SAVEPOINT");
  savepoints_.resize(find_savepoint(name) + 1);
  restore(savepoints_.back());
  status_ = TransactionStatus::kInBlock;
}

void TransactionBlock::require_block(std::string_view command) const {
  if (status_ == TransactionStatus::kIdle) {
    throw Error(sqlstate::kNoActiveTransaction, "{} can only be used in transaction blocks",
                command);
  }
}

void TransactionBlock::require_lease_of_held() const {
  engine_.database().require_lease(held_.empty() ? 0 : lease_of_held_);
}

size_t TransactionBlock::find_savepoint(const std::string& name) const {
  for (size_t end = savepoints_.size(); end > 0; --end) {
    if (savepoints_[end - 1].name == name) {
      return end - 1;
    }
  }
  throw Error(sqlstate::kInvalidSavepointSpecification, "savepoint {} does not exist",
              quote_for_message(name));
}

void TransactionBlock::restore(const Savepoint& savepoint) {
  held_.clear();
  held_bytes_ = 0;
  if (transaction_) {
    transaction_->end_turn();
    transaction_->roll_back_to(savepoint.mark);
  }
  settings_.restore(savepoint.settings);
  lasting_settings_ = savepoint.lasting_settings;
}

}  // namespace winnow

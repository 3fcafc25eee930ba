#include "server/session/transaction_block.h"

#include <utility>

#include "core/types/timestamp.h"

namespace winnow {

TransactionBlock::TransactionBlock(Database& database, const Settings& settings)
    : database_(database), settings_(settings) {}

int64_t TransactionBlock::start_time() {
  if (!start_time_) {
    start_time_ = current_time();
  }
  return *start_time_;
}

Transaction& TransactionBlock::transaction() {
  if (!transaction_) {
    transaction_ = std::make_unique<Transaction>(database_);
  } else if (!settings_.values().repeatable_read) {
    transaction_->refresh();
  }
  return *transaction_;
}

SessionSettings& TransactionBlock::settings_for_update() {
  if (!saved_settings_) {
    saved_settings_ = settings_.values();
  }
  return settings_;
}

void TransactionBlock::begin(std::optional<bool> read_only, std::optional<bool> repeatable_read) {
  if (repeatable_read && *repeatable_read != settings_.values().repeatable_read) {
    if (transaction_) {
      throw Error(sqlstate::kActiveTransaction, "the isolation level must be set before any query");
    }
    settings_for_update().set_repeatable_read(*repeatable_read);
  }
  status_ = TransactionStatus::kInBlock;
  read_only_ = read_only.value_or(read_only_);
  start_time();
}

void TransactionBlock::commit() {
  try {
    if (transaction_) {
      transaction_->commit();
    }
  } catch (...) {
    roll_back();
    throw;
  }
  saved_settings_.reset();
  settings_.set_repeatable_read(false);
  roll_back();
}

void TransactionBlock::roll_back() {
  transaction_.reset();
  if (const auto saved = std::exchange(saved_settings_, std::nullopt)) {
    settings_.restore(*saved);
  }
  status_ = TransactionStatus::kIdle;
  read_only_ = false;
  start_time_.reset();
}

void TransactionBlock::fail() {
  const bool in_block = status_ != TransactionStatus::kIdle;
  roll_back();
  status_ = in_block ? TransactionStatus::kFailed : TransactionStatus::kIdle;
}

}  // namespace winnow

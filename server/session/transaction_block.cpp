#include "server/session/transaction_block.h"

#include <chrono>
#include <utility>

namespace winnow {

TransactionBlock::TransactionBlock(Database& database, const Settings& settings)
    : database_(database), settings_(settings) {}

int64_t TransactionBlock::start_time() {
  if (!start_time_) {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    start_time_ = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
  }
  return *start_time_;
}

Transaction& TransactionBlock::transaction() {
  if (!transaction_) {
    transaction_ = std::make_unique<Transaction>(database_);
  } else if (!mode_.repeatable_read) {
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

void TransactionBlock::begin(Mode mode) {
  status_ = TransactionStatus::kInBlock;
  mode_ = mode;
  settings_for_update().set_repeatable_read(mode.repeatable_read);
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
  mode_ = {};
  start_time_.reset();
}

void TransactionBlock::fail() {
  const bool in_block = status_ != TransactionStatus::kIdle;
  roll_back();
  status_ = in_block ? TransactionStatus::kFailed : TransactionStatus::kIdle;
}

}  // namespace winnow

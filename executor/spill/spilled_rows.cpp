#include "executor/spill/spilled_rows.h"

#include <algorithm>
#include <utility>

#include "executor/rows/row_store.h"

namespace winnow {
namespace {

/// So that a block of narrow rows, which swell most in memory, stays small there too.
constexpr size_t kMostBlockRows = 2048;
constexpr size_t kSpilledBlocksPerMorsel = 8;

}  // namespace

class SpilledRows::Reading final : public Source {
 public:
  Reading(SpilledRows rows, bool counts, const ExecutionContext& context)
      : rows_(std::move(rows)), counts_(counts), context_(context) {}

  Work start() override {
    int64_t row_count = 0;
    for (const Block& block : rows_.blocks_) {
      first_rows_.push_back(std::exchange(row_count, row_count + block.row_count));
    }
    return {(rows_.block_count() + kSpilledBlocksPerMorsel - 1) / kSpilledBlocksPerMorsel,
            rows_.row_count_ <= 2 * context_.batch_rows};
  }

  MorselReader open(size_t morsel) override {
    const size_t end = std::min((morsel + 1) * kSpilledBlocksPerMorsel, rows_.block_count());
    return [this, end, block = morsel * kSpilledBlocksPerMorsel]() mutable {
      return block < end ? std::optional(read(block++)) : std::nullopt;
    };
  }

 private:
  Batch read(size_t block) const {
    Batch batch = rows_.read_block(block);
    if (counts_) {
      batch.columns.push_back(count_from(first_rows_[block], batch.row_count));
    }
    return batch;
  }

  SpilledRows rows_;
  bool counts_;
  const ExecutionContext& context_;
  std::vector<int64_t> first_rows_;
};

Batch SpilledRows::read_block(size_t block) const {
  const auto& [file, extent, row_count] = blocks_[block];
  return decode_block(file->read(extent), types_, row_count);
}

size_t SpilledRows::bytes_to_hold(size_t block) const {
  const size_t row_bytes = kWorkingBytesPerRow + types_.size() * 2 * sizeof(std::string_view);
  return blocks_[block].extent.size + blocks_[block].row_count * row_bytes;
}

void SpilledRows::add(Block block) {
  row_count_ += block.row_count;
  blocks_.push_back(std::move(block));
}

void SpilledRows::append(const SpilledRows& more) {
  for (const Block& block : more.blocks_) {
    add(block);
  }
}

SpilledRows SpilledRows::split_off(size_t bytes) {
  SpilledRows front(types_);
  for (size_t block = 0, needed = 0; block < blocks_.size(); ++block) {
    if (needed += bytes_to_hold(block); needed > bytes && block > 0) {
      break;
    }
    front.add(blocks_[block]);
  }
  blocks_.erase(blocks_.begin(), blocks_.begin() + std::ssize(front.blocks_));
  row_count_ -= front.row_count_;
  return front;
}

Pipeline SpilledRows::read(const ExecutionContext& context) const {
  return Pipeline(std::make_unique<Reading>(*this, /*counts=*/false, context));
}

Pipeline SpilledRows::read_counted(const ExecutionContext& context) const {
  return Pipeline(std::make_unique<Reading>(*this, /*counts=*/true, context));
}

void SpillWriter::append(std::span<const Vector> columns, Rows rows) {
  const size_t row_bytes = 1 + encoded_bytes(columns, rows) / std::max<size_t>(rows.size(), 1);
  while (!rows.empty()) {
    const size_t block_bytes = space_->block_bytes();
    const size_t count = std::min({rows.size(), kMostBlockRows - encoder_.row_count(),
                                   1 + (block_bytes - encoder_.bytes()) / row_bytes});
    encoder_.append(columns, rows.first(count));
    rows = rows.subspan(count);
    if (encoder_.row_count() == kMostBlockRows || encoder_.bytes() >= block_bytes) {
      flush();
    }
  }
}

void SpillWriter::flush() {
  if (const size_t row_count = encoder_.row_count(); row_count > 0) {
    written_.add({file_, file_->append(encoder_.take()), row_count});
  }
}

SpilledRows SpillWriter::finish() {
  flush();
  encoder_ = {};
  return std::exchange(written_, SpilledRows(written_.types_));
}

}  // namespace winnow

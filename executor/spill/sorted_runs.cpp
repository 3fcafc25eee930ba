#include "executor/spill/sorted_runs.h"

#include <algorithm>
#include <utility>

#include "executor/rows/row_store.h"

namespace winnow {
namespace {

/// A round of a merge reads this much if it may, which is enough for all threads to help sort it.
constexpr size_t kRoundBytes = size_t{16} << 20;
/// At worst a round holds, for each run, a block that is left over, its copy, and a new one.
constexpr size_t kBlocksHeldPerRun = 3;

SpilledRows write_all(const MorselReader& reader, SpillWriter writer) {
  while (const std::optional<Batch> batch = reader()) {
    writer.append(batch->columns, select_all(batch->row_count));
  }
  return writer.finish();
}

}  // namespace

/// Works in rounds, so that the sort does the comparing. A round reads on in the runs that are
/// furthest behind, and sorts that with what the last one left. No row that is still on disk can
/// come before the last that was read of any run, so all up to the least of those can be given.
class SortedRuns::Merge {
 public:
  Merge(RowOrder order, std::vector<Type> types, std::span<SpilledRows> runs,
        const ExecutionContext& context)
      : order_(std::move(order)),
        types_(std::move(types)),
        context_(context),
        memory_(context.memory) {
    for (SpilledRows& rows : runs) {
      open_.push_back({std::move(rows)});
    }
  }

  std::optional<Batch> next() {
    while (given_ == ready_ && !open_.empty()) {
      run_round();
    }
    const size_t count = std::min(context_.batch_rows, ready_ - given_);
    const Rows rows = Rows(sorted_).subspan(std::exchange(given_, given_ + count), count);
    return count > 0 ? std::optional(rows_.take(rows)) : std::nullopt;
  }

 private:
  struct Run {
    SpilledRows rows;
    size_t next_block = 0;
    Batch last_read = {};  ///< One row, once a block has been read.
  };

  /// For a heap whose top is the run that is furthest behind.
  auto is_ahead() const {
    return [this](const Run& a, const Run& b) {
      return a.next_block > 0 &&
             (b.next_block == 0 || order_.compare(a.last_read, 0, b.last_read, 0) > 0);
    };
  }

  void run_round() {
    // A copy, since the rows that are left must not keep the blocks of earlier rounds alive.
    RowStore left_over(types_, context_.memory);
    if (ready_ < sorted_.size()) {
      left_over.append(rows_.columns, Rows(sorted_).subspan(ready_));
    }
    rows_ = {};
    memory_.resize(0);

    std::vector<Batch> pieces = {left_over.view()};
    const size_t wanted_bytes = std::min(kRoundBytes, context_.spill.share_bytes() / 2);
    const size_t least_blocks = open_.size();
    for (size_t read = 0; !open_.empty() && (read < least_blocks || memory_.bytes() < wanted_bytes);
         ++read) {
      pieces.push_back(read_furthest_behind());
      memory_.grow(pieces.back().flat_bytes());
    }

    rows_ = concatenate(pieces, types_, context_);
    sorted_ = order_.sort(rows_, context_);
    const auto is_ready = [this](uint32_t row) {
      return open_.empty() || order_.compare(rows_, row, open_.front().last_read, 0) <= 0;
    };
    ready_ = std::ranges::partition_point(sorted_, is_ready) - sorted_.begin();
    given_ = 0;
  }

  Batch read_furthest_behind() {
    context_.check_interruption();
    std::ranges::pop_heap(open_, is_ahead());
    Run& run = open_.back();
    Batch block = run.rows.read_block(run.next_block++);
    if (run.next_block == run.rows.block_count()) {
      open_.pop_back();
    } else {
      run.last_read = block.slice(block.row_count - 1, 1);
      std::ranges::push_heap(open_, is_ahead());
    }
    return block;
  }

  RowOrder order_;
  std::vector<Type> types_;
  const ExecutionContext& context_;
  std::vector<Run> open_;  ///< Those that have blocks left.

  Batch rows_;
  MemoryReservation memory_;
  std::vector<uint32_t> sorted_;
  size_t ready_ = 0;
  size_t given_ = 0;
};

SortedRuns::SortedRuns(RowOrder order, std::vector<Type> types, const ExecutionContext& context)
    : order_(std::move(order)),
      types_(std::move(types)),
      context_(context),
      files_(context.pool.parallelism()) {
  order_.add_key({types_.size(), kBigInt});
  types_.push_back(kBigInt);
}

void SortedRuns::add(const Batch& numbered, size_t lane) {
  if (!files_[lane]) {
    files_[lane] = std::make_shared<SpillFile>(context_.spill);
  }
  const std::vector<uint32_t> sorted = order_.sort(numbered, context_);
  SpillWriter writer(types_, files_[lane], context_.spill);
  for_each_slice(sorted, context_, [&](Rows rows) { writer.append(numbered.columns, rows); });
  SpilledRows run = writer.finish();

  const std::lock_guard lock(mutex_);
  runs_.push_back(std::move(run));
}

MorselReader SortedRuns::merge() {
  reduce_runs();
  return [merge = std::make_shared<Merge>(order_, types_, runs_, context_)] {
    std::optional<Batch> batch = merge->next();
    if (batch) {
      batch->columns.pop_back();
    }
    return batch;
  };
}

SpilledRows SortedRuns::merge_to_disk() {
  return write_all(merge(), {{types_.begin(), types_.end() - 1},
                             std::make_shared<SpillFile>(context_.spill),
                             context_.spill});
}

void SortedRuns::reduce_runs() {
  size_t block_bytes = 1;
  for (const SpilledRows& run : runs_) {
    for (size_t block = 0; block < run.block_count(); ++block) {
      block_bytes = std::max(block_bytes, run.bytes_to_hold(block));
    }
  }
  const size_t width =
      std::max<size_t>(2, context_.spill.share_bytes() / (kBlocksHeldPerRun * block_bytes));

  // Each pass over the runs writes one file, which goes in the course of the next.
  files_.clear();
  std::shared_ptr<SpillFile> file;
  size_t first = 0;
  for (size_t end_of_pass = 0; runs_.size() - first > width;) {
    if (first >= end_of_pass) {
      end_of_pass = runs_.size();
      file = std::make_shared<SpillFile>(context_.spill);
    }
    const size_t count = std::min(width, runs_.size() - first - width + 1);
    Merge merge(order_, types_, std::span(runs_).subspan(first, count), context_);
    first += count;
    runs_.push_back(write_all([&] { return merge.next(); }, {types_, file, context_.spill}));
  }
  runs_.erase(runs_.begin(), runs_.begin() + static_cast<ptrdiff_t>(first));
}

}  // namespace winnow

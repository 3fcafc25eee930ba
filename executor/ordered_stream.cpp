#include "executor/ordered_stream.h"

#include <algorithm>

namespace winnow {
namespace {

// Wider and longer waves leave threads idle less often, and buffer more.
constexpr size_t kMorselsPerThread = 8;
constexpr size_t kBufferedBatches = 8;
/// Past this, a wave goes on only with the morsel that the reader needs next.
constexpr size_t kBufferedBytes = size_t{8} << 20;

}  // namespace

OrderedStream::OrderedStream(Pipeline pipeline, const ExecutionContext& context, Appetite appetite)
    : pipeline_(std::move(pipeline)),
      context_(context),
      buffered_batches_(appetite == Appetite::kFew ? 1 : kBufferedBatches),
      wave_width_(appetite == Appetite::kFew ? 1 : kMorselsPerThread * context.pool.parallelism()) {
}

std::optional<Batch> OrderedStream::next() {
  for (; leg_ < pipeline_.legs.size(); ++leg_) {
    if (!work_) {
      work_ = pipeline_.legs[leg_].start();
      next_morsel_ = 0;
    }
    if (std::optional<Batch> batch = next_of_leg()) {
      return batch;
    }
    work_.reset();
  }
  return std::nullopt;
}

std::optional<Batch> OrderedStream::next_of_leg() {
  while (!slots_.empty() || next_morsel_ < work_->morsel_count) {
    if (!slots_.empty() && !slots_.front().ready.empty()) {
      auto [batch, bytes] = std::move(slots_.front().ready.front());
      slots_.front().ready.pop_front();
      ready_bytes_ -= bytes;
      return std::move(batch);
    }
    if (!slots_.empty() && slots_.front().finished) {
      slots_.pop_front();
    } else {
      run_wave();
    }
  }
  return std::nullopt;
}

void OrderedStream::run_wave() {
  const size_t width = work_->is_small ? 1 : wave_width_;
  while (slots_.size() < width && next_morsel_ < work_->morsel_count) {
    slots_.emplace_back().morsel = next_morsel_++;
  }
  context_.pool.parallel_for(slots_.size(),
                             [this](size_t slot, size_t /*lane*/) { fill(slots_[slot]); });
  if (buffered_batches_ < kBufferedBatches) {
    buffered_batches_ *= 2;
  } else {
    wave_width_ = std::min(2 * wave_width_, kMorselsPerThread * context_.pool.parallelism());
  }
}

void OrderedStream::fill(Slot& slot) {
  const bool is_next = &slot == &slots_.front();
  while (!slot.finished && slot.ready.size() < buffered_batches_ &&
         (ready_bytes_ < kBufferedBytes || (is_next && slot.ready.empty()))) {
    if (!slot.run) {
      slot.run.emplace(pipeline_.legs[leg_], slot.morsel, context_);
    }
    if (std::optional<Batch> batch = slot.run->next()) {
      const size_t bytes = batch->flat_bytes();
      ready_bytes_ += bytes;
      slot.ready.emplace_back(*std::move(batch), bytes);
    } else {
      slot.finished = true;
      slot.run.reset();
    }
  }
}

}  // namespace winnow

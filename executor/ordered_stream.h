#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>

#include "executor/pipeline.h"

namespace winnow {

/// A pipeline's batches in order, at the pace of their reader. When it has none ready it runs a
/// wave of morsels in parallel, each until it has buffered a few batches. Between waves it holds
/// no thread.
class OrderedStream {
 public:
  enum class Appetite : uint8_t {
    kAll,
    kFew,  ///< The reader may soon stop, so waves start at one batch, and double.
  };

  OrderedStream(Pipeline pipeline, const ExecutionContext& context, Appetite appetite);

  std::optional<Batch> next();

 private:
  struct Slot {
    size_t morsel = 0;
    std::optional<MorselRun> run;
    std::deque<std::pair<Batch, size_t>> ready;  ///< Each with its bytes.
    bool finished = false;
  };

  std::optional<Batch> next_of_leg();
  void run_wave();
  void fill(Slot& slot);

  Pipeline pipeline_;
  const ExecutionContext& context_;
  size_t leg_ = 0;
  std::optional<Source::Work> work_;  ///< Of that leg, once it has started.
  size_t buffered_batches_;
  size_t wave_width_;
  size_t next_morsel_ = 0;
  std::atomic<size_t> ready_bytes_ = 0;
  std::deque<Slot> slots_;  ///< The morsels that have begun and are not yet drained, in order.
};

}  // namespace winnow

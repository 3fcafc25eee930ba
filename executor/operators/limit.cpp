#include <algorithm>
#include <limits>

#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"

namespace winnow {
namespace {

/// Its input runs in parallel, and stops once enough rows have come.
class LimitSource final : public Source {
 public:
  LimitSource(const plan::Limit& limit, Pipeline input, const ExecutionContext& context)
      : input_(std::move(input), context, OrderedStream::Appetite::kFew),
        to_skip_(limit.offset),
        to_give_(limit.count.value_or(std::numeric_limits<uint64_t>::max())) {}

  Work start() override { return {.morsel_count = 1, .is_small = true}; }

  MorselReader open(size_t /*morsel*/) override {
    return [this] { return next(); };
  }

 private:
  std::optional<Batch> next() {
    while (std::optional<Batch> batch = to_give_ > 0 ? input_.next() : std::nullopt) {
      const uint64_t skipped = std::min<uint64_t>(to_skip_, batch->row_count);
      const uint64_t given = std::min(to_give_, batch->row_count - skipped);
      to_skip_ -= skipped;
      to_give_ -= given;
      if (given > 0) {
        return batch->slice(skipped, given);
      }
    }
    return std::nullopt;
  }

  OrderedStream input_;
  uint64_t to_skip_;
  uint64_t to_give_;
};

}  // namespace

std::unique_ptr<Source> make_limit(const plan::Limit& limit, Input input,
                                   const ExecutionContext& context) {
  return std::make_unique<LimitSource>(limit, std::move(input.pipeline), context);
}

}  // namespace winnow

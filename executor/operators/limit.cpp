#include <algorithm>

#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"

namespace winnow {
namespace {

/// Its input runs in parallel, and stops once enough rows have come.
class Limiter {
 public:
  Limiter(const plan::Limit& limit, Pipeline input, const ExecutionContext& context)
      : limit_(limit),
        context_(context),
        input_(std::move(input), context, OrderedStream::Appetite::kFew) {}

  std::optional<Batch> next() {
    if (!to_give_) {
      const auto [offset, count] = limit_.evaluate(context_.functions);
      to_skip_ = offset;
      to_give_ = count.value_or(UINT64_MAX);
    }
    while (std::optional<Batch> batch = *to_give_ > 0 ? input_.next() : std::nullopt) {
      const uint64_t skipped = std::min<uint64_t>(to_skip_, batch->row_count);
      const uint64_t given = std::min(*to_give_, batch->row_count - skipped);
      to_skip_ -= skipped;
      *to_give_ -= given;
      if (given > 0) {
        return batch->slice(skipped, given);
      }
    }
    return std::nullopt;
  }

 private:
  const plan::Limit& limit_;
  const ExecutionContext& context_;
  OrderedStream input_;
  uint64_t to_skip_ = 0;
  std::optional<uint64_t> to_give_;  ///< Known only when it starts.
};

}  // namespace

Pipeline make_limit(const plan::Limit& limit, Pipeline input, const ExecutionContext& context) {
  return make_serial([limiter = std::make_shared<Limiter>(limit, std::move(input), context)] {
    return limiter->next();
  });
}

}  // namespace winnow

#include "executor/pipeline.h"

#include <utility>

namespace winnow {

MorselReader read_once(Batch batch) {
  return
      [pending = batch.row_count > 0 ? std::optional(std::move(batch)) : std::nullopt]() mutable {
        return std::exchange(pending, std::nullopt);
      };
}

void Pipeline::run(Sink& sink, const ExecutionContext& context) const {
  const auto run_morsel = [&](size_t morsel, size_t lane) {
    MorselRun run(*this, morsel, context);
    Sink::Origin origin{lane, morsel, 0};
    while (const std::optional<Batch> batch = run.next()) {
      sink.consume(*batch, origin);
      origin.first_row += batch->row_count;
    }
  };

  const Source::Work work = source->start();
  context.pool.parallel_for(work.morsel_count, run_morsel, work.is_small);
}

MorselRun::MorselRun(const Pipeline& pipeline, size_t morsel, const ExecutionContext& context)
    : context_(context), reader_(pipeline.source->open(morsel)) {
  for (const auto& make_transform : pipeline.transforms) {
    transforms_.push_back(make_transform());
  }
}

// Stage 0 is the source. It resumes at the last stage that has something left to give.
std::optional<Batch> MorselRun::next() {
  size_t stage = transforms_.size();
  while (true) {
    if (stage == 0) {
      context_.check_interruption();
    }
    std::optional<Batch> batch = stage == 0 ? reader_() : transforms_[stage - 1]->next();
    if (batch ? stage == transforms_.size() : stage == 0) {
      return batch;
    }
    if (batch) {
      transforms_[stage++]->push(*std::move(batch));
    } else {
      --stage;
    }
  }
}

}  // namespace winnow

#include "executor/pipeline.h"

#include <algorithm>
#include <utility>

namespace winnow {

const Source::Work Source::kOneMorsel = {.morsel_count = 1, .is_small = true};

MorselReader read_once(Batch batch) {
  return
      [pending = batch.row_count > 0 ? std::optional(std::move(batch)) : std::nullopt]() mutable {
        return std::exchange(pending, std::nullopt);
      };
}

Source::Work Leg::start() const {
  for (auto stage = stages.end(); stage != stages.begin();) {
    if (--stage; !(*stage)->prepare()) {
      (*stage)->decline({source, {stages.begin(), stage}});
      return {};
    }
  }
  return source->start();
}

void Pipeline::add_stage(const std::shared_ptr<Stage>& stage) {
  for (Leg& leg : legs) {
    leg.stages.push_back(stage);
  }
}

void Pipeline::append(Pipeline other) {
  std::ranges::move(other.legs, std::back_inserter(legs));
}

void Pipeline::run(Sink& sink, const ExecutionContext& context) const {
  size_t earlier_morsels = 0;
  for (const Leg& leg : legs) {
    const auto run_morsel = [&](size_t morsel, size_t lane) {
      MorselRun run(leg, morsel, context);
      Sink::Origin origin{lane, earlier_morsels + morsel, 0};
      while (const std::optional<Batch> batch = run.next()) {
        sink.consume(*batch, origin);
        origin.first_row += batch->row_count;
      }
    };
    const Source::Work work = leg.start();
    context.pool.parallel_for(work.morsel_count, run_morsel, work.is_small);
    earlier_morsels += work.morsel_count;
  }
}

MorselRun::MorselRun(const Leg& leg, size_t morsel, const ExecutionContext& context)
    : context_(context), reader_(leg.source->open(morsel)) {
  for (const std::shared_ptr<Stage>& stage : leg.stages) {
    transforms_.push_back(stage->make_transform());
  }
}

// Stage 0 is the source. It resumes at the last stage that has something left to give.
std::optional<Batch> MorselRun::next() {
  size_t stage = transforms_.size();
  while (true) {
    context_.check_interruption();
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

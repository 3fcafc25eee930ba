#include <algorithm>

#include "core/error.h"
#include "executor/operators/operators.h"
#include "executor/ordered_stream.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

class ValuesSource final : public Source {
 public:
  ValuesSource(const plan::Values& values, const ExecutionContext& context)
      : values_(values), context_(context) {}

  Work start() override { return work_in_batches(values_.rows.size(), context_); }

  MorselReader open(size_t morsel) override {
    const Selection rows = rows_of_batch(morsel, values_.rows.size(), context_);
    Batch batch{.columns = {}, .row_count = rows.size()};
    for (size_t column = 0; column < values_.columns.size(); ++column) {
      Vector& vector =
          batch.columns.emplace_back(Vector::flat(values_.columns[column].type, rows.size()));
      for (size_t index = 0; index < rows.size(); ++index) {
        vector.set_value(index,
                         evaluate_constant(*values_.rows[rows[index]][column], context_.functions));
      }
    }
    return read_once(std::move(batch));
  }

 private:
  const plan::Values& values_;
  const ExecutionContext& context_;
};

class SliceSource final : public Source {
 public:
  SliceSource(std::function<Batch()> produce, const ExecutionContext& context)
      : produce_(std::move(produce)), context_(context) {}

  Work start() override {
    rows_ = produce_();
    return work_in_batches(rows_.row_count, context_);
  }

  MorselReader open(size_t morsel) override {
    const size_t first = morsel * context_.batch_rows;
    return read_once(rows_.slice(first, std::min(context_.batch_rows, rows_.row_count - first)));
  }

 private:
  std::function<Batch()> produce_;
  const ExecutionContext& context_;
  Batch rows_;
};

class SerialSource final : public Source {
 public:
  explicit SerialSource(MorselReader reader) : reader_(std::move(reader)) {}

  Work start() override { return kOneMorsel; }
  MorselReader open(size_t /*morsel*/) override { return std::move(reader_); }

 private:
  MorselReader reader_;
};

class DeferredSource final : public Source {
 public:
  explicit DeferredSource(std::function<Pipeline()> choose) : choose_(std::move(choose)) {}

  Work start() override {
    const Pipeline pipeline = choose_();
    if (pipeline.legs.empty()) {
      return {};
    }
    WINNOW_CHECK(pipeline.legs.size() == 1 && pipeline.legs.front().stages.empty());
    chosen_ = pipeline.legs.front().source;
    return chosen_->start();
  }

  MorselReader open(size_t morsel) override { return chosen_->open(morsel); }

 private:
  std::function<Pipeline()> choose_;  ///< Kept, since what it gave may refer to what it holds.
  std::shared_ptr<Source> chosen_;
};

class PipelinesInTurn {
 public:
  PipelinesInTurn(std::function<std::optional<Pipeline>()> make_next,
                  const ExecutionContext& context)
      : make_next_(std::move(make_next)), context_(context) {}

  std::optional<Batch> next() {
    while (make_next_) {
      if (std::optional<Batch> batch = stream_ ? stream_->next() : std::nullopt) {
        return batch;
      }
      stream_.reset();
      if (std::optional<Pipeline> pipeline = make_next_()) {
        stream_.emplace(*std::move(pipeline), context_, OrderedStream::Appetite::kAll);
      } else {
        make_next_ = nullptr;
      }
    }
    return std::nullopt;
  }

 private:
  std::function<std::optional<Pipeline>()> make_next_;
  const ExecutionContext& context_;
  std::optional<OrderedStream> stream_;
};

}  // namespace

Selection rows_of_batch(size_t morsel, size_t row_count, const ExecutionContext& context) {
  const size_t first = morsel * context.batch_rows;
  Selection rows(std::min(context.batch_rows, row_count - first));
  std::iota(rows.begin(), rows.end(), static_cast<uint32_t>(first));
  return rows;
}

Source::Work work_in_batches(size_t row_count, const ExecutionContext& context) {
  return {(row_count + context.batch_rows - 1) / context.batch_rows,
          row_count <= 2 * context.batch_rows};
}

Pipeline make_values(const plan::Values& values, const ExecutionContext& context) {
  return Pipeline(std::make_unique<ValuesSource>(values, context));
}

Pipeline make_slices(std::function<Batch()> produce, const ExecutionContext& context) {
  return Pipeline(std::make_unique<SliceSource>(std::move(produce), context));
}

Pipeline make_serial(MorselReader reader) {
  return Pipeline(std::make_unique<SerialSource>(std::move(reader)));
}

MorselReader read_in_turn(std::function<std::optional<Pipeline>()> make_next,
                          const ExecutionContext& context) {
  return [all = std::make_shared<PipelinesInTurn>(std::move(make_next), context)] {
    return all->next();
  };
}

Pipeline make_deferred(std::function<Pipeline()> choose) {
  return Pipeline(std::make_unique<DeferredSource>(std::move(choose)));
}

}  // namespace winnow

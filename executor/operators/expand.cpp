#include <algorithm>

#include "executor/operators/operators.h"
#include "functions/expression/evaluator.h"

namespace winnow {
namespace {

class Expansion final : public Transform {
 public:
  /// The expressions of `plan` are resolved to positions in the input.
  Expansion(const plan::Expand& plan, const ExecutionContext& context)
      : plan_(plan), context_(context) {
    for (const plan::Expand::Call& call : plan.calls) {
      const std::vector<Type> types = types_of(call.columns);
      sets_.push_back({call.function->make_generator(context.functions),
                       std::vector<VectorBuilder>(types.begin(), types.end())});
    }
  }

  void push(Batch input) override {
    input_ = std::move(input);
    const Selection all = select_all(input_.row_count);
    for (size_t index = 0; index < sets_.size(); ++index) {
      sets_[index].arguments =
          evaluate_each(plan_.calls[index].arguments, input_, all, context_.functions);
    }
    start_row(0);
  }

  std::optional<Batch> next() override {
    Selection sources;
    VectorBuilder ordinals(kBigInt);
    while (row_ < input_.row_count && sources.size() < context_.batch_rows) {
      const bool has_row = advance_sets();
      if (has_row || (plan_.keeps_empty && ordinal_ == 0)) {
        sources.push_back(row_);
        pad_ended_sets();
        if (plan_.ordinality) {
          has_row ? ordinals.append(ordinal_ + 1) : ordinals.append_null();
        }
        ++ordinal_;
      }
      if (!has_row) {
        start_row(row_ + 1);
      }
    }
    if (sources.empty()) {
      return std::nullopt;
    }

    Batch output = input_.take(sources);
    for (Set& set : sets_) {
      std::ranges::transform(set.columns, std::back_inserter(output.columns),
                             &VectorBuilder::finish);
    }
    if (plan_.ordinality) {
      output.columns.push_back(ordinals.finish());
    }
    return output;
  }

 private:
  struct Set {
    std::unique_ptr<RowGenerator> generator;
    std::vector<VectorBuilder> columns;
    std::vector<Vector> arguments = {};
    bool has_ended = false;
  };

  void start_row(uint32_t row) {
    row_ = row;
    ordinal_ = 0;
    if (row < input_.row_count) {
      for (Set& set : sets_) {
        set.generator->start(set.arguments, row);
        set.has_ended = false;
      }
    }
  }

  /// Returns whether any of them had another row.
  bool advance_sets() {
    bool has_row = false;
    for (Set& set : sets_) {
      set.has_ended = set.has_ended || !set.generator->append_row(set.columns);
      has_row = has_row || !set.has_ended;
    }
    return has_row;
  }

  void pad_ended_sets() {
    for (Set& set : sets_) {
      if (set.has_ended) {
        std::ranges::for_each(set.columns, &VectorBuilder::append_null);
      }
    }
  }

  const plan::Expand& plan_;
  const ExecutionContext& context_;
  std::vector<Set> sets_;
  Batch input_;
  uint32_t row_ = 0;
  int64_t ordinal_ = 0;  ///< How many rows that one has given.
};

class ExpandStage final : public Stage {
 public:
  ExpandStage(plan::Expand plan, std::span<const Variable> columns, const ExecutionContext& context)
      : plan_(std::move(plan)), context_(context) {
    for (plan::Expand::Call& call : plan_.calls) {
      call.arguments = resolve_columns(call.arguments, columns);
    }
  }

  std::unique_ptr<Transform> make_transform() override {
    return std::make_unique<Expansion>(plan_, context_);
  }

 private:
  plan::Expand plan_;
  const ExecutionContext& context_;
};

}  // namespace

Pipeline add_expand(const plan::Expand& expand, Input input, const ExecutionContext& context) {
  input.pipeline.add_stage(std::make_shared<ExpandStage>(expand, input.columns, context));
  return std::move(input.pipeline);
}

}  // namespace winnow

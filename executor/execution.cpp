#include "executor/execution.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "core/error.h"
#include "executor/filters/filter_stages.h"
#include "executor/join/hash_join.h"
#include "executor/operators/operators.h"
#include "executor/operators/table_scan.h"
#include "executor/rows/collection.h"
#include "executor/spill/sorted_runs.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

/// Whether a query may count on the order of the node's rows, as it may not on a table's.
bool has_order(const PlanNode& node) {
  if (node.as<plan::Scan>() || node.as<plan::Aggregate>()) {
    return false;
  }
  return node.inputs.empty() || node.as<plan::Sort>() || node.as<plan::Window>() ||
         node.as<plan::Expand>() || node.as<plan::Recursion>() ||
         std::ranges::any_of(node.inputs, has_order);
}

}  // namespace

/// Makes operators for a plan's nodes, and keeps what they share. Subplans and the rounds of a
/// recursion are built as they are needed, on any thread.
class Execution::Builder {
 public:
  Builder(const Plan& plan, const ExecutionContext& context)
      : plan_(plan),
        functions_(context.functions),
        context_{context.pool,
                 context.memory,
                 context.spill,
                 functions_,
                 context.use_partition_filters,
                 context.batch_rows},
        results_(plan.subplans.size()) {
    functions_.subquery_value = [this](uint32_t subplan) -> const Value& {
      return value_of(subplan);
    };
  }

  ExecutionContext& context() { return context_; }

  Pipeline build(const Query& query) {
    return select_columns(columns_of(query.columns), build(query.root, nullptr), context_);
  }

  template <typename Visitor>
  void for_each_scan(Visitor visit) const {
    const std::lock_guard lock(mutex_);
    for (const auto& [scan, tally] : tallies_) {
      visit(*scan, tally.counters());
    }
  }

 private:
  using SharedRows = std::variant<CollectedRows, SpilledRows>;

  /// What a subplan gave. It runs under the mutex, so others who want it wait.
  struct Result {
    std::mutex mutex;
    std::optional<Error> error;
    std::optional<Value> value;
    std::optional<SharedRows> rows;
  };

  /// `cut_off` goes down first inputs, from a sort to the scan that it guides.
  Input build(const PlanNode& node, std::shared_ptr<TimeCutOff> cut_off) {
    if (const auto* sort = node.as<plan::Sort>()) {
      cut_off = sort->guides_scan ? std::make_shared<TimeCutOff>() : nullptr;
    }
    const Site site{*this, node, std::move(cut_off)};
    return {
        std::visit([&](const auto& operation) { return make(operation, site); }, node.operation),
        node.outputs()};
  }

  struct Site {
    Builder& builder;
    const PlanNode& node;
    std::shared_ptr<TimeCutOff> cut_off;

    Input input(size_t position = 0) const {
      return builder.build(node.inputs[position], position == 0 ? cut_off : nullptr);
    }
  };

  Pipeline make(const plan::Scan& scan, const Site& site) {
    std::vector<KeySlot> slots(scan.join_filters.size());
    std::ranges::transform(scan.join_filters, slots.begin(),
                           [this](const auto& use) { return find_slot(use.filter.id); });
    const std::lock_guard lock(mutex_);
    ScanTally& tally = tallies_.try_emplace(&scan, slots.size()).first->second;
    return Pipeline(
        std::make_unique<TableScan>(scan, std::move(slots), site.cut_off, tally, context_));
  }

  Pipeline make(const plan::Values& values, const Site& /*site*/) {
    return make_values(values, context_);
  }

  Pipeline make(const plan::SystemView& view, const Site& /*site*/) {
    return make_slices(view.produce, context_);
  }

  Pipeline make(const plan::SharedScan& scan, const Site& /*site*/) {
    const auto read = [this, &scan] {
      const SharedRows& rows = rows_of(scan.subplan);
      const auto* held = std::get_if<CollectedRows>(&rows);
      return held ? make_slices([held] { return held->batch; }, context_)
                  : std::get<SpilledRows>(rows).read(context_);
    };
    Expressions chosen;
    for (const plan::SharedScan::Column& column : scan.columns) {
      chosen.push_back(make_column(column.source));
    }
    return select_columns(chosen, {make_deferred(read), plan_.subplans[scan.subplan].columns},
                          context_);
  }

  Pipeline make(const plan::WorkTable& table, const Site& /*site*/) {
    const std::lock_guard lock(mutex_);
    return make_slices([rows = work_tables_.at(table.recursion)] { return rows; }, context_);
  }

  Pipeline make(const plan::Filter& filter, const Site& site) {
    return add_filter(filter, site.input(), context_);
  }

  Pipeline make(const plan::Project& project, const Site& site) {
    Expressions expressions(project.columns.size());
    std::ranges::transform(project.columns, expressions.begin(), &plan::Computed::expression);
    return select_columns(expressions, site.input(), context_);
  }

  Pipeline make(const plan::Join& join, const Site& site) {
    std::vector<KeySlot> slots;
    for (const plan::RuntimeFilter& filter : join.filters) {
      const std::lock_guard lock(mutex_);
      slots_[filter.id] = slots.emplace_back(std::make_shared<KeySlot::element_type>());
    }
    return add_join(join, slots, site.input(0), site.input(1),
                    {.keeps_order = has_order(site.node)}, context_);
  }

  Pipeline make(const plan::Sieve& sieve, const Site& site) {
    return add_sieve(sieve, find_slot(sieve.filter), site.input(), context_);
  }

  Pipeline make(const plan::Expand& expand, const Site& site) {
    return add_expand(expand, site.input(), context_);
  }

  Pipeline make(const plan::Aggregate& aggregate, const Site& site) {
    return make_aggregate(aggregate, site.input(), context_);
  }

  Pipeline make(const plan::Window& window, const Site& site) {
    return make_window(window, site.input(), context_);
  }

  Pipeline make(const plan::Sort& sort, const Site& site) {
    return make_sort(sort, site.input(), site.cut_off, context_);
  }

  Pipeline make(const plan::Limit& limit, const Site& site) {
    return make_limit(limit, site.input().pipeline, context_);
  }

  Pipeline make(const plan::Append& append, const Site& site) {
    Pipeline all;
    for (size_t input = 0; input < append.sources.size(); ++input) {
      all.append(select_columns(append.sources[input], site.input(input), context_));
    }
    return all;
  }

  Pipeline make(const plan::Recursion& recursion, const Site& site) {
    const auto make_round = [this, &recursion, &step = site.node.inputs[1]](Batch last_round) {
      for (const uint32_t subplan : recursion.subplans_to_rerun) {
        results_[subplan].rows.reset();
      }
      {
        const std::lock_guard lock(mutex_);
        work_tables_[recursion.id] = std::move(last_round);
      }
      return select_columns(recursion.sources[1], build(step, nullptr), context_);
    };
    return make_recursion(recursion, select_columns(recursion.sources[0], site.input(), context_),
                          make_round, context_);
  }

  /// Only while its join is being built.
  KeySlot find_slot(uint32_t filter) const {
    const std::lock_guard lock(mutex_);
    return KeySlot(slots_.at(filter));
  }

  template <typename Outcome, typename Run>
  const Outcome& run_once(uint32_t subplan, std::optional<Outcome> Result::* slot, Run run) {
    Result& result = results_[subplan];
    const std::lock_guard lock(result.mutex);
    if (!result.error && !(result.*slot)) {
      try {
        (result.*slot).emplace(run(plan_.subplans[subplan]));
      } catch (...) {
        result.error = current_error();
      }
    }
    if (result.error) {
      throw Error(*result.error);
    }
    return *(result.*slot);
  }

  const SharedRows& rows_of(uint32_t subplan) {
    return run_once(subplan, &Result::rows, [this](const Query& query) -> SharedRows {
      const std::vector<Type> types = types_of(query.columns);
      SortedRuns runs(RowOrder(), types, context_);
      if (std::optional<CollectedRows> held = collect_rows(
              build(query), types, std::bind_front(&SortedRuns::add, &runs), context_)) {
        return *std::move(held);
      }
      return runs.merge_to_disk();
    });
  }

  const Value& value_of(uint32_t subplan) {
    return run_once(subplan, &Result::value, [this](const Query& query) {
      OrderedStream stream(build(query), context_, OrderedStream::Appetite::kFew);
      const std::optional<Batch> first = stream.next();
      if (first && (first->row_count > 1 || stream.next())) {
        throw more_than_one_row();
      }
      return first ? first->columns.front().value_at(0) : Value(query.columns.front().type);
    });
  }

  const Plan& plan_;
  FunctionContext functions_;
  ExecutionContext context_;
  std::vector<Result> results_;

  mutable std::mutex mutex_;
  // All guarded by mutex_.
  std::map<uint32_t, KeySlot::weak_type> slots_;
  std::map<const plan::Scan*, ScanTally> tallies_;
  std::map<uint32_t, Batch> work_tables_;
};

Execution::Execution(const Plan& plan, const ExecutionContext& context)
    : builder_(std::make_unique<Builder>(plan, context)),
      stream_(builder_->build(plan.main), builder_->context(), OrderedStream::Appetite::kAll) {}

Execution::~Execution() = default;

std::optional<Batch> Execution::next() {
  // Past this it is an export, which would fill the cache with blocks that nobody asks for again.
  constexpr uint64_t kMostRowsOfAnAnswer = 100'000;
  builder_->context().fills_cache = rows_given_ < kMostRowsOfAnAnswer;
  std::optional<Batch> batch = stream_.next();
  rows_given_ += batch ? batch->row_count : 0;
  return batch;
}

std::vector<ScanStatistics> Execution::scan_statistics() const {
  std::vector<ScanStatistics> statistics;
  builder_->for_each_scan([&](const plan::Scan& scan, ScanCounters counters) {
    statistics.push_back({scan.table->schema->name, std::move(counters)});
  });
  return statistics;
}

Funnels Execution::funnels() const {
  Funnels funnels;
  builder_->for_each_scan(
      [&](const plan::Scan& scan, ScanCounters counters) { funnels[&scan] = std::move(counters); });
  return funnels;
}

}  // namespace winnow

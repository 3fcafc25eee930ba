#include "planner/explain.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "planner/expression_text.h"

namespace winnow {
namespace {

constexpr size_t kMostObstacles = 8;
constexpr size_t kMostColumns = 32;

std::string count_of(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string spell_condition(const PruningCondition& condition) {
  using Kind = PruningCondition::Kind;
  const std::string column = spell_name(condition.column.name);
  switch (condition.kind) {
    case Kind::kKeys:
      return fmt::format("{} of {}", count_of(condition.keys.size(), "key"), column);
    case Kind::kInner:
      return fmt::format("{} of {}", count_of(condition.terms.keys().size(), "inner key"), column);
    case Kind::kRange:
      return condition.low && condition.high
                 ? fmt::format("both bounds of {}", column)
                 : fmt::format("the {} bound of {}", condition.low ? "lower" : "upper", column);
    case Kind::kNull:
      return fmt::format("the NULLs of {}", column);
    case Kind::kAll:
    case Kind::kAny:
      break;
  }
  if (condition.children.empty()) {
    return "a filter that is never true";
  }
  return spell_list(condition.children.size(), condition.kind == Kind::kAll ? " AND " : " OR ",
                    [&](size_t index) {
                      const PruningCondition& child = condition.children[index];
                      const std::string text = spell_condition(child);
                      return child.children.empty() ? text : '(' + text + ')';
                    });
}

/// In the order of plan::Join::Kind.
constexpr auto kJoinNames =
    std::to_array<std::string_view>({"Inner", "Left", "Right", "Full", "Single", "Semi", "Anti",
                                     "Right semi", "Right anti", "Mark"});

/// In the order of KeyTest.
constexpr std::array<std::string_view, kKeyTestCount> kKeyTestNames = {
    "hash table", "dictionary code", "bitmap", "Bloom filter", "search"};

bool only_drops_columns(const PlanNode& node) {
  const auto* project = node.as<plan::Project>();
  return project && std::ranges::all_of(project->columns, [](const plan::Computed& column) {
           return column.expression->kind == Expression::Kind::kColumn &&
                  column.expression->number == column.variable.id;
         });
}

class Explainer {
 public:
  Explainer(const Funnels& funnels, const TimeZone& zone) : funnels_(funnels), zone_(zone) {}

  void explain_subplan(uint32_t number, const PlanNode& root) {
    line("Subplan {}", number + 1);
    ++depth_;
    explain(root);
    --depth_;
  }

  void explain(const PlanNode& node) {
    if (only_drops_columns(node)) {
      return explain(node.inputs.front());
    }
    std::visit([this](const auto& operation) { describe(operation); }, node.operation);
    ++depth_;
    for (const PlanNode& input : node.inputs) {
      explain(input);
    }
    --depth_;
  }

  std::vector<std::string> take_lines() { return std::move(lines_); }

 private:
  template <typename... Arguments>
  void line(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    lines_.push_back(std::string(2 * depth_, ' ') +
                     fmt::format(text, std::forward<Arguments>(arguments)...));
  }

  std::string spell(const ExpressionPointer& expression) const {
    return spell_expression(*expression, zone_);
  }

  template <typename Item, typename Spell>
  static std::string list(const std::vector<Item>& items, Spell spell_item,
                          std::string_view separator = ", ") {
    return spell_list(
        items.size(), separator, [&](size_t index) { return spell_item(items[index]); },
        kMostColumns);
  }

  std::string list_computed(const std::vector<plan::Computed>& columns) const {
    return list(columns, [this](const plan::Computed& column) { return spell(column.expression); });
  }

  std::string list_all(const Expressions& expressions, std::string_view separator = ", ") const {
    return list(expressions, [this](const auto& each) { return spell(each); }, separator);
  }

  std::string list_keys(const std::vector<plan::SortKey>& keys) const {
    return list(keys, [this](const plan::SortKey& key) {
      const std::string_view nulls = key.nulls_first ? " NULLS FIRST" : " NULLS LAST";
      return fmt::format("{}{}{}", spell(key.expression), key.descending ? " DESC" : "",
                         key.nulls_first == key.descending ? "" : nulls);
    });
  }

  template <typename Call>
  std::string list_calls(const std::vector<Call>& calls) const {
    return list(calls, [this](const Call& call) {
      return fmt::format("{}({})", call.function->name, list_all(call.arguments));
    });
  }

  std::string spell_column(const plan::Scan::Column& column) const {
    std::string text = spell_name(column.schema.name);
    for (const std::string& name : column.member_path) {
      text += " -> " + spell(make_constant(Value::text(name)));
    }
    return text;
  }

  void describe(const plan::Scan& scan) {
    line("Scan {}: {}", spell_name(scan.table->schema->name),
         scan.columns.empty() ? "no columns" : list(scan.columns, [this](const auto& column) {
           return spell_column(column);
         }));
    ++depth_;
    if (!scan.filters.empty()) {
      line("Filter: {}", list_all(scan.filters, " AND "));
    }
    if (!scan.condition.prunes_nothing()) {
      line("Prunes by: {}", spell_condition(scan.condition));
    }
    if (!scan.blind_to_digits.empty()) {
      line("Tests on stored templates: {}", list_all(scan.blind_to_digits, " AND "));
    }
    if (scan.awaits_subqueries) {
      line("Prunes by what it can of its subqueries' values, when it starts");
    }
    if (scan.time_order) {
      line("Starts with the {} rows, and stops early",
           scan.time_order->descending ? "latest" : "earliest");
    }
    for (const auto& [predicate, reason] :
         std::span(scan.obstacles).first(std::min(scan.obstacles.size(), kMostObstacles))) {
      line("Cannot prune by Bloom filter on {}: {}", spell(predicate), reason);
    }
    const auto counters = funnels_.find(&scan);
    for (size_t position = 0; position < scan.join_filters.size(); ++position) {
      describe_join_filter(scan.join_filters[position]);
      if (counters != funnels_.end()) {
        describe_savings(counters->second.join_filters[position], scan.join_filters[position]);
      }
    }
    if (counters != funnels_.end()) {
      describe_funnel(counters->second.total());
    }
    --depth_;
  }

  void describe_join_filter(const plan::Scan::JoinFilter& use) {
    if (use.filter.search) {
      line("Runtime filter {}: the values of {}, sought in {}", use.filter.id,
           spell(use.filter.source), spell(use.key));
    } else {
      line("Runtime filter {}: might_contain(bloom_filter_agg(xxhash64({})), xxhash64({}))",
           use.filter.id, spell(use.filter.source), spell(use.key));
    }
    if (use.target) {
      line("  Its keys {} by the inner keys of {}{}",
           use.target->column.indexed ? "prune" : "cannot prune",
           spell_name(use.target->column.name),
           use.target->column.indexed ? "" : ", which is not indexed");
    } else if (!use.column) {
      line("  Its keys cannot prune: the column is inside an expression");
    } else if (use.column->indexed) {
      line("  Its keys prune by {}", spell_name(use.column->name));
    } else {
      line("  Its keys prune by the minima and maxima of {}, which is not indexed",
           spell_name(use.column->name));
    }
  }

  void describe_savings(const JoinFilterCounters& filter, const plan::Scan::JoinFilter& use) {
    if (filter.runs == 0) {
      return line("  Not used: the scan did not start, or the keys could not be collected");
    }
    const FunnelCounters& funnel = filter.funnel;
    const bool by_range = filter.runs_by_range == filter.runs;
    if (by_range && use.target) {
      line("  Looking up {} would have cost more than it saved", count_of(filter.keys, "key"));
    } else {
      line("  {}{} pruned {} and {}", by_range ? "The range of " : "", count_of(filter.keys, "key"),
           count_of(funnel.partitions_pruned_by_range + funnel.partitions_pruned_by_bloom +
                        funnel.partitions_pruned_by_index,
                    "partition"),
           count_of(filter.blocks_pruned, "block"));
    }

    std::string tests;
    for (size_t test = 0; test < kKeyTestCount; ++test) {
      if (filter.rows_tested[test] > 0) {
        tests += fmt::format("; {} tested by {}", filter.rows_tested[test], kKeyTestNames[test]);
      }
    }
    if (filter.rows_untested > 0) {
      tests += fmt::format("; off for {}, since it rejected too few", filter.rows_untested);
    }
    line("  {} rejected{}", count_of(funnel.rows_pruned_by_runtime_filter, "row"), tests);
  }

  void describe_funnel(const FunnelCounters& funnel) {
    const uint64_t after_range = funnel.partitions_total - funnel.partitions_pruned_by_range;
    const uint64_t after_bloom = after_range - funnel.partitions_pruned_by_bloom;
    const uint64_t after_index = after_bloom - funnel.partitions_pruned_by_index;
    const auto note_if = [](uint64_t count, std::string_view what) {
      return count > 0 ? fmt::format(" ({} {})", count, what) : "";
    };
    line("Funnel: {}", count_of(funnel.partitions_total, "partition"));
    line("  1. min and max:   {} pruned by range, {} left", funnel.partitions_pruned_by_range,
         after_range);
    line("  2. Bloom filter:  {} pruned by bloom, {} left{}", funnel.partitions_pruned_by_bloom,
         after_bloom, note_if(funnel.partitions_unfiltered, "had no filter to ask"));
    line("  3. index:         {} pruned by index, {} left, {} read",
         funnel.partitions_pruned_by_index, after_index, count_of(funnel.index_bytes_read, "byte"));
    line("  4. key columns:   {} in {} of {} read{}", count_of(funnel.rows_read, "row"),
         count_of(funnel.blocks_read, "block"), count_of(funnel.partitions_read, "partition"),
         note_if(funnel.partitions_not_needed, "not needed"));
    line("  5. other columns: {} matched, {} of data read in all",
         count_of(funnel.rows_matched, "row"), count_of(funnel.data_bytes_read, "byte"));
  }

  void describe(const plan::Values& values) {
    line("Values: {}", count_of(values.rows.size(), "row"));
  }
  void describe(const plan::SystemView& view) { line("View {}", view.name); }
  void describe(const plan::Filter& filter) { line("Filter: {}", spell(filter.condition)); }
  void describe(const plan::Sieve& sieve) {
    line("Filter: {} is a key of runtime filter {}", spell(sieve.key), sieve.filter);
  }
  void describe(const plan::Project& project) {
    line("Project: {}", list_computed(project.columns));
  }

  void describe(const plan::Aggregate& aggregate) {
    const std::string calls = list(aggregate.calls, [this](const plan::AggregateCall& call) {
      return fmt::format("{}({}{}{}){}", call.function->name, call.distinct ? "DISTINCT " : "",
                         call.arguments.empty() ? "*" : list_all(call.arguments),
                         call.order_by.empty() ? "" : " ORDER BY " + list_keys(call.order_by),
                         call.filter ? " FILTER (WHERE " + spell(call.filter) + ")" : "");
    });
    line("Aggregate{}{}", aggregate.keys.empty() ? "" : " by " + list_computed(aggregate.keys),
         calls.empty() ? "" : ": " + calls);
  }

  void describe(const plan::Join& join) {
    line("{} join{}{}", kJoinNames.at(static_cast<size_t>(join.kind)),
         join.conditions.empty() ? "" : " on " + list_all(join.conditions, " AND "),
         join.test ? ": " + spell(join.test) : "");
    for (const plan::RuntimeFilter& filter : join.filters) {
      line("  Makes runtime filter {} from {} of its {} input", filter.id, spell(filter.source),
           join.left_leads ? "first" : "second");
    }
  }

  void describe(const plan::Window& window) {
    line("Window{}{}{}: {}", window.top ? fmt::format(" (top {})", *window.top) : "",
         window.partition_by.empty() ? "" : " for each " + list_all(window.partition_by),
         window.order_by.empty() ? "" : " in order of " + list_keys(window.order_by),
         list_calls(window.calls));
  }

  void describe(const plan::SharedScan& scan) { line("Rows of subplan {}", scan.subplan + 1); }
  void describe(const plan::Expand& expand) { line("Expand: {}", list_calls(expand.calls)); }
  void describe(const plan::Append& /*append*/) { line("Append"); }
  void describe(const plan::Recursion& recursion) {
    line("Recursion{}", recursion.distinct ? " of distinct rows" : "");
  }
  void describe(const plan::WorkTable& /*table*/) { line("Rows of the last round"); }

  void describe(const plan::Sort& sort) {
    line("Sort{}: {}", sort.top ? fmt::format(" (top {})", *sort.top) : "", list_keys(sort.keys));
  }

  void describe(const plan::Limit& limit) {
    const auto is_absent = [](const ExpressionPointer& number) {
      return number->kind == Expression::Kind::kConstant && number->value.is_null();
    };
    line("Limit: {}{}", is_absent(limit.count) ? "all" : spell(limit.count),
         is_absent(limit.offset) ? "" : " after " + spell(limit.offset));
  }

  const Funnels& funnels_;
  const TimeZone& zone_;
  size_t depth_ = 0;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> explain_plan(Plan& plan, const Funnels& funnels, const TimeZone& zone) {
  Explainer explainer(funnels, zone);
  explainer.explain(plan.main.root);
  for (const uint32_t subplan : plan.subplans_in_use()) {
    explainer.explain_subplan(subplan, plan.subplans[subplan].root);
  }
  return explainer.take_lines();
}

}  // namespace winnow

#include "planner/explain.h"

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
    case Kind::kRange:
      return fmt::format("the {} bound of {}", condition.low ? "lower" : "upper", column);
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

class Explainer {
 public:
  Explainer(std::span<const FunnelCounters> funnels, const TimeZone& zone)
      : funnels_(funnels), zone_(zone) {}

  void explain(const PlanNode& node) {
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

  void describe(const plan::Scan& scan) {
    line("Scan {}: {}", spell_name(scan.table->schema->name),
         scan.columns.empty() ? "no columns" : list(scan.columns, [](const auto& column) {
           return spell_name(column.schema.name);
         }));
    ++depth_;
    if (!scan.filters.empty()) {
      line("Filter: {}",
           list(scan.filters, [this](const auto& filter) { return spell(filter); }, " AND "));
    }
    if (!scan.condition.prunes_nothing()) {
      line("Prunes by: {}", spell_condition(scan.condition));
    }
    for (const auto& [predicate, reason] :
         std::span(scan.obstacles).first(std::min(scan.obstacles.size(), kMostObstacles))) {
      line("Cannot prune by Bloom filter on {}: {}", spell(predicate), reason);
    }
    if (!funnels_.empty()) {
      describe_funnel(funnels_.front());
      funnels_ = funnels_.subspan(1);
    }
    --depth_;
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
  void describe(const plan::SystemView& view) { line("View system.{}", view.name); }
  void describe(const plan::Filter& filter) { line("Filter: {}", spell(filter.condition)); }
  void describe(const plan::Project& project) {
    line("Project: {}", list_computed(project.columns));
  }

  void describe(const plan::Aggregate& aggregate) {
    const std::string calls = list(aggregate.calls, [this](const plan::AggregateCall& call) {
      const std::string arguments =
          list(call.arguments, [this](const auto& each) { return spell(each); });
      return fmt::format("{}({}{}){}", call.function->name, call.distinct ? "DISTINCT " : "",
                         arguments.empty() ? "*" : arguments,
                         call.filter ? " FILTER (WHERE " + spell(call.filter) + ")" : "");
    });
    line("Aggregate{}{}", aggregate.keys.empty() ? "" : " by " + list_computed(aggregate.keys),
         calls.empty() ? "" : ": " + calls);
  }

  void describe(const plan::Sort& sort) {
    const std::string keys = list(sort.keys, [](const plan::SortKey& key) {
      const std::string_view nulls = key.nulls_first ? " NULLS FIRST" : " NULLS LAST";
      return fmt::format("{}{}{}", spell_name(key.variable.name), key.descending ? " DESC" : "",
                         key.nulls_first == key.descending ? "" : nulls);
    });
    line("Sort{}: {}", sort.top ? fmt::format(" (top {})", *sort.top) : "", keys);
  }

  void describe(const plan::Limit& limit) {
    line("Limit: {}{}", limit.count ? std::to_string(*limit.count) : "all",
         limit.offset > 0 ? fmt::format(" after {}", limit.offset) : "");
  }

  std::span<const FunnelCounters> funnels_;
  const TimeZone& zone_;
  size_t depth_ = 0;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> explain_plan(const PlanNode& plan, std::span<const FunnelCounters> funnels,
                                      const TimeZone& zone) {
  Explainer explainer(funnels, zone);
  explainer.explain(plan);
  return explainer.take_lines();
}

}  // namespace winnow

#include <algorithm>

#include "planner/rewriting.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using Kind = Expression::Kind;

/// Follows the sort's first key down to a scan, through nodes to which rows beyond the limit make
/// no difference, and orders that scan if the key is its time column.
void order_scan_by_time(PlanNode& sort_node) {
  plan::Sort& sort = *sort_node.as<plan::Sort>();
  plan::SortKey key = sort.keys.front();
  for (PlanNode* node = &sort_node.inputs.front(); key.expression->kind == Kind::kColumn;
       node = &node->inputs.front()) {
    const auto is_key = [&](const auto& each) {
      return each.variable.id == key.expression->number;
    };
    if (auto* scan = node->as<plan::Scan>()) {
      const auto column = std::ranges::find_if(scan->columns, is_key);
      if (column != scan->columns.end() && column->schema.id == scan->table->schema->time_column) {
        scan->time_order = key;
        sort.guides_scan = true;
      }
      return;
    }
    const auto* join = node->as<plan::Join>();
    if (const auto* project = node->as<plan::Project>()) {
      const auto column = std::ranges::find_if(project->columns, is_key);
      if (column == project->columns.end()) {
        return;
      }
      key.expression = column->expression;
    } else if (!node->as<plan::Filter>() && !(join && join->follows_left())) {
      return;
    }
  }
}

void limit_sort(PlanNode& node, const FunctionContext& context) {
  const auto* limit = node.as<plan::Limit>();
  const auto is_known = [](const ExpressionPointer& number) {
    return !number->has_subquery && !number->is_volatile;
  };
  if (!limit || !is_known(limit->offset) || !is_known(limit->count)) {
    return;
  }
  PlanNode* below = &node.inputs.front();
  while (below->as<plan::Project>()) {
    below = &below->inputs.front();
  }
  const auto [offset, count] = limit->evaluate(context);
  if (auto* sort = below->as<plan::Sort>(); sort && count) {
    // Both came from bigints, so the sum fits.
    sort->top = offset + *count;
    order_scan_by_time(*below);
  }
}

/// For a filter on a row number: DISTINCT ON, a correlated LIMIT, or the first few of each group.
void limit_window(PlanNode& node) {
  const auto* filter = node.as<plan::Filter>();
  auto* window = filter ? node.inputs.front().as<plan::Window>() : nullptr;
  if (!window || window->calls.size() != 1 ||
      window->calls.front().function->name != "row_number") {
    return;
  }
  for (const ExpressionPointer& test : conjuncts_of(filter->condition)) {
    if (!test->calls("<=") && !test->calls("<") && !test->calls("=")) {
      continue;
    }
    const Expression& number = *test->arguments[0];
    const Value& most = test->arguments[1]->value;
    if (number.kind == Kind::kColumn && number.number == window->calls.front().variable.id &&
        !most.is_null()) {
      window->top = std::max<int64_t>(most.as<int64_t>(), 1);
    }
  }
}

}  // namespace

void limit_sorts(Plan& plan, const FunctionContext& context) {
  plan.for_each_query([&](Query& query) {
    query.root.for_each_node([&](PlanNode& node) {
      limit_sort(node, context);
      limit_window(node);
    });
  });
}

}  // namespace winnow::rules

// Lateral joins are undone from the top of the plan down, so the left side of the one at hand never
// reads anything outside itself. There are three ways, of which the first that applies is taken:
//
//   1. a set-returning function is simply run on each row of the left side;
//   2. where only the filters and projections on top of the right side read the left, they become
//      the join's condition and a projection above it;
//   3. otherwise the right side is computed for all the left's values at once: see domain.h.

#include "planner/rules/decorrelate.h"

#include <algorithm>
#include <numeric>

#include "planner/rewriting.h"
#include "planner/rules/domain.h"
#include "planner/rules/rules.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;
using JoinKind = plan::Join::Kind;

bool try_expand_in_place(PlanNode& node) {
  const plan::Join& join = *node.as<plan::Join>();
  PlanNode& right = node.inputs[1];
  auto* expand = right.as<plan::Expand>();
  Expressions conditions = conjuncts_of(connect(Kind::kAnd, join.conditions));
  if (!expand || !right.inputs.front().is_one_empty_row() ||
      (join.kind != JoinKind::kInner && (join.kind != JoinKind::kLeft || !conditions.empty()))) {
    return false;
  }
  expand->keeps_empty = join.kind == JoinKind::kLeft;
  right.inputs.front() = std::move(node.inputs[0]);
  node = std::move(right);
  add_filter(node, std::move(conditions));
  return true;
}

/// Filters and projections on top of an independent node, in terms of that node.
struct Peeled {
  PlanNode* base = nullptr;
  Expressions conditions = {};
  Substitution definitions = {};
};

std::optional<Peeled> peel(PlanNode& node, const VariableSet& outer) {
  if (!depends_on(node, outer)) {
    return Peeled{&node};
  }
  const auto* filter = node.as<plan::Filter>();
  const auto* project = node.as<plan::Project>();
  std::optional<Peeled> below = filter || project ? peel(node.inputs.front(), outer) : std::nullopt;
  if (!below) {
    return std::nullopt;
  }

  bool failed = false;
  const auto inlined = [&](const ExpressionPointer& expression) {
    ExpressionPointer result = try_inline(expression, below->definitions);
    failed = failed || !result;
    return result;
  };
  if (filter) {
    below->conditions.push_back(inlined(filter->condition));
  } else {
    Substitution definitions;
    for (const auto& [variable, expression] : project->columns) {
      definitions[variable.id] = inlined(expression);
    }
    below->definitions = std::move(definitions);
  }
  return failed ? std::nullopt : below;
}

/// A join computes its test's operands for all its rows, so they must be such as cannot fail for
/// the rows that the subquery's filters would have dropped.
bool may_lift_test(const Expression& test, const Peeled& peeled) {
  return std::ranges::none_of(peeled.definitions, [&](const auto& definition) {
    return !definition.second->arguments.empty() && reads_any(test, {definition.first});
  });
}

bool try_lift_into_join(PlanNode& node, const VariableSet& outer, Plan& plan) {
  plan::Join& join = *node.as<plan::Join>();
  std::optional<Peeled> peeled = join.guard || has_volatile_expression(node.inputs[1])
                                     ? std::nullopt
                                     : peel(node.inputs[1], outer);
  if (!peeled || (join.test && !may_lift_test(*join.test, *peeled))) {
    return false;
  }
  const bool is_padded = join.kind != JoinKind::kInner;
  plan::Project above{pass_through(node.inputs[0].outputs())};
  const std::vector<Variable> results =
      join.yields_right() ? node.inputs[1].outputs() : std::vector<Variable>();

  substitute_in(node, peeled->definitions);
  join.conditions.insert(join.conditions.begin(), peeled->conditions.begin(),
                         peeled->conditions.end());
  PlanNode& right = node.inputs[1] = std::move(*peeled->base);
  if (!join.yields_right()) {
    return true;
  }

  ExpressionPointer matched;
  for (const Variable& result : results) {
    ExpressionPointer value = substitute(make_column(result), peeled->definitions);
    if (is_padded && (value->kind != Kind::kColumn || outer.contains(value->number))) {
      matched = matched ? matched : add_marker(right, plan);
      value = only_if(matched, value);
    }
    above.columns.push_back({result, value});
  }
  node.wrap(std::move(above));
  return true;
}

class Decorrelator {
 public:
  Decorrelator(Plan& plan, bool pushes_filters, const FunctionContext& context)
      : plan_(plan), pushes_filters_(pushes_filters), context_(context) {}

  void visit(PlanNode& node) {
    const size_t first_new_subplan = plan_.subplans.size();
    if (auto* join = node.as<plan::Join>(); join && join->is_lateral) {
      context_.check_interruption();
      visit(node.inputs[0]);
      unnest(node);
      return;
    }
    for (PlanNode& input : node.inputs) {
      visit(input);
    }
    if (auto* recursion = node.as<plan::Recursion>()) {
      recursion->subplans_to_rerun.resize(plan_.subplans.size() - first_new_subplan);
      std::iota(recursion->subplans_to_rerun.begin(), recursion->subplans_to_rerun.end(),
                static_cast<uint32_t>(first_new_subplan));
    }
  }

 private:
  void unnest(PlanNode& node) {
    plan::Join& join = *node.as<plan::Join>();
    join.is_lateral = false;
    const VariableSet read = free_variables(node.inputs[1]);
    std::vector<Variable> outer = node.inputs[0].outputs();
    std::erase_if(outer, [&](const Variable& column) { return !read.contains(column.id); });

    if (outer.empty()) {
      if (const auto guard = std::exchange(join.guard, nullptr);
          guard && join.kind == JoinKind::kSingle) {
        join.conditions.push_back(guard);
      }
      visit_right(node);
    } else if (try_expand_in_place(node)) {
      return;
    } else if (try_lift_into_join(node, ids_of(outer), plan_)) {
      visit_right(node.as<plan::Join>() ? node : node.inputs.front());
    } else {
      join_through_domain(node, outer, plan_);
      plan_.check_height(node);
      visit_right(node);
    }
  }

  void visit_right(PlanNode& join) {
    if (pushes_filters_) {
      rules::push_filters_below(join.inputs[1]);
    }
    visit(join.inputs[1]);
  }

  Plan& plan_;
  bool pushes_filters_;
  const FunctionContext& context_;
};

}  // namespace

bool has_lateral_join(Plan& plan) {
  bool found = false;
  plan.for_each_query([&](Query& query) {
    query.root.for_each_node([&](const PlanNode& node) {
      const auto* join = node.as<plan::Join>();
      found = found || (join && join->is_lateral);
    });
  });
  return found;
}

void decorrelate(Plan& plan, bool pushes_filters, const FunctionContext& context) {
  Decorrelator decorrelator(plan, pushes_filters, context);
  // The subplans that are added here are independent already.
  const std::vector<uint32_t> in_use = plan.subplans_in_use();
  for (size_t position = in_use.size(); position-- > 0;) {
    Subplan& subplan = plan.subplans[in_use[position]];
    decorrelator.visit(subplan.root);
    subplan.height = plan.check_height(subplan.root);
  }
  decorrelator.visit(plan.main.root);
  plan.check_height(plan.main.root);
}

}  // namespace winnow

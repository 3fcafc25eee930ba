#include "planner/plan.h"

#include <algorithm>

#include "core/overloaded.h"

namespace winnow {

void PlanNode::wrap(decltype(operation) parent) {
  PlanNode wrapped{std::move(parent), {}};
  wrapped.inputs.push_back(std::move(*this));
  *this = std::move(wrapped);
}

std::vector<Variable> PlanNode::outputs() const {
  std::vector<Variable> variables;
  const auto add = [&](const auto& columns) {
    for (const auto& column : columns) {
      variables.push_back(column.variable);
    }
  };
  std::visit(Overloaded{
                 [&](const plan::Scan& scan) {
                   for (const plan::Scan::Column& column : scan.columns) {
                     if (column.is_output) {
                       variables.push_back(column.variable);
                     }
                   }
                 },
                 [&](const plan::Values& values) { variables = values.columns; },
                 [&](const plan::SystemView& view) { variables = view.columns; },
                 [&](const plan::Project& project) { add(project.columns); },
                 [&](const plan::Aggregate& aggregate) {
                   add(aggregate.keys);
                   add(aggregate.calls);
                 },
                 [&](const auto& /*keeps_its_columns*/) { variables = inputs.front().outputs(); },
             },
             operation);
  return variables;
}

void PlanNode::for_each_expression(const std::function<void(ExpressionPointer&)>& visit) {
  const auto visit_all = [&](Expressions& list) { std::ranges::for_each(list, std::cref(visit)); };
  const auto visit_computed = [&](std::vector<plan::Computed>& columns) {
    std::ranges::for_each(columns, std::cref(visit), &plan::Computed::expression);
  };
  std::visit(Overloaded{
                 [&](plan::Scan& scan) { visit_all(scan.filters); },
                 [&](plan::Values& values) { std::ranges::for_each(values.rows, visit_all); },
                 [&](plan::Filter& filter) { visit(filter.condition); },
                 [&](plan::Project& project) { visit_computed(project.columns); },
                 [&](plan::Aggregate& aggregate) {
                   visit_computed(aggregate.keys);
                   for (plan::AggregateCall& call : aggregate.calls) {
                     visit_all(call.arguments);
                     if (call.filter) {
                       visit(call.filter);
                     }
                   }
                 },
                 [](auto& /*has_none*/) {},
             },
             operation);
}

void PlanNode::for_each_node(const std::function<void(PlanNode&)>& visit) {
  for (PlanNode& input : inputs) {
    input.for_each_node(visit);
  }
  visit(*this);
}

}  // namespace winnow

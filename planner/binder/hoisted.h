#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "planner/plan.h"
#include "planner/rewriting.h"

namespace winnow {

/// The parts of one SELECT's expressions that need a node of the plan: aggregates, subqueries that
/// become joins, window functions and set-returning functions. In an expression each is the column
/// that its node will yield.
///
/// All but aggregates are steps, which enter the plan just below the first node that needs them.
class Hoisted {
 public:
  /// Called for each step as it enters the plan. It may rewrite the step's expressions.
  using Adapter = std::function<void(PlanNode& step)>;

  /// `step` lacks its first input. If it has a `spelling`, and an earlier one has the same and the
  /// same expressions, that one serves for both. Returns the columns that the step yields.
  std::vector<Variable> add_step(PlanNode step, std::vector<Variable> columns,
                                 std::optional<std::string> spelling);
  Variable add_aggregate(plan::AggregateCall call);
  /// What `add` gave the first time that it was called with this spelling.
  ExpressionPointer share_subplan(const std::string& spelling,
                                  const std::function<ExpressionPointer()>& add);

  /// Puts on top of `plan` the steps that `expressions` need and that are not yet in a plan.
  void attach(PlanNode& plan, const Expressions& expressions, const Adapter& adapt = nullptr);

  /// What `expression` reads, directly or through steps that are not yet in a plan.
  VariableSet inputs_of(const Expression& expression) const;
  bool needs_step(const Expression& expression) const;
  bool needs_aggregate(const Expression& expression) const;
  bool needs_window(const Expression& expression) const;
  bool needs_set(const Expression& expression) const;

  const std::vector<plan::AggregateCall>& aggregates() const { return aggregates_; }

 private:
  struct Step {
    PlanNode node;
    std::vector<Variable> columns;
    std::optional<std::string> spelling;
    Expressions operands;  ///< The node's expressions, with the subquery's columns numbered from 0.
    VariableSet reads;
    /// Steps enter in this order. Windows come before sets, and sets of one rank run in step.
    size_t rank = 0;
    bool is_attached = false;
  };

  /// Null unless a step that is not yet in a plan yields it.
  const Step* find_waiting(uint32_t variable) const;
  template <typename Operation>
  bool needs(const Expression& expression) const;
  void add_inputs(uint32_t variable, VariableSet& inputs) const;

  std::vector<Step> steps_;
  std::map<uint32_t, size_t> step_of_;
  std::vector<plan::AggregateCall> aggregates_;
  std::map<std::string, ExpressionPointer> subplans_;
};

}  // namespace winnow

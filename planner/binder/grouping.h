#pragma once

#include <string>

#include "planner/binder/bind_context.h"
#include "planner/binder/hoisted.h"
#include "planner/binder/scope.h"

namespace winnow {

/// Adds a SELECT's aggregation to its plan, and puts what comes after in terms of that.
class Grouping {
 public:
  Grouping(const Names& names, Hoisted& hoisted, BindContext& context)
      : names_(names), hoisted_(hoisted), context_(context) {}

  void add_key(const ExpressionPointer& key, std::string name);
  /// Once all the keys and the aggregates are known.
  void add_to(PlanNode& plan);

  /// The same in terms of the keys and the aggregates. Throws 42803 if it needs more.
  ExpressionPointer regroup(const ExpressionPointer& expression) const;
  void regroup(PlanNode& step) const;

 private:
  void require_grouped(uint32_t variable) const;

  const Names& names_;
  Hoisted& hoisted_;
  BindContext& context_;
  std::vector<plan::Computed> keys_;
  VariableSet ungrouped_;  ///< The columns that go in and do not come out.
};

}  // namespace winnow

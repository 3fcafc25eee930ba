#pragma once

#include "planner/plan.h"

/// Each rule leaves a plan that gives the same answer, and none needs another to have run.
namespace winnow::rules {

/// Computes what reads no column, and turns = ANY of a constant array into a hash set.
void fold_constants(PlanNode& plan, const FunctionContext& context);

/// Has a scan test its rows itself, before it reads the columns that the test does not need.
void push_filters(PlanNode& plan, const FunctionContext& context);

/// Works out from a scan's filters the keys and ranges that go down the funnel.
void extract_keys(PlanNode& plan, const FunctionContext& context);

/// Tells a sort under a limit how few rows it need keep.
void limit_sorts(PlanNode& plan, const FunctionContext& context);

/// Drops from each scan the columns that nothing reads.
void prune_columns(PlanNode& plan, const FunctionContext& context);

}  // namespace winnow::rules

#pragma once

#include "planner/plan.h"

/// Each rule leaves a plan that gives the same answer, and none needs another to have run.
namespace winnow::rules {

/// Not a rule that may be skipped. Spark hashes a decimal by its declared precision, which values
/// do not carry, so this converts the arguments of xxhash64 that are declared wide.
void widen_hashed_decimals(Plan& plan);

/// Merges a subplan that is read once, such as an item of WITH, into the query that reads it.
void inline_subplans(Plan& plan, const FunctionContext& context);

/// Computes what reads no column, and turns = ANY of a constant array into a hash set.
void fold_constants(Plan& plan, const FunctionContext& context);

/// Moves each condition as near to the scans as it may go, and into them. On the way it makes joins
/// plainer: a cross join gets its conditions, and an outer or a mark join may become another kind.
/// It leaves the right side of a lateral join alone.
void push_filters(Plan& plan, const FunctionContext& context);
/// The same for a tree that reads no column from outside.
void push_filters_below(PlanNode& root);

/// Orders inner joins by their estimated sizes, and has every join hold its smaller side.
void order_joins(Plan& plan, const FunctionContext& context);

/// Works out from a scan's filters the keys and ranges that go down the funnel.
void extract_keys(Plan& plan, const FunctionContext& context);

/// Marks the filters that a scan can test on the templates of messages, without their numbers.
void use_templates(Plan& plan, const FunctionContext& context);

/// Tells a sort under a limit how few rows it need keep and, if it sorts by a table's time column,
/// has the scan start at that end and stop early. Tells a window whose row
/// number is limited the same for each partition.
void limit_sorts(Plan& plan, const FunctionContext& context);

/// Gives each member that is taken from a stored jsonb column a column of its own in the scan, so
/// that the rest of the documents need not be decoded.
void read_members(Plan& plan, const FunctionContext& context);

/// Drops the columns that nothing reads.
void prune_columns(Plan& plan, const FunctionContext& context);

/// Has each join hand its keys to the scans of a side whose unmatched rows it has no use for. It
/// comes last, since no other rule keeps such filters right.
void place_runtime_filters(Plan& plan, const FunctionContext& context);

}  // namespace winnow::rules

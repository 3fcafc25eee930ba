#pragma once

#include <functional>
#include <vector>

#include "planner/binder/bind_context.h"
#include "server/catalog/result_column.h"
#include "server/catalog/system_state.h"

namespace winnow {

/// Lets a statement's tables and functions see the server. `functions` is the one that `context`
/// refers to, and outlives it. `find_state` holds a snapshot, so only `context` may keep it.
void attach_system_catalog(std::function<SystemState()> find_state, FunctionContext& functions,
                           BindContext& context);

/// The columns of a query's result. `plan` is as it was bound.
std::vector<ResultColumn> describe_result(Plan& plan);

}  // namespace winnow

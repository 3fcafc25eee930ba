#pragma once

#include <optional>

#include "planner/plan.h"

/// How a value that an expression is compared with becomes a key of a stored column.
namespace winnow {

/// The column that the expression is, perhaps under a cast that to_column_type can undo; or null.
const ColumnSchema* find_key_column(const plan::Scan& scan, const Expression& expression,
                                    const TimeZone& zone);

/// The column that `subject` is, or is a part of, if its keys can serve a search of that kind.
std::optional<SearchTarget> find_search_target(const plan::Scan& scan, const Expression& subject,
                                               SearchKind kind, const TimeZone& zone);

/// The value of `type` that is nearest to `constant`, which is not NULL. Whatever equals the
/// constant equals that, and whatever lies beyond the constant lies at or beyond that.
std::optional<Value> to_column_type(const Value& constant, Type type);

/// Whether it gives the part of a jsonb value to which its other arguments lead, as -> does.
bool takes_jsonb_steps(const Expression& call);

}  // namespace winnow

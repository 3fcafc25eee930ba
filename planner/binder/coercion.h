#pragma once

#include <string_view>

#include "functions/casts.h"
#include "planner/binder/bind_context.h"

/// Gives expressions the types that their places need. This is where a quoted literal is read, and
/// where a parameter's type is inferred.
namespace winnow {

/// A constant for a value that was read from text. If it is a regclass, that looks its name up.
ExpressionPointer bind_value(Value value, BindContext& context);

/// Null if no cast is allowed there.
ExpressionPointer try_coerce(const ExpressionPointer& expression, Type type, CastContext where,
                             BindContext& context);

/// For a cast that is known to be allowed implicitly.
ExpressionPointer coerce(const ExpressionPointer& expression, Type type, BindContext& context);

/// Takes what is still unknown for text.
ExpressionPointer settle_type(const ExpressionPointer& expression, BindContext& context);

std::vector<Type> types_of(const Expressions& expressions);

/// Coerces all to their common type, and returns that. Throws 42804, naming `construct`.
Type unify(Expressions& expressions, std::string_view construct, BindContext& context);

}  // namespace winnow

#pragma once

#include <optional>

#include "functions/casts.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"

namespace winnow {

/// A type as a column or a cast gives it.
struct DeclaredType {
  Type type;
  std::optional<TypeModifier> modifier;
};

DeclaredType resolve_type(const ast::TypeName& name);

/// The type of a column for such values: text for a name. Throws 0A000 for the catalog's others.
Type stored_type(Type type);
DeclaredType resolve_column_type(const ast::TypeName& name);

/// Coerces to the type and then applies its modifier. Null if no cast is allowed there.
ExpressionPointer try_convert(const ExpressionPointer& expression, const DeclaredType& declared,
                              CastContext where, BindContext& context);

}  // namespace winnow

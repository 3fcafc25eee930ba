#include "planner/binder/type_names.h"

#include "core/error.h"
#include "planner/binder/coercion.h"

namespace winnow {
namespace {

constexpr std::string_view kTypesOnlyInPostgres =
    " bigserial bit bpchar char character json macaddr money oid regclass regtype serial "
    "smallserial time timetz tsvector xml ";

}  // namespace

DeclaredType resolve_type(const ast::TypeName& name) {
  const std::optional<Type> type = Type::from_name(name.text);
  if (!type) {
    const std::string first_word = name.text.substr(0, name.text.find(' '));
    if (kTypesOnlyInPostgres.find(' ' + first_word + ' ') != std::string_view::npos) {
      throw not_supported("the type " + name.text).at(name.offset);
    }
    throw Error(sqlstate::kUndefinedObject, "type {} does not exist", quote_for_message(name.text))
        .at(name.offset);
  }
  if (!name.modifiers.empty()) {
    throw not_supported("a length or precision for " + name.text)
        .at(name.offset)
        .with_hint("Leave out the part in parentheses.");
  }
  return {name.is_array ? type->array() : *type, std::nullopt};
}

ExpressionPointer try_convert(const ExpressionPointer& expression, const DeclaredType& declared,
                              CastContext where, BindContext& context) {
  return try_coerce(expression, declared.type, where, context);
}

}  // namespace winnow

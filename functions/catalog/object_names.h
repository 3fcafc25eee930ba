#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "functions/catalog/catalog_objects.h"

/// From an object's name, as SQL spells it, to its oid and back.
namespace winnow {

enum class ObjectKind : uint8_t {
  kRelation,
  kType,
  kFunction,
  kSignature,  ///< A function, with its parameters' types after its name.
  kOperator,   ///< Only from its oid to its name, and so is the next.
  kOperatorSignature,
  kSchema,
  kRole,
  kDatabase,
  kTablespace,
  kLanguage,
  kCollation,
};

/// What the values of regclass, or of one of its like, refer to.
ObjectKind kind_referred_to(Type reference);

/// Throws if `text` is malformed.
std::optional<Oid> find_object(ObjectKind kind, std::string_view text,
                               const CatalogObjects& catalog);
/// Throws too if there is no such object.
Oid require_object(ObjectKind kind, std::string_view text, const CatalogObjects& catalog);
/// With its schema, unless its name alone would find it.
std::optional<std::string> spell_object(ObjectKind kind, int64_t oid,
                                        const CatalogObjects& catalog);

/// A value of `type`, which is regclass or one of its like. There need be no such object.
Value make_reference(Type type, Oid oid, const CatalogObjects& catalog);
/// Looks up a reference that has only been parsed, or each in an array. Leaves all else as it is.
Value resolve_references(Value value, const FunctionContext& context);

}  // namespace winnow

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/types/object_id.h"

/// The types as pg_type has them: Winnow's, their arrays, and those that only signatures have.
namespace winnow {

inline constexpr Oid kCStringOid = 2275;
inline constexpr Oid kInternalOid = 2281;

/// The letters, and the way in which PostgreSQL would lay a value out, are for clients to read.
struct CatalogType {
  Oid oid = kNoOid;
  std::string name;
  std::string sql_name;
  int16_t length = -1;
  char category = 'P';
  char alignment = 'i';
  char storage = 'p';
  bool is_preferred = false;
  Oid element = kNoOid;
  Oid array = kNoOid;
  Oid collation = kNoOid;
  /// What the names of its routines have before "in", "out", "recv" and "send", if it has any.
  std::string routine_prefix = {};

  /// As information_schema has it.
  std::string_view standard_name() const {
    return category == 'A' ? "ARRAY" : std::string_view(sql_name);
  }
  bool is_pseudo() const { return category == 'P' || category == 'X'; }
  bool is_passed_by_value() const { return length > 0 && length <= 8; }
};

const std::vector<CatalogType>& builtin_types();
/// Null if there is none.
const CatalogType* find_builtin_type(int64_t oid);
/// For any type, those of signatures included.
const CatalogType& builtin_type_of(Type type);

/// A modifier as one number, in PostgreSQL's way: -1 for none.
int32_t pack_modifier(Type type, const std::optional<TypeModifier>& modifier);
std::optional<TypeModifier> unpack_modifier(Type type, int32_t packed);

}  // namespace winnow

#include "functions/catalog/builtin_types.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "functions/catalog/catalog_objects.h"

namespace winnow {
namespace {

constexpr Oid kAnyOid = 2276;
constexpr Oid kAnyArrayOid = 2277;
constexpr Oid kAnyElementOid = 2283;

/// PostgreSQL counts the length word of a varchar or a numeric in its modifier.
constexpr int32_t kLengthWordBytes = 4;
constexpr int kScaleBits = 11;

struct TypeTraits {
  Type type;
  char category;
  char alignment;
  char storage;
  std::string_view routine_prefix;
  bool is_preferred = false;
};

constexpr auto kTypeTraits = std::to_array<TypeTraits>({
    {kBoolean, 'B', 'c', 'p', "bool", true},
    {kSmallInt, 'N', 's', 'p', "int2"},
    {kInteger, 'N', 'i', 'p', "int4"},
    {kBigInt, 'N', 'd', 'p', "int8"},
    {kNumeric, 'N', 'i', 'm', "numeric_"},
    {kReal, 'N', 'i', 'p', "float4"},
    {kDouble, 'N', 'd', 'p', "float8", true},
    {kText, 'S', 'i', 'x', "text", true},
    {kVarchar, 'S', 'i', 'x', "varchar"},
    {kBytea, 'U', 'i', 'x', "bytea"},
    {kUuid, 'U', 'c', 'p', "uuid_"},
    {kInet, 'I', 'i', 'm', "inet_", true},
    {kCidr, 'I', 'i', 'm', "cidr_"},
    {kDate, 'D', 'i', 'p', "date_"},
    {kTimestamp, 'D', 'd', 'p', "timestamp_"},
    {kTimestampTz, 'D', 'd', 'p', "timestamptz_", true},
    {kInterval, 'T', 'd', 'p', "interval_", true},
    {kJsonb, 'U', 'i', 'x', "jsonb_"},
    {kPgName, 'S', 'c', 'p', "name"},
    {kPgChar, 'Z', 'c', 'p', "char"},
    {kOid, 'N', 'i', 'p', "oid", true},
    {kXid, 'U', 'i', 'p', "xid"},
    {kOidVector, 'A', 'i', 'p', "oidvector"},
    {kRegClass, 'N', 'i', 'p', "regclass"},
    {kRegType, 'N', 'i', 'p', "regtype"},
    {kRegProc, 'N', 'i', 'p', "regproc"},
    {kRegProcedure, 'N', 'i', 'p', "regprocedure"},
    {kRegOper, 'N', 'i', 'p', "regoper"},
    {kRegOperator, 'N', 'i', 'p', "regoperator"},
    {kRegNamespace, 'N', 'i', 'p', "regnamespace"},
    {kRegRole, 'N', 'i', 'p', "regrole"},
    {kPgJson, 'U', 'i', 'x', "json_"},
    {kRecord, 'P', 'd', 'x', "record_"},
});

CatalogType describe_scalar(const TypeTraits& traits) {
  const Type type = traits.type;
  return {.oid = type.oid(),
          .name = std::string(type.short_name()),
          .sql_name = type.name(),
          .length = type.fixed_size(),
          .category = traits.category,
          .alignment = traits.alignment,
          .storage = traits.storage,
          .is_preferred = traits.is_preferred,
          .element = type == kPgName      ? kPgChar.oid()
                     : type == kOidVector ? kOid.oid()
                                          : kNoOid,
          .array = type.array().oid(),
          .collation = type == kPgName    ? fixed::kCCollation.oid
                       : type.is_string() ? fixed::kDefaultCollation.oid
                                          : kNoOid,
          .routine_prefix = std::string(traits.routine_prefix)};
}

CatalogType describe_array(const CatalogType& element) {
  return {.oid = element.array,
          .name = '_' + element.name,
          .sql_name = element.sql_name + "[]",
          .category = element.is_pseudo() ? 'P' : 'A',
          .alignment = element.alignment == 'd' ? 'd' : 'i',
          .storage = 'x',
          .element = element.oid,
          .collation = element.collation,
          .routine_prefix = "array_"};
}

std::vector<CatalogType> list_builtin_types() {
  std::vector<CatalogType> types = {
      {kUnknown.oid(), "unknown", "unknown", -2, 'X', 'c'},
      {kCStringOid, "cstring", "cstring", -2, 'P', 'c'},
      {kInternalOid, "internal", "internal", 8, 'P', 'd'},
      {kAnyOid, "any", "\"any\"", 4},
      {kAnyElementOid, "anyelement", "anyelement", 4},
      {kAnyArrayOid, "anyarray", "anyarray", -1, 'P', 'd', 'x'},
  };
  for (const TypeTraits& traits : kTypeTraits) {
    types.push_back(describe_scalar(traits));
    types.push_back(describe_array(types.back()));
  }
  std::ranges::sort(types, {}, &CatalogType::oid);
  return types;
}

}  // namespace

const std::vector<CatalogType>& builtin_types() {
  static const std::vector<CatalogType> types = list_builtin_types();
  return types;
}

const CatalogType* find_builtin_type(int64_t oid) {
  const auto found = std::ranges::equal_range(builtin_types(), oid, {}, &CatalogType::oid);
  return found.empty() ? nullptr : &found.front();
}

const CatalogType& builtin_type_of(Type type) {
  const CatalogType* found = find_builtin_type(type == kAnyType      ? kAnyOid
                                               : type == kAnyElement ? kAnyElementOid
                                               : type == kAnyArray   ? kAnyArrayOid
                                                                     : type.oid());
  WINNOW_CHECK(found != nullptr);
  return *found;
}

int32_t pack_modifier(Type type, const std::optional<TypeModifier>& modifier) {
  constexpr int32_t kAllIntervalFields = 0x7FFF << 16;
  if (!modifier) {
    return -1;
  }
  switch (type.id) {
    case TypeId::kVarchar:
      return modifier->precision + kLengthWordBytes;
    case TypeId::kNumeric:
      return (modifier->precision << 16 | (modifier->scale & ((1 << kScaleBits) - 1))) +
             kLengthWordBytes;
    case TypeId::kInterval:
      return kAllIntervalFields | modifier->precision;
    default:
      return modifier->precision;
  }
}

std::optional<TypeModifier> unpack_modifier(Type type, int32_t packed) {
  constexpr int32_t kLowHalf = 0xFFFF;
  const Type element = type.element();
  if (element == kVarchar && packed > kLengthWordBytes) {
    return TypeModifier{packed - kLengthWordBytes};
  }
  if (element == kNumeric && packed >= kLengthWordBytes) {
    const int32_t both = packed - kLengthWordBytes;
    return TypeModifier{both >> 16, both << (32 - kScaleBits) >> (32 - kScaleBits)};
  }
  if ((element.is_time() || element == kInterval) && packed >= 0 &&
      (packed & kLowHalf) != kLowHalf) {
    return TypeModifier{packed & kLowHalf};
  }
  return std::nullopt;
}

}  // namespace winnow

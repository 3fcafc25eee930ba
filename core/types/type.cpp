#include "core/types/type.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/types/composite.h"

namespace winnow {
namespace {

struct Description {
  Type type;
  std::string_view name;
  std::string_view short_name;
  uint32_t oid;
  uint32_t array_oid;
};

/// In the order of TypeId.
constexpr auto kTypes = std::to_array<Description>({
    {kUnknown, "unknown", "unknown", 705, 705},
    {kBoolean, "boolean", "bool", 16, 1000},
    {kSmallInt, "smallint", "int2", 21, 1005},
    {kInteger, "integer", "int4", 23, 1007},
    {kBigInt, "bigint", "int8", 20, 1016},
    {kNumeric, "numeric", "numeric", 1700, 1231},
    {kDouble, "double precision", "float8", 701, 1022},
    {kText, "text", "text", 25, 1009},
    {kUuid, "uuid", "uuid", 2950, 2951},
    {kInet, "inet", "inet", 869, 1041},
    {kTimestamp, "timestamp without time zone", "timestamp", 1114, 1115},
    {kTimestampTz, "timestamp with time zone", "timestamptz", 1184, 1185},
    {kReal, "real", "float4", 700, 1021},
    {kVarchar, "character varying", "varchar", 1043, 1015},
    {kBytea, "bytea", "bytea", 17, 1001},
    {kCidr, "cidr", "cidr", 650, 651},
    {kDate, "date", "date", 1082, 1182},
    {kInterval, "interval", "interval", 1186, 1187},
    {kJsonb, "jsonb", "jsonb", 3802, 3807},
});

/// Other names that clients use for the types above.
constexpr auto kAliases = std::to_array<Description>({
    {kInteger, "int", "int", 23, 1007},
    {kNumeric, "decimal", "dec", 1700, 1231},
    {kDouble, "float", "float", 701, 1022},
    {kText, "name", "name", 19, 1003},
});

template <typename Predicate>
const Description* find_description(Predicate matches) {
  if (const auto* found = std::ranges::find_if(kTypes, matches); found != kTypes.end()) {
    return found;
  }
  const auto* alias = std::ranges::find_if(kAliases, matches);
  return alias == kAliases.end() ? nullptr : alias;
}

const Description& describe(TypeId id) {
  return kTypes[static_cast<size_t>(id)];
}

}  // namespace

std::string Type::name() const {
  if (id == TypeId::kAny || id == TypeId::kAnyElement) {
    return id == TypeId::kAny ? "any" : is_array ? "anyarray" : "anyelement";
  }
  return std::string(describe(id).name) + (is_array ? "[]" : "");
}

std::string_view Type::short_name() const {
  return describe(id).short_name;
}

uint32_t Type::oid() const {
  return is_array ? describe(id).array_oid : describe(id).oid;
}

std::optional<Type> Type::from_name(std::string_view name) {
  const Description* found = find_description([&](const Description& description) {
    return description.type != kUnknown &&
           (description.name == name || description.short_name == name);
  });
  return found ? std::optional(found->type) : std::nullopt;
}

std::optional<Type> Type::from_oid(uint32_t oid) {
  const Description* found = find_description([&](const Description& description) {
    return description.oid == oid || description.array_oid == oid;
  });
  if (!found) {
    return std::nullopt;
  }
  return found->oid == oid ? found->type : found->type.array();
}

std::optional<Type> Type::from_number(uint64_t number) {
  for (const Description& description : std::span(kTypes).subspan(1)) {
    for (const Type type : {description.type, description.type.array()}) {
      if (static_cast<uint8_t>(Composite::tag_of(type)) == number) {
        return type;
      }
    }
  }
  return std::nullopt;
}

}  // namespace winnow

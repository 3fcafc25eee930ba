#include "core/types/type.h"

#include <algorithm>
#include <array>

#include "core/types/composite.h"

namespace winnow {
namespace {

struct Description {
  Type type;
  std::string_view name;
  std::string_view short_name;
  uint32_t oid;
  uint32_t array_oid;
  int16_t size = -1;
};

/// In the order of TypeId.
constexpr auto kTypes = std::to_array<Description>({
    {kUnknown, "unknown", "unknown", 705, 705},
    {kBoolean, "boolean", "bool", 16, 1000, 1},
    {kSmallInt, "smallint", "int2", 21, 1005, 2},
    {kInteger, "integer", "int4", 23, 1007, 4},
    {kBigInt, "bigint", "int8", 20, 1016, 8},
    {kNumeric, "numeric", "numeric", 1700, 1231},
    {kDouble, "double precision", "float8", 701, 1022, 8},
    {kText, "text", "text", 25, 1009},
    {kUuid, "uuid", "uuid", 2950, 2951, 16},
    {kInet, "inet", "inet", 869, 1041},
    {kTimestamp, "timestamp without time zone", "timestamp", 1114, 1115, 8},
    {kTimestampTz, "timestamp with time zone", "timestamptz", 1184, 1185, 8},
    {kReal, "real", "float4", 700, 1021, 4},
    {kVarchar, "character varying", "varchar", 1043, 1015},
    {kBytea, "bytea", "bytea", 17, 1001},
    {kCidr, "cidr", "cidr", 650, 651},
    {kDate, "date", "date", 1082, 1182, 4},
    {kInterval, "interval", "interval", 1186, 1187, 16},
    {kJsonb, "jsonb", "jsonb", 3802, 3807},
    {kPgName, "name", "name", 19, 1003, 64},
    {kPgChar, "\"char\"", "char", 18, 1002, 1},
    {kOid, "oid", "oid", 26, 1028, 4},
    {kXid, "xid", "xid", 28, 1011, 4},
    {kOidVector, "oidvector", "oidvector", 30, 1013},
    {kRegClass, "regclass", "regclass", 2205, 2210, 4},
    {kRegType, "regtype", "regtype", 2206, 2211, 4},
    {kRegProc, "regproc", "regproc", 24, 1008, 4},
    {kRegProcedure, "regprocedure", "regprocedure", 2202, 2207, 4},
    {kRegOper, "regoper", "regoper", 2203, 2208, 4},
    {kRegOperator, "regoperator", "regoperator", 2204, 2209, 4},
    {kRegNamespace, "regnamespace", "regnamespace", 4089, 4090, 4},
    {kRegRole, "regrole", "regrole", 4096, 4097, 4},
    {kPgJson, "json", "json", 114, 199},
    {kRecord, "record", "record", 2249, 2287},
});

/// Other names for the types above. A column that is declared as a name is text.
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

/// The other two are only ever the results of functions.
bool can_be_named(Type type) {
  return type != kPgJson && type != kRecord;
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

int16_t Type::fixed_size() const {
  return describe(is_array ? TypeId::kText : id).size;
}

std::optional<Type> Type::from_name(std::string_view name) {
  const Description* found = find_description([&](const Description& description) {
    return description.type.is_storable() &&
           (description.name == name || description.short_name == name);
  });
  return found ? std::optional(found->type) : std::nullopt;
}

std::optional<Type> Type::from_catalog_name(std::string_view name) {
  const Description* found = find_description([&](const Description& description) {
    return description.type.id > TypeId::kJsonb && description.name == name;
  });
  return found && can_be_named(found->type) ? std::optional(found->type) : std::nullopt;
}

std::optional<Type> Type::from_oid(uint32_t oid) {
  const Description* found = find_description([&](const Description& description) {
    return description.oid == oid || description.array_oid == oid;
  });
  if (!found || !can_be_named(found->type)) {
    return std::nullopt;
  }
  return found->oid == oid ? found->type : found->type.array();
}

std::optional<Type> Type::from_number(uint64_t number) {
  for (const Description& description : kTypes) {
    for (const Type type : {description.type, description.type.array()}) {
      if (type.is_storable() && static_cast<uint8_t>(Composite::tag_of(type)) == number) {
        return type;
      }
    }
  }
  return std::nullopt;
}

}  // namespace winnow

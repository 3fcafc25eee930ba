#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace winnow {

/// The numbers up to that of jsonb are stored in manifests and in the catalog.
enum class TypeId : uint8_t {
  kUnknown = 0,  ///< A quoted literal, NULL or parameter that has yet to take a type from its use.
  kBoolean = 1,
  kSmallInt = 2,
  kInteger = 3,
  kBigInt = 4,
  kNumeric = 5,
  kDouble = 6,
  kText = 7,
  kUuid = 8,
  kInet = 9,
  kTimestamp = 10,
  kTimestampTz = 11,
  kReal = 12,
  kVarchar = 13,
  kBytea = 14,
  kCidr = 15,
  kDate = 16,
  kInterval = 17,
  kJsonb = 18,

  // Only in pg_catalog and in expressions. No column has these types, so the numbers may change.
  kName,
  kChar,  ///< "char", which is one byte.
  kOid,
  kXid,
  kOidVector,
  kRegClass,
  kRegType,
  kRegProc,
  kRegProcedure,
  kRegOper,
  kRegOperator,
  kRegNamespace,
  kRegRole,
  kJson,
  kRecord,

  // Only in the signatures of functions. No value has these types, and they are never stored.
  kAny,         ///< Each such parameter takes its argument as it is.
  kAnyElement,  ///< All such parameters, and the elements of all such arrays, meet in one type.
};

/// How values are held in memory. Kernels are written for these, not for the SQL types.
enum class Physical : uint8_t {
  kBool,       ///< bool
  kInt64,      ///< int64_t: integers; dates and times as days and microseconds since 1970
  kDouble,     ///< double, which also holds a real exactly
  kDecimal,    ///< Decimal
  kBytes,      ///< std::string_view: text, bytea, uuid and inet, which all sort bytewise
  kComposite,  ///< Composite: intervals, jsonb and arrays, which do not
};

/// A SQL type: a scalar, or a one-dimensional array of one.
struct Type {
  TypeId id = TypeId::kUnknown;
  bool is_array = false;

  constexpr Type element() const { return {id, false}; }
  constexpr Type array() const { return {id, true}; }
  constexpr bool is_integer() const {
    return !is_array && id >= TypeId::kSmallInt && id <= TypeId::kBigInt;
  }
  constexpr bool is_float() const {
    return !is_array && (id == TypeId::kReal || id == TypeId::kDouble);
  }
  constexpr bool is_number() const {
    return is_integer() || is_float() || (!is_array && id == TypeId::kNumeric);
  }
  constexpr bool is_string() const {
    return !is_array && (id == TypeId::kText || id == TypeId::kVarchar);
  }
  constexpr bool is_time() const {
    return !is_array && (id == TypeId::kTimestamp || id == TypeId::kTimestampTz);
  }
  /// regclass, or one of its like.
  constexpr bool is_reference() const {
    return !is_array && id >= TypeId::kRegClass && id <= TypeId::kRegRole;
  }
  /// Whether a column can have it.
  constexpr bool is_storable() const { return id != TypeId::kUnknown && id <= TypeId::kJsonb; }

  constexpr Physical physical() const {
    if (is_array) {
      return Physical::kComposite;
    }
    switch (id) {
      case TypeId::kBoolean:
        return Physical::kBool;
      case TypeId::kSmallInt:
      case TypeId::kInteger:
      case TypeId::kBigInt:
      case TypeId::kDate:
      case TypeId::kTimestamp:
      case TypeId::kTimestampTz:
      case TypeId::kOid:
      case TypeId::kXid:
      case TypeId::kRecord:
        return Physical::kInt64;
      case TypeId::kReal:
      case TypeId::kDouble:
        return Physical::kDouble;
      case TypeId::kNumeric:
        return Physical::kDecimal;
      case TypeId::kInterval:
      case TypeId::kJsonb:
      case TypeId::kOidVector:
        return Physical::kComposite;
      default:
        return Physical::kBytes;
    }
  }

  /// As PostgreSQL spells it in messages: "timestamp with time zone".
  std::string name() const;
  /// The element's name in PostgreSQL's catalog: "timestamptz".
  std::string_view short_name() const;
  uint32_t oid() const;
  /// PostgreSQL's typlen: -1 where it varies.
  int16_t fixed_size() const;

  /// Takes any of PostgreSQL's spellings of a scalar type that a column can have, in lower case.
  static std::optional<Type> from_name(std::string_view name);
  /// The same for the catalog's types. "char" has its quotes.
  static std::optional<Type> from_catalog_name(std::string_view name);
  /// A type that a parameter can have.
  static std::optional<Type> from_oid(uint32_t oid);
  /// The scalar type stored as `number`, if there is one.
  static std::optional<Type> from_number(uint64_t number);

  bool operator==(const Type&) const = default;
};

inline constexpr Type kUnknown{TypeId::kUnknown};
inline constexpr Type kBoolean{TypeId::kBoolean};
inline constexpr Type kSmallInt{TypeId::kSmallInt};
inline constexpr Type kInteger{TypeId::kInteger};
inline constexpr Type kBigInt{TypeId::kBigInt};
inline constexpr Type kNumeric{TypeId::kNumeric};
inline constexpr Type kDouble{TypeId::kDouble};
inline constexpr Type kText{TypeId::kText};
inline constexpr Type kUuid{TypeId::kUuid};
inline constexpr Type kInet{TypeId::kInet};
inline constexpr Type kTimestamp{TypeId::kTimestamp};
inline constexpr Type kTimestampTz{TypeId::kTimestampTz};
inline constexpr Type kReal{TypeId::kReal};
inline constexpr Type kVarchar{TypeId::kVarchar};
inline constexpr Type kBytea{TypeId::kBytea};
inline constexpr Type kCidr{TypeId::kCidr};
inline constexpr Type kDate{TypeId::kDate};
inline constexpr Type kInterval{TypeId::kInterval};
inline constexpr Type kJsonb{TypeId::kJsonb};
inline constexpr Type kPgName{TypeId::kName};
inline constexpr Type kPgChar{TypeId::kChar};
inline constexpr Type kOid{TypeId::kOid};
inline constexpr Type kXid{TypeId::kXid};
inline constexpr Type kOidVector{TypeId::kOidVector};
inline constexpr Type kRegClass{TypeId::kRegClass};
inline constexpr Type kRegType{TypeId::kRegType};
inline constexpr Type kRegProc{TypeId::kRegProc};
inline constexpr Type kRegProcedure{TypeId::kRegProcedure};
inline constexpr Type kRegOper{TypeId::kRegOper};
inline constexpr Type kRegOperator{TypeId::kRegOperator};
inline constexpr Type kRegNamespace{TypeId::kRegNamespace};
inline constexpr Type kRegRole{TypeId::kRegRole};
inline constexpr Type kPgJson{TypeId::kJson};
inline constexpr Type kRecord{TypeId::kRecord};
inline constexpr Type kAnyType{TypeId::kAny};
inline constexpr Type kAnyElement{TypeId::kAnyElement};
inline constexpr Type kAnyArray = kAnyElement.array();

/// What follows a type's name in parentheses. It belongs to a column or a cast, not to values.
struct TypeModifier {
  int32_t precision = 0;  ///< Or the length of a varchar.
  int32_t scale = 0;

  bool operator==(const TypeModifier&) const = default;
};

/// Whether `value` is in the range of the integer type `type`.
constexpr bool fits(int64_t value, Type type) {
  if (type == kSmallInt) {
    return value == static_cast<int16_t>(value);
  }
  return type != kInteger || value == static_cast<int32_t>(value);
}

}  // namespace winnow

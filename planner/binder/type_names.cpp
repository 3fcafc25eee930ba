#include "planner/binder/type_names.h"

#include <algorithm>
#include <array>
#include <limits>

#include "core/error.h"
#include "core/limits.h"
#include "core/types/modifier.h"
#include "functions/catalog/catalog_objects.h"
#include "planner/binder/coercion.h"

namespace winnow {
namespace {

/// First words of types that only PostgreSQL has, and what to use for them.
constexpr auto kSubstitutes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {" json jsonpath ", "jsonb"},
    {" time timetz ", "timestamp or interval"},
    {" bpchar char character nchar national ", "text or varchar"},
    {" macaddr macaddr8 pg_lsn pg_node_tree regcollation regconfig regdictionary tid tsquery "
     "tsvector xml ",
     "text"},
    {" bigserial cid serial serial2 serial4 serial8 smallserial xid8 ", "bigint"},
    {" aclitem int2vector record ", "an array"},
    {" money ", "numeric"},
    {" bit varbit ", "bytea or bigint"},
    {" box circle line lseg path point polygon daterange int4range int8range numrange tsrange "
     "tstzrange ",
     "a column for each part"},
});

constexpr int32_t kMaxVarcharLength = 10 << 20;
constexpr int32_t kMaxDeclaredPrecision = 1000;

/// The domains of information_schema, whose columns have the plain types here.
constexpr auto kDomains = std::to_array<std::pair<std::string_view, Type>>({
    {"cardinal_number", kInteger},
    {"character_data", kVarchar},
    {"sql_identifier", kPgName},
    {"time_stamp", kTimestampTz},
    {"yes_or_no", kVarchar},
});

Error no_such_type(const std::string& name) {
  const std::string first_word = ' ' + name.substr(0, name.find(' ')) + ' ';
  for (const auto& [names, substitute] : kSubstitutes) {
    if (names.find(first_word) != std::string_view::npos) {
      return not_supported("the type " + name).with_hint(fmt::format("Use {}.", substitute));
    }
  }
  return Error(sqlstate::kUndefinedObject, "type {} does not exist", quote_for_message(name));
}

Type require_named_type(const ast::TypeName& name) {
  if (name.schema.empty() || name.schema == fixed::kPgCatalog.name) {
    std::optional<Type> type = Type::from_catalog_name(name.text);
    type = type ? type : name.text == "char varying" ? kVarchar : Type::from_name(name.text);
    return type ? *type : throw no_such_type(name.text);
  }
  for (const auto& [domain, type] : kDomains) {
    if (name.schema == fixed::kInformationSchema.name && name.text == domain) {
      return type;
    }
  }
  if (std::ranges::count(fixed::kSchemas, name.schema, &FixedObject::name) == 0) {
    throw Error(sqlstate::kInvalidSchemaName, "schema {} does not exist",
                quote_for_message(name.schema));
  }
  throw no_such_type(name.schema + '.' + name.text);
}

int32_t require_between(int32_t number, int32_t least, int32_t most, std::string_view what) {
  if (number < least || number > most) {
    throw Error(sqlstate::kInvalidParameterValue, "{} must be between {} and {}, and is {}", what,
                least, most, number);
  }
  return number;
}

DeclaredType modify(Type type, const ast::TypeName& name) {
  const std::vector<int32_t>& numbers = name.modifiers;
  if (type == kNumeric) {
    if (numbers.size() > 2) {
      throw Error(sqlstate::kInvalidParameterValue, "invalid NUMERIC type modifier");
    }
    const int32_t scale = numbers.size() == 2 ? numbers[1] : 0;
    return {type,
            {{require_between(numbers[0], 1, kMaxDeclaredPrecision, "the precision of a numeric"),
              require_between(scale, -limits::kMaxNumericScale, limits::kMaxNumericScale,
                              "the scale of a numeric")}}};
  }
  if (numbers.size() > 1) {
    throw Error(sqlstate::kSyntaxError, "too many type modifiers for type {}", name.text);
  }
  if (type == kVarchar) {
    return {type, {{require_between(numbers[0], 1, kMaxVarcharLength, "the length of a varchar")}}};
  }
  if (type.is_time() || type == kInterval) {
    const int32_t digits = std::min(numbers[0], kMaxTimePrecision);
    return {type, {{require_between(digits, 0, kMaxTimePrecision, "the precision of a time")}}};
  }
  if (name.text == "float") {
    const int32_t bits = require_between(numbers[0], 1, std::numeric_limits<double>::digits,
                                         "the precision of a float");
    return {bits <= std::numeric_limits<float>::digits ? kReal : kDouble, std::nullopt};
  }
  throw Error(sqlstate::kSyntaxError, "type modifier is not allowed for type {}",
              quote_for_message(name.text));
}

}  // namespace

DeclaredType resolve_type(const ast::TypeName& name) {
  try {
    const Type type = require_named_type(name);
    DeclaredType declared =
        name.modifiers.empty() ? DeclaredType{type, std::nullopt} : modify(type, name);
    declared.type.is_array = name.is_array;
    return declared;
  } catch (Error& error) {
    throw std::move(error).at(name.offset);
  }
}

Type stored_type(Type type) {
  if (type.element() == kPgName) {
    return {TypeId::kText, type.is_array};
  }
  if (!type.is_storable()) {
    throw not_supported(fmt::format("a column of type {}", type.name()))
        .with_hint(type.element() == kOid ? "Use bigint." : "Use text.");
  }
  return type;
}

DeclaredType resolve_column_type(const ast::TypeName& name) {
  DeclaredType declared = resolve_type(name);
  declared.type = at_offset(name.offset, [&] { return stored_type(declared.type); });
  return declared;
}

ExpressionPointer try_convert(const ExpressionPointer& expression, const DeclaredType& declared,
                              CastContext where, BindContext& context) {
  ExpressionPointer coerced = try_coerce(expression, declared.type, where, context);
  if (!coerced || !declared.modifier) {
    return coerced;
  }
  const auto integer = [](int64_t number) { return make_constant(Value::of(kInteger, number)); };
  return make_expression(
      Expression::Kind::kCall, declared.type,
      {coerced, integer(declared.modifier->precision), integer(declared.modifier->scale),
       make_constant(Value::boolean(where == CastContext::kExplicit))},
      &modifier_function());
}

}  // namespace winnow

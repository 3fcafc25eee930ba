#include "functions/catalog/object_names.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"
#include "functions/catalog/builtin_routines.h"
#include "functions/catalog/builtin_types.h"
#include "functions/text/keywords.h"

namespace winnow {
namespace {

/// How a reference to nothing is written.
constexpr std::string_view kNoObject = "-";

Error invalid_name() {
  return Error(sqlstate::kInvalidName, "invalid name syntax");
}

/// Takes a word, or what is in double quotes, from the front of `rest`.
std::string take_identifier(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    const std::string_view word = rest.substr(0, rest.find_first_of(". \t\n\r\f"));
    rest.remove_prefix(word.size());
    return word.empty() ? throw invalid_name() : to_lower(word);
  }
  const std::optional<std::string> name = take_quoted_identifier(rest);
  return name ? *name : throw invalid_name();
}

std::vector<std::string> split_name(std::string_view text) {
  std::vector<std::string> parts;
  for (text = trim(text);; text = trim(text.substr(1))) {
    parts.push_back(take_identifier(text));
    text = trim(text);
    if (text.empty()) {
      return parts;
    }
    if (!text.starts_with('.')) {
      throw invalid_name();
    }
  }
}

std::string read_plain_name(std::string_view text) {
  const std::vector<std::string> parts = split_name(text);
  return parts.size() == 1 ? parts.front() : throw invalid_name();
}

struct NameInSchema {
  explicit NameInSchema(std::string_view text) {
    const std::vector<std::string> parts = split_name(text);
    if (parts.size() > 3) {
      throw Error(sqlstate::kSyntaxError, "improper qualified name (too many dotted names): {}",
                  quote_for_message(text));
    }
    if (parts.size() == 3 && parts.front() != fixed::kDatabase.name) {
      throw not_supported("a name in another database");
    }
    schema = parts.size() > 1 ? std::optional(parts[parts.size() - 2]) : std::nullopt;
    name = parts.back();
  }

  bool may_be_builtin() const { return !schema || schema == fixed::kPgCatalog.name; }

  std::optional<std::string> schema;
  std::string name;
};

/// The objects of a kind that no database adds to.
std::span<const FixedObject> fixed_objects(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::kSchema:
      return fixed::kSchemas;
    case ObjectKind::kDatabase:
      return {&fixed::kDatabase, 1};
    case ObjectKind::kTablespace:
      return {&fixed::kTablespace, 1};
    case ObjectKind::kLanguage:
      return {&fixed::kLanguage, 1};
    case ObjectKind::kCollation:
      return fixed::kCollations;
    default:
      WINNOW_UNREACHABLE();
  }
}

template <typename Objects>
std::optional<Oid> oid_by_name(const Objects& objects, std::string_view name) {
  const auto found =
      std::ranges::find_if(objects, [&](const auto& object) { return object.name == name; });
  return found == objects.end() ? std::nullopt : std::optional(found->oid);
}

template <typename Objects>
std::optional<std::string> name_by_oid(const Objects& objects, int64_t oid) {
  const auto found =
      std::ranges::find_if(objects, [&](const auto& object) { return object.oid == oid; });
  return found == objects.end() ? std::nullopt : std::optional(quote_identifier(found->name));
}

/// Some types have a name in pg_type that no cast takes. In SQL, char is another type than "char".
Oid require_type(std::string_view text, const CatalogObjects& catalog) {
  std::string word = to_lower(trim(text));
  if (const std::string prefix = std::string(fixed::kPgCatalog.name) + '.';
      word.starts_with(prefix)) {
    word.erase(0, prefix.size());
  }
  const std::optional<Oid> listed = oid_by_name(builtin_types(), word);
  return listed && listed != kPgChar.oid() ? *listed : catalog.read_type(text).oid();
}

std::optional<Oid> find_type(std::string_view text, const CatalogObjects& catalog) {
  try {
    return require_type(text, catalog);
  } catch (const Error& error) {
    if (error.state() == sqlstate::kSyntaxError) {
      throw;
    }
    return std::nullopt;
  }
}

std::vector<const CatalogRoutine*> functions_named(std::string_view text) {
  const NameInSchema function(text);
  return find_builtin_functions(function.may_be_builtin() ? function.name : "");
}

std::optional<Oid> find_signature(std::string_view text, const CatalogObjects& catalog) {
  text = trim(text);
  const size_t open = text.find('(');
  if (open == std::string_view::npos || !text.ends_with(')')) {
    throw Error(sqlstate::kInvalidTextRepresentation, "expected a {} parenthesis",
                open == std::string_view::npos ? "left" : "right");
  }
  std::vector<Oid> parameters;
  int depth = 0;
  for (size_t start = open + 1, end = start; end < text.size(); ++end) {
    depth += (text[end] == '(' ? 1 : 0) - (text[end] == ')' ? 1 : 0);
    const std::string_view type = trim(text.substr(start, end - start));
    if ((depth == 0 && text[end] == ',') || (depth < 0 && (!type.empty() || start > open + 1))) {
      parameters.push_back(require_type(type, catalog));
      start = end + 1;
    }
  }
  for (const CatalogRoutine* function : functions_named(text.substr(0, open))) {
    if (function->parameters == parameters) {
      return function->oid;
    }
  }
  return std::nullopt;
}

Error no_such_object(ObjectKind kind, std::string_view text) {
  const auto missing = [](SqlState state, std::string_view noun, std::string_view name) {
    return Error(state, "{} {} does not exist", noun, quote_for_message(name));
  };
  switch (kind) {
    case ObjectKind::kRelation: {
      const auto [schema, name] = NameInSchema(text);
      return schema && !oid_by_name(fixed::kSchemas, *schema)
                 ? missing(sqlstate::kInvalidSchemaName, "schema", *schema)
                 : missing(sqlstate::kUndefinedTable, "relation",
                           schema ? *schema + '.' + name : name);
    }
    case ObjectKind::kFunction:
      return functions_named(text).empty()
                 ? missing(sqlstate::kUndefinedFunction, "function", text)
                 : Error(sqlstate::kAmbiguousFunction, "more than one function named {}",
                         quote_for_message(text));
    case ObjectKind::kSignature:
      return missing(sqlstate::kUndefinedFunction, "function", text);
    case ObjectKind::kSchema:
      return missing(sqlstate::kInvalidSchemaName, "schema", read_plain_name(text));
    case ObjectKind::kDatabase:
      return missing(sqlstate::kInvalidCatalogName, "database", read_plain_name(text));
    case ObjectKind::kRole:
      return missing(sqlstate::kUndefinedObject, "role", read_plain_name(text));
    default:
      return missing(sqlstate::kUndefinedObject, "object", read_plain_name(text));
  }
}

std::optional<std::string> spell_relation(int64_t oid, const CatalogObjects& catalog) {
  const CatalogRelation* relation = catalog.find_relation(oid);
  if (!relation) {
    return std::nullopt;
  }
  const std::string name = quote_identifier(relation->name);
  return catalog.is_visible(*relation) ? name : fmt::format("{}.{}", relation->schema.name, name);
}

std::optional<std::string> spell_function(ObjectKind kind, int64_t oid) {
  const CatalogRoutine* function = find_builtin_function(oid);
  if (!function) {
    return std::nullopt;
  }
  const std::string name = quote_identifier(function->name);
  if (kind == ObjectKind::kSignature) {
    return fmt::format("{}({})", name, function->spell_parameters(","));
  }
  const bool is_unique = find_builtin_functions(function->name).size() == 1;
  return is_unique ? name : fmt::format("{}.{}", fixed::kPgCatalog.name, name);
}

std::optional<std::string> spell_builtin_operator(ObjectKind kind, int64_t oid) {
  const CatalogRoutine* found = find_builtin_operator(oid);
  if (!found) {
    return std::nullopt;
  }
  if (kind == ObjectKind::kOperatorSignature) {
    return fmt::format("{}({}{})", found->name, found->parameters.size() == 1 ? "NONE," : "",
                       found->spell_parameters(","));
  }
  const bool is_unique =
      std::ranges::count(builtin_operators(), found->name, &CatalogRoutine::name) == 1;
  return is_unique ? found->name : fmt::format("{}.{}", fixed::kPgCatalog.name, found->name);
}

}  // namespace

ObjectKind kind_referred_to(Type reference) {
  switch (reference.id) {
    case TypeId::kRegClass:
      return ObjectKind::kRelation;
    case TypeId::kRegType:
      return ObjectKind::kType;
    case TypeId::kRegProc:
      return ObjectKind::kFunction;
    case TypeId::kRegProcedure:
      return ObjectKind::kSignature;
    case TypeId::kRegOper:
      return ObjectKind::kOperator;
    case TypeId::kRegOperator:
      return ObjectKind::kOperatorSignature;
    case TypeId::kRegNamespace:
      return ObjectKind::kSchema;
    case TypeId::kRegRole:
      return ObjectKind::kRole;
    default:
      WINNOW_UNREACHABLE();
  }
}

std::optional<Oid> find_object(ObjectKind kind, std::string_view text,
                               const CatalogObjects& catalog) {
  switch (kind) {
    case ObjectKind::kRelation: {
      const auto [schema, name] = NameInSchema(text);
      const CatalogRelation* relation = catalog.find_relation(schema, name);
      return relation ? std::optional(relation->oid) : std::nullopt;
    }
    case ObjectKind::kType:
      return find_type(text, catalog);
    case ObjectKind::kFunction: {
      const std::vector<const CatalogRoutine*> found = functions_named(text);
      return found.size() == 1 ? std::optional(found.front()->oid) : std::nullopt;
    }
    case ObjectKind::kSignature:
      return find_signature(text, catalog);
    case ObjectKind::kOperator:
    case ObjectKind::kOperatorSignature:
      throw not_supported("finding an operator by its name");
    case ObjectKind::kRole:
      return oid_by_name(catalog.roles, read_plain_name(text));
    default:
      return oid_by_name(fixed_objects(kind), read_plain_name(text));
  }
}

Oid require_object(ObjectKind kind, std::string_view text, const CatalogObjects& catalog) {
  if (kind == ObjectKind::kType) {
    return require_type(text, catalog);
  }
  const std::optional<Oid> oid = find_object(kind, text, catalog);
  return oid ? *oid : throw no_such_object(kind, text);
}

std::optional<std::string> spell_object(ObjectKind kind, int64_t oid,
                                        const CatalogObjects& catalog) {
  switch (kind) {
    case ObjectKind::kRelation:
      return spell_relation(oid, catalog);
    case ObjectKind::kType: {
      const CatalogType* type = find_builtin_type(oid);
      return type ? std::optional(type->sql_name) : std::nullopt;
    }
    case ObjectKind::kFunction:
    case ObjectKind::kSignature:
      return spell_function(kind, oid);
    case ObjectKind::kOperator:
    case ObjectKind::kOperatorSignature:
      return spell_builtin_operator(kind, oid);
    case ObjectKind::kRole:
      return name_by_oid(catalog.roles, oid);
    default:
      return name_by_oid(fixed_objects(kind), oid);
  }
}

Value make_reference(Type type, Oid oid, const CatalogObjects& catalog) {
  const std::string name =
      oid == kNoOid
          ? std::string(kNoObject)
          : spell_object(kind_referred_to(type), oid, catalog).value_or(std::to_string(oid));
  return Value::of<std::string_view>(type, ObjectReference{oid, name}.encode());
}

Value resolve_references(Value value, const FunctionContext& context) {
  const Type type = value.type();
  if (!type.element().is_reference() || value.is_null()) {
    return value;
  }
  if (type.is_array) {
    std::vector<Value> elements = value.elements();
    for (Value& element : elements) {
      element = resolve_references(std::move(element), context);
    }
    return Value::array(type.element(), elements);
  }

  const auto [oid, text] = ObjectReference::decode(value.as<std::string_view>());
  if (oid != kNoOid || text == kNoObject) {
    return value;
  }
  const CatalogObjects& catalog = catalog_of(context);
  const bool is_number = !text.empty() && std::ranges::all_of(text, is_digit);
  return make_reference(
      type, is_number ? parse_oid(text) : require_object(kind_referred_to(type), text, catalog),
      catalog);
}

}  // namespace winnow

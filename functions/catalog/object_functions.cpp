// The functions that find and describe the catalog's objects.

#include "core/types/array.h"
#include "core/types/modifier.h"
#include "functions/catalog/builtin_routines.h"
#include "functions/catalog/builtin_types.h"
#include "functions/catalog/object_names.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/keywords.h"
#include "functions/topics.h"

namespace winnow {
namespace {

using OptionalText = std::optional<std::string>;

Value to_reference(const Call& call, std::string_view text) {
  const CatalogObjects& catalog = catalog_of(call.context);
  const std::optional<Oid> oid = find_object(kind_referred_to(call.result_type), text, catalog);
  return oid ? make_reference(call.result_type, *oid, catalog) : Value(call.result_type);
}

std::optional<bool> relation_is_visible(const Call& call, int64_t oid) {
  const CatalogObjects& catalog = catalog_of(call.context);
  const CatalogRelation* relation = catalog.find_relation(oid);
  return relation ? std::optional(catalog.is_visible(*relation)) : std::nullopt;
}

/// All the objects of these kinds are in pg_catalog.
template <ObjectKind Kind>
std::optional<bool> builtin_is_visible(const Call& call, int64_t oid) {
  return spell_object(Kind, oid, catalog_of(call.context)) ? std::optional(true) : std::nullopt;
}

std::string format_type(int64_t oid, std::optional<int64_t> packed) {
  const CatalogType* listed = find_builtin_type(oid);
  if (!listed) {
    return oid == kNoOid ? "-" : "???";
  }
  const std::optional<Type> type = Type::from_oid(listed->oid);
  return type && packed
             ? declared_name(*type, unpack_modifier(*type, static_cast<int32_t>(*packed)))
             : listed->sql_name;
}

std::string oid_vector_types(ArrayView types) {
  std::string text;
  for (const ArrayElement type : types) {
    text += (text.empty() ? "" : ", ") + format_type(type.as<int64_t>(), std::nullopt);
  }
  return text;
}

/// The catalog holds expressions as their text already.
std::string_view expression_text(std::string_view expression, int64_t /*relation*/,
                                 Omissible<bool> /*is_pretty*/) {
  return expression;
}

OptionalText view_definition(const Call& call, Cell view, Cells /*layout*/) {
  if (view.is_null()) {
    return std::nullopt;
  }
  const CatalogObjects& catalog = catalog_of(call.context);
  const CatalogRelation* relation = catalog.find_relation(
      view.type() == kOid
          ? view.as<int64_t>()
          : require_object(ObjectKind::kRelation, view.as<std::string_view>(), catalog));
  return relation ? relation->definition : std::nullopt;
}

std::string role_name(const Call& call, int64_t oid) {
  const CatalogRole* role = catalog_of(call.context).find_role(oid);
  return role ? role->name : fmt::format("unknown (OID={})", oid);
}

OptionalText function_arguments(int64_t oid) {
  const CatalogRoutine* function = find_builtin_function(oid);
  if (!function) {
    return std::nullopt;
  }
  std::string text = function->spell_parameters(", ");
  const size_t comma = text.rfind(',');
  return function->is_variadic() ? text.insert(comma == text.npos ? 0 : comma + 2, "VARIADIC ")
                                 : text;
}

OptionalText function_result(int64_t oid) {
  const CatalogRoutine* function = find_builtin_function(oid);
  if (!function) {
    return std::nullopt;
  }
  return (function->returns_set() ? "SETOF " : "") + format_type(function->result, std::nullopt);
}

/// Only functions and operators have comments: those of the reference page.
OptionalText object_description(int64_t oid, Omissible<std::string_view> table) {
  const CatalogRoutine* routine = find_builtin_function(oid);
  const std::string_view own_table = routine ? "pg_proc" : "pg_operator";
  routine = routine ? routine : find_builtin_operator(oid);
  if (!routine || routine->summary().empty() || table.value_or(own_table) != own_table) {
    return std::nullopt;
  }
  return std::string(routine->summary());
}

/// No column has a sequence.
OptionalText serial_sequence(const Call& call, std::string_view table, std::string_view column) {
  const CatalogObjects& catalog = catalog_of(call.context);
  catalog.find_relation(require_object(ObjectKind::kRelation, table, catalog))
      ->require_column(column);
  return std::nullopt;
}

using Size = CatalogRelation::Size;

template <uint64_t Size::*... Parts>
std::optional<int64_t> relation_size(const Call& call, std::string_view reference) {
  const CatalogRelation* relation =
      catalog_of(call.context).find_relation(ObjectReference::decode(reference).oid);
  return relation ? std::optional<int64_t>(((relation->size.*Parts) + ...)) : std::nullopt;
}

/// All of a table is in its main fork.
std::optional<int64_t> fork_size(const Call& call, std::string_view reference,
                                 std::string_view fork) {
  const std::optional<int64_t> bytes = relation_size<&Size::data_bytes>(call, reference);
  if (!bytes || fork == "main") {
    return bytes;
  }
  if (fork != "fsm" && fork != "vm" && fork != "init") {
    throw Error(sqlstate::kInvalidParameterValue, "invalid fork name");
  }
  return 0;
}

/// The one database, and the one tablespace, hold every table.
template <ObjectKind Kind>
std::optional<int64_t> size_of_all(const Call& call, Cell place) {
  const CatalogObjects& catalog = catalog_of(call.context);
  if (place.is_null() ||
      (place.type() == kOid && !spell_object(Kind, place.as<int64_t>(), catalog))) {
    return std::nullopt;
  }
  if (place.type() == kPgName) {
    require_object(Kind, quote_identifier(place.as<std::string_view>()), catalog);
  }
  uint64_t bytes = 0;
  for (const auto& relation : catalog.relations) {
    bytes += relation->size.total_bytes();
  }
  return bytes;
}

void add_lookups(FunctionList& table) {
  const auto add_finder = [&](std::string_view name, Type reference, std::string_view summary) {
    table.define(name, summary).scalar({kText}, reference, vectorize<to_reference>);
    table.as_reading_catalog();
  };
  add_finder("to_regclass", kRegClass, "The table or view of that name, or NULL.");
  add_finder("to_regtype", kRegType, "The type of that name, or NULL.");
  add_finder("to_regproc", kRegProc, "The one function of that name, or NULL.");
  add_finder("to_regprocedure", kRegProcedure, "The function with that signature, or NULL.");
  add_finder("to_regnamespace", kRegNamespace, "The schema of that name, or NULL.");
  add_finder("to_regrole", kRegRole, "The role of that name, or NULL.");

  const auto add_test = [&](std::string_view name, Kernel kernel) {
    table.define(name, "Whether its name alone finds it.").scalar({kOid}, kBoolean, kernel);
    table.as_reading_catalog();
  };
  add_test("pg_table_is_visible", vectorize<relation_is_visible>);
  add_test("pg_type_is_visible", vectorize<builtin_is_visible<ObjectKind::kType>>);
  add_test("pg_function_is_visible", vectorize<builtin_is_visible<ObjectKind::kFunction>>);
  add_test("pg_operator_is_visible", vectorize<builtin_is_visible<ObjectKind::kOperator>>);
  add_test("pg_collation_is_visible", vectorize<builtin_is_visible<ObjectKind::kCollation>>);
}

void add_descriptions(FunctionList& table) {
  table.define("format_type", "The name of a type, with a modifier such as `atttypmod`.")
      .scalar({kOid, kInteger}, kText, vectorize<format_type>);
  table.define("oidvectortypes", "The names of these types.")
      .scalar({kOidVector}, kText, vectorize<oid_vector_types>);
  table.define("pg_get_expr", "A default in `pg_attrdef`, as it was written.")
      .scalar({kText, kOid, kBoolean}, kText, vectorize<expression_text>)
      .with_omissible(1);
  table.define("pg_get_viewdef", "A view's query, as it was written.");
  for (const Type view : {kOid, kText}) {
    table.scalar({view, kBoolean}, kText, vectorize<view_definition>).as_reading_catalog();
    table.with_omissible(1);
  }
  table.scalar({kOid, kInteger}, kText, vectorize<view_definition>).as_reading_catalog();
  table.define("pg_get_userbyid", "The name of a role.")
      .scalar({kOid}, kPgName, vectorize<role_name>)
      .as_reading_catalog();
  table
      .define_names({"pg_get_function_arguments", "pg_get_function_identity_arguments"},
                    "The types of a function's parameters.")
      .scalar({kOid}, kText, vectorize<function_arguments>);
  table.define("pg_get_function_result", "The type of its result.")
      .scalar({kOid}, kText, vectorize<function_result>);
  table.define("obj_description", "What this page says of a function or an operator; else NULL.")
      .scalar({kOid, kPgName}, kText, vectorize<object_description>)
      .with_omissible(1);
  table.define("pg_get_serial_sequence", "NULL, if the table has that column.")
      .scalar({kText, kText}, kText, vectorize<serial_sequence>)
      .as_reading_catalog();
}

void add_sizes(FunctionList& table) {
  const auto add = [&](std::string_view name, std::string_view summary, Kernel kernel) {
    table.define(name, summary).scalar({kRegClass}, kBigInt, kernel).as_reading_catalog();
  };
  add("pg_relation_size", "The bytes of a table's `data.hdx` files.",
      vectorize<relation_size<&Size::data_bytes>>);
  table.scalar({kRegClass, kText}, kBigInt, vectorize<fork_size>).as_reading_catalog();
  add("pg_table_size", "Those and its manifests.",
      vectorize<relation_size<&Size::data_bytes, &Size::manifest_bytes>>);
  add("pg_indexes_size", "The bytes of its `index.hdx` files.",
      vectorize<relation_size<&Size::index_bytes>>);
  add("pg_total_relation_size", "The bytes of all three.",
      vectorize<relation_size<&Size::data_bytes, &Size::manifest_bytes, &Size::index_bytes>>);

  constexpr std::string_view kOfAll = "The same for all the tables that the user may see.";
  for (const Type place : {kPgName, kOid}) {
    table.define("pg_database_size", kOfAll)
        .scalar({place}, kBigInt, vectorize<size_of_all<ObjectKind::kDatabase>>)
        .as_reading_catalog();
    table.define("pg_tablespace_size", kOfAll)
        .scalar({place}, kBigInt, vectorize<size_of_all<ObjectKind::kTablespace>>)
        .as_reading_catalog();
  }
}

}  // namespace

void add_object_functions(FunctionList& table) {
  table.begin_topic("The catalog");
  add_lookups(table);
  add_descriptions(table);
  add_sizes(table);
}

}  // namespace winnow

#include "planner/binder/find_id.h"

#include <algorithm>

#include "core/text.h"
#include "core/text_form.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/coercion.h"
#include "planner/binder/stored_sql.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

/// Nothing if it is NULL, or not known while the statement is only described.
std::optional<std::string> bind_id(const ast::Expression& call, const Scope& scope,
                                   BindContext& context) {
  if (call.arguments.size() != 1) {
    throw Error(sqlstate::kUndefinedFunction, "find_id takes one argument, the ID");
  }
  const ExpressionPointer id =
      settle_type(bind_plain(call.arguments.front(), scope, kFindIdName, context), context);
  if (id->reads_columns || id->is_volatile || id->type.is_array) {
    throw not_supported("find_id of anything but one constant or parameter")
        .with_hint("For a list of IDs, join it with a table on has_token.");
  }
  if (!context.parameter_values) {
    return std::nullopt;
  }
  const Value value = evaluate_constant(*id, context.functions);
  return value.is_null() ? std::nullopt
                         : std::optional(format_value(value, context.functions.time_zone));
}

ExpressionPointer make_equality(const Variable& column, std::string_view id, const TimeZone& zone) {
  return make_call("=", {make_column(column), make_constant(parse_value(id, column.type, zone))});
}

/// An address is found under any mask. The list of those prunes where a column has ranges too, and
/// >>= spares the other partitions so many keys.
ExpressionPointer make_address_test(const Variable& column, std::string_view id,
                                    const TimeZone& zone) {
  const ExpressionPointer address = make_constant(parse_value(id, kInet, zone));
  const ExpressionPointer stored = make_cast(make_column(column), kInet);
  if (id.find('/') != id.npos) {
    return make_call("=", {stored, address});
  }
  Expressions under_masks;
  for (int64_t bits = id.find(':') == id.npos ? 32 : 128; bits >= 0; --bits) {
    const ExpressionPointer length = make_constant(Value::of(kInteger, bits));
    under_masks.push_back(make_call("=", {stored, make_call("set_masklen", {address, length})}));
  }
  return connect(Kind::kAnd,
                 {make_call(">>=", {stored, address}), connect(Kind::kOr, std::move(under_masks))});
}

/// Null if the column is not searched, or cannot hold the ID.
ExpressionPointer make_test(const TableSchema& table, const plan::Scan::Column& column,
                            std::string_view id, const TimeZone& zone) {
  const Type type = column.schema.type;
  // One fraction among a field's integers widens its column, which then has no index.
  const bool may_be_widened = table.drifts && type == kDouble && std::ranges::all_of(id, is_digit);
  if (!column.schema.indexed && !may_be_widened) {
    return nullptr;
  }
  if (has_tokens(type)) {
    return make_call("has_token", {make_column(column.variable), make_constant(Value::text(id))});
  }
  try {
    return type == kInet || type == kCidr ? make_address_test(column.variable, id, zone)
                                          : make_equality(column.variable, id, zone);
  } catch (const Error&) {
    return nullptr;
  }
}

/// Adds an input that has a row for each row and column of the table in which the ID occurs.
void add_table(const std::shared_ptr<const Table>& table, std::string_view id, PlanNode& found,
               BindContext& context) {
  const TableSchema& schema = *table->schema;
  PlanNode node = scan_table(table, schema.columns, context).plan;
  Expressions tests;
  Expressions names_if_found;
  Expressions members;
  ExpressionPointer time = make_null(kTimestampTz);
  for (const auto& column :
       std::span(node.as<plan::Scan>()->columns).first(schema.columns.size())) {
    const ExpressionPointer name = make_constant(Value::text(column.schema.name));
    members.insert(members.end(), {name, make_column(column.variable)});
    if (column.schema.id == schema.time_column) {
      time = make_cast(members.back(), kTimestampTz);
    }
    if (ExpressionPointer test = make_test(schema, column, id, context.functions.time_zone)) {
      names_if_found.push_back(only_if(test, name));
      tests.push_back(std::move(test));
    }
  }
  if (tests.empty()) {
    return;
  }

  add_filter(node, {connect(Kind::kOr, std::move(tests))});
  const ExpressionPointer names = make_call(
      "array_remove",
      {make_expression(Kind::kArray, kText.array(), std::move(names_if_found)), make_null(kText)});
  const Variable name = context.make_variable(kText, "column_name");
  node.wrap(plan::Expand{{{{name}, make_call("unnest", {names})->function, {names}}}});
  found.inputs.push_back(std::move(node));
  found.as<plan::Append>()->sources.push_back(
      {make_constant(Value::text(schema.name)), make_column(name), time,
       make_call("jsonb_build_object", std::move(members))});
}

}  // namespace

Query bind_find_id(const ast::TableFunction& syntax, const Scope& scope, BindContext& context) {
  if (context.new_view || syntax.with_ordinality) {
    throw not_supported(context.new_view ? "find_id in a view" : "find_id WITH ORDINALITY");
  }
  const std::vector<Variable> columns = {
      context.make_variable(kText, "table_name"), context.make_variable(kText, "column_name"),
      context.make_variable(kTimestampTz, "time"), context.make_variable(kJsonb, "row")};
  PlanNode found(plan::Append{columns, {}});
  if (const std::optional<std::string> id = bind_id(syntax.call, scope, context)) {
    for (const auto& [name, table] : context.snapshot.tables) {
      if (!table->schema->view && context.may_read(name)) {
        add_table(table, *id, found, context);
      }
    }
  }
  return {found.inputs.empty() ? PlanNode(plan::Values{columns, {}}) : std::move(found), columns};
}

}  // namespace winnow

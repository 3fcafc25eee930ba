#include "planner/binder/stored_sql.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/limits.h"
#include "parser/parser.h"
#include "planner/binder/binder.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

using Syntax = ast::Expression::Kind;

/// Holds the place of a column that a view never read, and that has since been dropped or retyped.
constexpr ColumnId kNoColumn = std::numeric_limits<ColumnId>::max();

ast::Query parse_query(std::string_view text) {
  return std::get<ast::Query>(std::move(parse_sql(text).front().body));
}

/// Calls `bind` with literals read as `sql` meant them. An error loses its position, which is in
/// a text that the client did not send.
template <typename Bind>
auto within(const StoredSql& sql, BindContext& context, Bind bind) {
  const StoredSql* outer = std::exchange(context.stored_sql, &sql);
  try {
    auto bound = bind();
    context.stored_sql = outer;
    return bound;
  } catch (const Error& error) {
    throw Error(error.state(), "{}", error.message()).with_hint(error.hint());
  }
}

Query open_view(const TableSchema& schema, const ViewDefinition& view, BindContext& context) {
  size_t height = view.height;
  for (const ViewDefinition* outer : context.open_views) {
    if (outer == &view) {
      throw Error(sqlstate::kInvalidObjectDefinition, "infinite recursion detected in view {}",
                  quote_for_message(schema.name));
    }
    height += outer->height;
  }
  if (height > limits::kMaxNestedQueries) {
    throw Error(sqlstate::kStatementTooComplex,
                "views and their queries nest more than {} levels deep", limits::kMaxNestedQueries);
  }

  context.open_views.push_back(&view);
  Query query = within(view.query, context, [&] {
    return bind_query(parse_query(view.query.text), nullptr, context).settle(context);
  });
  context.open_views.pop_back();
  WINNOW_CHECK(query.columns.size() == schema.columns.size());
  give_stored_types(query, context);
  return query;
}

/// A table or view, and its columns as the query that names it knows them.
struct Source {
  std::shared_ptr<const Table> table;
  std::vector<ColumnSchema> columns;
};

Source recall_source(std::string_view name, const ViewDefinition& view, const Snapshot& snapshot) {
  Source source;
  for (const ViewDefinition::Input& input : view.inputs) {
    if (input.table_name != name) {
      continue;
    }
    source.table = source.table ? source.table : snapshot.find(input.table);
    WINNOW_CHECK(source.table != nullptr);
    const TableSchema& now = *source.table->schema;
    const auto position = now.position_of(input.column);
    source.columns.push_back(position && now.columns[*position].type == input.type
                                 ? now.columns[*position]
                                 : ColumnSchema{kNoColumn, {}, input.type});
    source.columns.back().name = input.column_name;
  }
  WINNOW_CHECK(source.table != nullptr);
  return source;
}

/// A view lends its reader no rights: each table that it names is checked, under today's name.
Source find_source(const ast::QualifiedName& name, const BindContext& context) {
  const auto require_readable = [&](std::string_view table_name) {
    if (context.read_check) {
      context.read_check->require_readable(table_name);
    }
  };
  if (!context.open_views.empty()) {
    Source source = recall_source(name.back().text, *context.open_views.back(), context.snapshot);
    require_readable(source.table->schema->name);
    return source;
  }
  // First, so that the answer does not tell whether there is such a table.
  require_readable(name.back().text);
  const std::shared_ptr<const Table> table = resolve_table(name, context);
  return {table, table->schema->columns};
}

void note_input(const TableSchema& table, ViewDefinition& view) {
  if (!view.depends_on(table.id, std::nullopt)) {
    for (const ColumnSchema& column : table.columns) {
      view.inputs.push_back({table.id, table.name, column.id, column.name, column.type});
    }
  }
}

const ast::Expression* find_part(const ast::Expression& syntax,
                                 bool (*test)(const ast::Expression&)) {
  if (test(syntax)) {
    return &syntax;
  }
  for (const ast::Expression& argument : syntax.arguments) {
    if (const ast::Expression* found = find_part(argument, test)) {
      return found;
    }
  }
  return nullptr;
}

}  // namespace

StoredSql store_sql(std::string text, const BindContext& context) {
  return {std::move(text), context.functions.time_zone.name(), context.functions.transaction_start};
}

void give_stored_types(Query& query, BindContext& context) {
  std::vector<plan::Computed> converted;
  for (Variable& column : query.columns) {
    if (const Type type = stored_type(column.type); type != column.type) {
      const ExpressionPointer value = make_cast(make_column(column), type);
      column = context.make_variable(type, column.name);
      converted.push_back({column, value});
    }
  }
  if (!converted.empty()) {
    add_columns(query.root, std::move(converted));
  }
}

Relation bind_relation(const ast::QualifiedName& name, BindContext& context) {
  const Source source = find_source(name, context);
  const TableSchema& schema = *source.table->schema;
  if (context.new_view) {
    note_input(schema, *context.new_view);
  }
  if (!schema.view || context.new_view) {
    return scan_table(source.table, source.columns, context);
  }

  // A view's columns keep their places: CREATE OR REPLACE can only add to them.
  Query query = open_view(schema, *schema.view, context);
  query.columns.resize(source.columns.size());
  for (size_t position = 0; position < query.columns.size(); ++position) {
    query.columns[position].name = source.columns[position].name;
    context.plan.view_columns.emplace_back(query.columns[position].id,
                                           ColumnOrigin{schema.id, schema.columns[position].id});
  }
  return {std::move(query.root), {std::move(query.columns)}};
}

Relation scan_table(std::shared_ptr<const Table> table, std::span<const ColumnSchema> columns,
                    BindContext& context) {
  context.scanned_tables.push_back(table->schema->id);
  plan::Scan scan;
  scan.table = std::move(table);
  scan.columns.reserve(columns.size() + 1);
  const auto add = [&](const ColumnSchema& column) {
    scan.columns.push_back({context.make_variable(column.type, column.name), column});
    return scan.columns.back().variable;
  };
  Columns names;
  names.listed.reserve(columns.size());
  std::ranges::transform(columns, std::back_inserter(names.listed), add);
  if (!scan.table->schema->view) {
    names.hidden.push_back(add({kPartitionIdColumnId, std::string(kPartitionIdColumn), kBigInt}));
  }
  return {PlanNode(std::move(scan)), std::move(names)};
}

ExpressionPointer bind_plain(const ast::Expression& syntax, const Scope& scope,
                             std::string_view clause, BindContext& context) {
  const auto is_subquery = [](const ast::Expression& part) { return part.query != nullptr; };
  if (const ast::Expression* subquery = find_part(syntax, is_subquery)) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot use subquery in {}", clause)
        .at(subquery->offset);
  }
  Hoisted hoisted;
  return ExpressionBinder(context, scope, hoisted, {clause}).bind(syntax);
}

ExpressionPointer assign(const ExpressionPointer& value, const ColumnSchema& column,
                         BindContext& context) {
  ExpressionPointer converted =
      try_convert(value, {column.type, column.modifier}, CastContext::kAssignment, context);
  if (!converted) {
    throw Error(sqlstate::kDatatypeMismatch, "column {} is of type {} but expression is of type {}",
                quote_for_message(column.name), column.type.name(), value->type.name())
        .with_hint("You will need to rewrite or cast the expression.");
  }
  return converted;
}

std::optional<StoredSql> define_default(const ast::WrittenExpression& written,
                                        const ColumnSchema& column, BindContext& context) {
  const auto is_column = [](const ast::Expression& part) { return part.kind == Syntax::kColumn; };
  if (const ast::Expression* reference = find_part(written.syntax, is_column)) {
    throw Error(sqlstate::kFeatureNotSupported, "cannot use column reference in DEFAULT expression")
        .at(reference->offset);
  }
  const ExpressionPointer value = bind_plain(written.syntax, {}, "DEFAULT expressions", context);
  at_offset(written.syntax.offset, [&] { return assign(value, column, context); });
  if (value->type != kUnknown) {
    return store_sql(written.text, context);
  }
  if (value->value.is_null()) {
    return std::nullopt;
  }
  // A quoted literal keeps the type that it was read as, should the column get another.
  return store_sql(fmt::format("{}::{}", written.text, column.type.name()), context);
}

TableDefinition::Column define_column(const ast::ColumnDefinition& syntax, BindContext& context) {
  const auto [type, modifier] = resolve_column_type(syntax.type);
  TableDefinition::Column column{syntax.name.text, type, syntax.not_indexed, syntax.not_null,
                                 modifier};
  if (syntax.default_value) {
    column.default_value =
        define_default(*syntax.default_value, {.name = column.name, .type = type}, context);
  }
  return column;
}

ExpressionPointer bind_default(const ColumnSchema& column, BindContext& context) {
  if (!column.default_value) {
    return make_null(column.type);
  }
  const StoredSql& sql = *column.default_value;
  return within(sql, context, [&] {
    const ast::Query query = parse_query("VALUES (" + sql.text + ")");
    const ast::Expression& syntax = std::get<ast::Values>(query.body).rows.front().front();
    return assign(bind_plain(syntax, {}, "DEFAULT expressions", context), column, context);
  });
}

Expressions bind_defaults(const TableSchema& table, const FunctionContext& functions) {
  const Snapshot no_tables;
  BindContext context{no_tables, functions, nullptr, std::span<const Value>(), {}};
  Expressions defaults;
  defaults.reserve(table.columns.size());
  for (const ColumnSchema& column : table.columns) {
    defaults.push_back(column.default_value ? bind_default(column, context) : nullptr);
  }
  return defaults;
}

}  // namespace winnow

#include "server/catalog/system_catalog.h"

#include "functions/catalog/builtin_types.h"
#include "planner/column_trace.h"
#include "server/catalog/gathering.h"
#include "server/catalog/schemas.h"

namespace winnow {
namespace {

using FindState = std::function<SystemState()>;

/// One statement sees one catalog, however often it asks.
const std::shared_ptr<const CatalogObjects>& open_catalog(const FindState& find_state,
                                                          FunctionContext& functions) {
  if (!functions.catalog) {
    functions.catalog = std::make_shared<CatalogObjects>(gather_catalog(find_state()));
  }
  return functions.catalog;
}

/// All but the means to make its rows.
plan::SystemView outline_view(const CatalogRelation& relation) {
  plan::SystemView view{fmt::format("{}.{}", relation.schema.name, relation.name), {}, nullptr};
  view.columns.reserve(relation.columns.size());
  for (const CatalogRelation::Column& column : relation.columns) {
    view.columns.push_back({0, column.type, column.name});
  }
  return view;
}

plan::SystemView plan_view(const BuiltinRelation& relation, SystemState state) {
  if (relation.description->schema.oid == fixed::kSystem.oid) {
    require_system_view(state.user, relation.view->name);
  }
  plan::SystemView view = outline_view(*relation.description);
  view.produce = [columns = view.columns, list = relation.view->list, state = std::move(state)] {
    RowWriter rows(columns);
    list(state, rows);
    return rows.finish();
  };
  return view;
}

// Clients watch xmin for changes. Every commit is taken to have written every row.
plan::SystemView plan_table(const BuiltinRelation& relation,
                            std::shared_ptr<const CatalogObjects> catalog) {
  const CatalogTable& table = *relation.table;
  plan::SystemView view = outline_view(*relation.description);
  std::vector<Value> hidden;
  if (!relation.description->is_view) {
    view.columns.insert(view.columns.end(), {{0, kOid, "tableoid"}, {0, kXid, "xmin"}});
    hidden = {Value::of(kOid, int64_t{table.oid}),
              Value::of(kXid, int64_t{static_cast<uint32_t>(catalog->commit_number)})};
  }
  view.hidden_columns = hidden.size();
  view.produce = [&table, hidden = std::move(hidden), catalog = std::move(catalog)] {
    CatalogRows rows(table);
    if (table.list) {
      table.list(*catalog, rows);
    }
    Batch batch = rows.finish();
    for (const Value& value : hidden) {
      batch.columns.push_back(Vector::constant(value, batch.row_count));
    }
    return batch;
  };
  return view;
}

}  // namespace

void attach_system_catalog(std::function<SystemState()> find_state, FunctionContext& functions,
                           BindContext& context) {
  context.open_catalog = [find_state, &functions] { open_catalog(find_state, functions); };
  context.find_system_view = [find_state = std::move(find_state), &functions](
                                 std::string_view schema,
                                 std::string_view name) -> std::optional<plan::SystemView> {
    const BuiltinRelation* relation = find_builtin_relation(schema, name);
    if (!relation) {
      return std::nullopt;
    }
    return relation->view ? plan_view(*relation, find_state())
                          : plan_table(*relation, open_catalog(find_state, functions));
  };
}

std::vector<ResultColumn> describe_result(Plan& plan) {
  const ColumnTrace trace(plan);
  std::vector<ResultColumn> columns;
  columns.reserve(plan.main.columns.size());
  for (const Variable& output : plan.main.columns) {
    const auto& [modifier, origin] = trace.of(output.id);
    ResultColumn& column = columns.emplace_back(
        ResultColumn{output.name, output.type, pack_modifier(output.type, modifier)});
    if (origin && origin->column != kPartitionIdColumnId && fits(origin->column, kSmallInt)) {
      column.table = table_oid(origin->table);
      column.number = static_cast<int16_t>(origin->column);
    }
  }
  return columns;
}

}  // namespace winnow

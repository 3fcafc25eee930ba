// UNION, INTERSECT and EXCEPT, and the items of WITH, which may be recursive unions.

#include <algorithm>

#include "planner/binder/coercion.h"
#include "planner/binder/query_binder.h"

namespace winnow {
namespace {

using SetKind = ast::SetOperation::Kind;
using JoinKind = plan::Join::Kind;

std::string_view name_of(SetKind kind) {
  return kind == SetKind::kUnion ? "UNION" : kind == SetKind::kIntersect ? "INTERSECT" : "EXCEPT";
}

/// The operands' rows one after another, in their common types.
PlanNode append_all(std::vector<OpenQuery> operands, SetKind kind, BindContext& context) {
  const size_t width = operands.front().columns.size();
  for (const OpenQuery& operand : operands) {
    if (operand.columns.size() != width) {
      throw Error(sqlstate::kSyntaxError, "each {} query must have the same number of columns",
                  name_of(kind));
    }
  }

  plan::Append append{{}, std::vector<Expressions>(operands.size())};
  for (size_t position = 0; position < width; ++position) {
    Expressions column(operands.size());
    std::ranges::transform(operands, column.begin(),
                           [&](const OpenQuery& operand) { return operand.column(position); });
    const Type type = unify(column, name_of(kind), context);
    append.columns.push_back(context.make_variable(type, operands.front().columns[position].name));
    for (size_t operand = 0; operand < operands.size(); ++operand) {
      append.sources[operand].push_back(column[operand]);
    }
  }
  PlanNode node(std::move(append));
  for (OpenQuery& operand : operands) {
    node.inputs.push_back(std::move(operand.root));
  }
  return node;
}

void remove_duplicates(Query& query, BindContext& context) {
  if (query.columns.empty()) {
    query.root.wrap(plan::Limit{make_null(kBigInt), make_constant(Value::bigint(1))});
  } else {
    query.root.wrap(plan::Aggregate{pass_through(query.columns), {}});
  }
  context.plan.check_height(query.root);
}

/// INTERSECT and EXCEPT are joins in which NULL equals NULL. With ALL, the nth copy of a row on one
/// side matches the nth on the other.
Query match_rows(PlanNode both, const ast::SetOperation& operation, BindContext& context) {
  const plan::Append& append = *both.as<plan::Append>();
  std::vector<Query> sides;
  std::vector<Expressions> keys;
  for (size_t side = 0; side < 2; ++side) {
    Query& query = sides.emplace_back(Query{std::move(both.inputs[side]), {}});
    plan::Project project;
    for (size_t position = 0; position < append.columns.size(); ++position) {
      const Variable& column = append.columns[position];
      query.columns.push_back(context.make_variable(column.type, column.name));
      project.columns.push_back({query.columns.back(), append.sources[side][position]});
    }
    query.root.wrap(std::move(project));
    keys.push_back(columns_of(query.columns));
    if (operation.all) {
      keys.back().push_back(add_row_number(query.root, keys.back(), {}, context.plan));
    }
  }

  plan::Join join{operation.kind == SetKind::kIntersect ? JoinKind::kSemi : JoinKind::kAnti};
  for (size_t key = 0; key < keys[0].size(); ++key) {
    join.conditions.push_back(make_call("is not distinct from", {keys[0][key], keys[1][key]}));
  }
  sides[0].root.join_with(std::move(sides[1].root), std::move(join));
  return std::move(sides[0]);
}

Query combine(std::vector<OpenQuery> operands, const ast::SetOperation& operation,
              BindContext& context) {
  PlanNode all = append_all(std::move(operands), operation.kind, context);
  std::vector<Variable> columns = all.outputs();
  Query query = operation.kind == SetKind::kUnion ? Query{std::move(all), std::move(columns)}
                                                  : match_rows(std::move(all), operation, context);
  if (!operation.all) {
    remove_duplicates(query, context);
  }
  return query;
}

std::vector<OpenQuery> bind_each(std::span<const ast::Query> operands, const Scope* outer,
                                 BindContext& context) {
  std::vector<OpenQuery> bound;
  bound.reserve(operands.size());
  for (const ast::Query& operand : operands) {
    bound.push_back(bind_query(operand, outer, context));
  }
  return bound;
}

Error bad_recursion(const CommonTable& table, std::string_view problem) {
  return Error(sqlstate::kInvalidRecursion, "recursive reference to query {} must not appear {}",
               quote_for_message(table.syntax->name.text), problem);
}

/// How often the tree reads the work table. Throws where one round's rows alone would mislead.
size_t count_references(const PlanNode& node, const CommonTable& table) {
  const auto* work = node.as<plan::WorkTable>();
  size_t count = work && work->recursion == table.work_table->recursion ? 1 : 0;
  for (const PlanNode& input : node.inputs) {
    const size_t below = count_references(input, table);
    const auto* join = node.as<plan::Join>();
    const auto* grouping = node.as<plan::Aggregate>();
    if (below > 0 && grouping && !grouping->calls.empty()) {
      throw bad_recursion(table, "beside an aggregate");
    }
    if (below > 0 && join && join->kind != JoinKind::kInner && join->kind != JoinKind::kSemi &&
        (join->kind == JoinKind::kFull || &input == &node.inputs.back())) {
      throw bad_recursion(table, "within a subquery, an outer join or EXCEPT");
    }
    count += below;
  }
  return count;
}

Query make_recursion(Query start, OpenQuery step, const ast::SetOperation& operation, uint32_t id,
                     BindContext& context) {
  const std::vector<Variable> declared = start.columns;
  std::vector<OpenQuery> both;
  both.push_back({std::move(start)});
  both.push_back(std::move(step));
  PlanNode node = append_all(std::move(both), SetKind::kUnion, context);

  const std::vector<Variable> columns = node.outputs();
  for (size_t position = 0; position < columns.size(); ++position) {
    if (columns[position].type != declared[position].type) {
      throw Error(sqlstate::kDatatypeMismatch,
                  "recursive query column {} has type {} in non-recursive term but type {} overall",
                  position + 1, declared[position].type.name(), columns[position].type.name())
          .with_hint("Cast the output of the non-recursive term to the correct type.");
    }
  }
  plan::Recursion recursion{*node.as<plan::Append>(), id, !operation.all};
  node.operation = std::move(recursion);
  return {std::move(node), columns};
}

/// Nothing if the last operand does not read the table, which is then a plain union.
std::optional<Query> try_bind_recursion(CommonTable& table, const Scope& around,
                                        BindContext& context) {
  const ast::Query& syntax = *table.syntax->query;
  const auto* operation = std::get_if<ast::SetOperation>(&syntax.body);
  if (!operation || operation->kind != SetKind::kUnion || !syntax.with.empty()) {
    return std::nullopt;
  }
  const std::span<const ast::Query> operands = operation->operands;
  std::vector<OpenQuery> first = bind_each(operands.first(operands.size() - 1), &around, context);
  Query start = first.size() == 1 ? std::move(first.front()).settle(context)
                                  : combine(std::move(first), *operation, context);

  const uint32_t id = context.make_variable(kUnknown, "").id;
  table.work_table = {id, start.columns};
  OpenQuery step = bind_query(operands.back(), &around, context);
  const size_t references = count_references(step.root, table);
  table.work_table.reset();
  if (references == 0) {
    return std::nullopt;
  }
  if (references > 1) {
    throw bad_recursion(table, "more than once");
  }
  if (!syntax.is_bare()) {
    throw not_supported("ORDER BY, OFFSET or LIMIT in a recursive query");
  }
  return make_recursion(std::move(start), std::move(step), *operation, id, context);
}

}  // namespace

Query bind_set_operation(const ast::SetOperation& operation, const Scope* outer,
                         BindContext& context) {
  return combine(bind_each(operation.operands, outer, context), operation, context);
}

void bind_common_table(CommonTable& table, bool is_recursive, const Scope& scope,
                       BindContext& context) {
  table.is_begun = true;
  std::optional<Query> query =
      is_recursive ? try_bind_recursion(table, scope, context) : std::nullopt;
  if (!query) {
    query = bind_query(*table.syntax->query, &scope, context).settle(context);
  }
  rename_columns(query->columns, table.syntax->columns, table.syntax->name.text);

  const bool is_volatile = has_volatile_expression(query->root);
  if (free_variables(query->root).empty()) {
    table.subplan =
        context.plan.add_subplan(*std::move(query), table.syntax->materialized || is_volatile);
  } else if (is_volatile) {
    throw not_supported("a WITH query that is volatile and reads an outer query");
  } else {
    table.correlated = std::move(query);
  }
}

Query use_common_table(const CommonTable& table, BindContext& context) {
  context.functions.check_interruption();
  if (table.correlated) {
    return copy_query(*table.correlated, context.plan);
  }
  if (table.subplan) {
    PlanNode scan = context.plan.scan_subplan(*table.subplan);
    std::vector<Variable> columns = scan.outputs();
    return {std::move(scan), std::move(columns)};
  }
  if (!table.is_begun) {
    throw not_supported("a reference to a later item of WITH").with_hint("Put that item first.");
  }
  if (!table.work_table) {
    throw table.syntax->query->with.empty()
        ? bad_recursion(table, "anywhere but in the last operand of a UNION")
        : not_supported("WITH at the start of a recursive query");
  }

  plan::WorkTable work = *table.work_table;
  for (Variable& column : work.columns) {
    column = context.make_variable(column.type, column.name);
  }
  rename_columns(work.columns, table.syntax->columns, table.syntax->name.text);
  return {PlanNode(work), work.columns};
}

}  // namespace winnow

// Subqueries in expressions. One that has the same value for all rows becomes a subplan, which runs
// when that value is first wanted. Any other becomes a join.

#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/query_binder.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;
using JoinKind = plan::Join::Kind;

/// A guard saves needless work and errors, and is not worth having at any size.
constexpr size_t kMostGuardParts = 1000;

ExpressionPointer coalesce(const ExpressionPointer& value, Value otherwise) {
  return make_expression(Kind::kCoalesce, value->type,
                         {value, make_constant(std::move(otherwise))});
}

bool leaves_a_row(const plan::Limit& limit) {
  const Expression& count =
      limit.count->calls(kCastName) ? *limit.count->arguments[0] : *limit.count;
  return limit.offset->kind == Kind::kConstant && limit.offset->value.is_null() &&
         count.kind == Kind::kConstant && count.type.is_integer() &&
         (count.value.is_null() || count.value.as<int64_t>() > 0);
}

/// Takes off the top of the plan what cannot change whether it has a row.
void keep_only_existence(PlanNode& root) {
  while (true) {
    const auto* limit = root.as<plan::Limit>();
    const auto* grouping = root.as<plan::Aggregate>();
    if (!root.as<plan::Project>() && !root.as<plan::Sort>() && !(limit && leaves_a_row(*limit)) &&
        !(grouping && !grouping->keys.empty())) {
      return;
    }
    root = std::move(root.inputs.front());
  }
}

}  // namespace

ExpressionPointer ExpressionBinder::bind_subquery(const ast::Expression& syntax) {
  Query query = bind_inner_query(syntax);
  if (syntax.kind == Syntax::kExists) {
    keep_only_existence(query.root);
    if (!free_variables(query.root).empty()) {
      return add_join({JoinKind::kMark}, std::move(query), syntax).front();
    }
    query.columns = {context_.make_variable(kBoolean, "exists")};
    query.root.wrap(plan::Limit{make_null(kBigInt), make_constant(Value::bigint(1))});
    query.root.wrap(plan::Project{{{query.columns.front(), make_constant(Value::boolean(true))}}});
    return coalesce(value_of(std::move(query), syntax), Value::boolean(false));
  }

  if (query.columns.size() != 1) {
    throw Error(sqlstate::kSyntaxError, "subquery must return only one column");
  }
  if (syntax.kind == Syntax::kSubquery) {
    return value_of(std::move(query), syntax);
  }

  const Type element = query.columns.front().type;
  if (element.is_array) {
    throw not_supported("an array of more than one dimension");
  }
  Expressions arguments = columns_of(query.columns);
  const Signature gather = resolve("array_agg", arguments);
  query.columns = {context_.make_variable(gather.result, "array")};
  query.root.wrap(plan::Aggregate{{}, {{query.columns.front(), gather.function, arguments}}});
  return coalesce(value_of(std::move(query), syntax), Value::array(element, {}));
}

ExpressionPointer ExpressionBinder::bind_quantified_subquery(const ast::Expression& syntax) {
  Expressions operands = bind_fields(syntax.arguments.front());
  const ast::Expression& subquery = syntax.arguments.back();
  Query query = bind_inner_query(subquery);
  if (operands.size() != query.columns.size()) {
    throw Error(sqlstate::kSyntaxError, "subquery has too {} columns",
                operands.size() < query.columns.size() ? "many" : "few");
  }
  if (const ExpressionPointer reached = guard()) {
    for (ExpressionPointer& operand : operands) {
      operand = operand->arguments.empty() ? operand : only_if(reached, operand);
    }
  }
  // A join may compute its test's operands many times.
  for (ExpressionPointer& operand : operands) {
    if (operand->is_volatile) {
      const Variable value = context_.make_variable(operand->type, "operand");
      hoisted_.add_step(PlanNode(plan::Project{{{value, operand}}}), {value}, std::nullopt);
      operand = make_column(value);
    }
  }

  // ALL is true where there is no row for which the opposite holds.
  const bool is_all = syntax.kind == Syntax::kAll;
  const bool is_not_in = is_all && syntax.text == "<>";
  plan::Join join{JoinKind::kMark};
  join.test = compare_rows(is_not_in ? "=" : syntax.text, operands, columns_of(query.columns));
  if (join.test->type != kBoolean) {
    throw Error(sqlstate::kDatatypeMismatch, "the operator of ANY or ALL must yield boolean");
  }
  join.test = is_all && !is_not_in ? call("not", {join.test}) : join.test;
  const ExpressionPointer mark = add_join(std::move(join), std::move(query), subquery).front();
  return is_all ? call("not", {mark}) : mark;
}

Query ExpressionBinder::bind_inner_query(const ast::Expression& syntax) {
  const Scope between{.outer = &scope_, .host = this};
  return bind_query(*syntax.query, &between, context_).settle(context_);
}

ExpressionPointer ExpressionBinder::value_of(Query query, const ast::Expression& syntax) {
  if (!free_variables(query.root).empty()) {
    return add_join({JoinKind::kSingle}, std::move(query), syntax).front();
  }
  const Type type = query.columns.front().type;
  // Like subqueries must be like expressions, or GROUP BY could not repeat one.
  const auto spelling = has_volatile_expression(query.root) ? std::nullopt : shared_as(syntax.text);
  const auto add = [&] { return make_subquery(context_.plan.add_subplan(std::move(query)), type); };
  return spelling ? hoisted_.share_subplan(*spelling, add) : add();
}

Expressions ExpressionBinder::add_join(plan::Join join, Query query,
                                       const ast::Expression& syntax) {
  join.is_lateral = true;
  join.guard = guard();
  if (join.kind == JoinKind::kMark) {
    join.mark = context_.make_variable(kBoolean, join.test ? "any" : "exists");
    query.columns = {join.mark};
  }
  const auto spelling = has_volatile_expression(query.root) ? std::nullopt : shared_as(syntax.text);
  PlanNode step(std::move(join));
  step.inputs.push_back(std::move(query.root));
  return columns_of(hoisted_.add_step(std::move(step), std::move(query.columns), spelling));
}

ExpressionPointer ExpressionBinder::guard() const {
  Expressions tests;
  size_t parts = 0;
  for (const auto& [test, operand, outcome] : branches_) {
    parts += operand->node_count;
    // A later test may rely on this one, so none is taken after one that is left out.
    if (operand->is_volatile || parts > kMostGuardParts) {
      break;
    }
    const ExpressionPointer passes = make_call(test, {operand});
    tests.push_back(outcome ? passes : make_call("not", {passes}));
  }
  return tests.empty() ? nullptr : connect(Kind::kAnd, std::move(tests));
}

}  // namespace winnow

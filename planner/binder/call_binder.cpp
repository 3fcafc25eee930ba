// Calls of functions: scalar, aggregate and set-returning.

#include <algorithm>
#include <utility>

#include "functions/catalog/catalog_objects.h"
#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/names.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;

const std::string& function_name_of(const ast::Expression& call) {
  const std::string& name = call.name.back().text;
  const FixedObject& schema =
      name.starts_with("_pg_") ? fixed::kInformationSchema : fixed::kPgCatalog;
  if (call.name.size() > 2 || (call.name.size() == 2 && call.name[0].text != schema.name)) {
    throw Error(sqlstate::kUndefinedFunction, "function {} does not exist",
                spell_qualified(call.name));
  }
  return name;
}

template <typename Test>
bool any_signature(std::string_view name, Test test) {
  return std::ranges::any_of(find_functions(name), test);
}

/// Makes DISTINCT give its values in order, as it does in PostgreSQL, which sorts to find them.
void complete_distinct_order(plan::AggregateCall& call) {
  for (plan::SortKey& key : call.order_by) {
    const auto argument = std::ranges::find_if(call.arguments, [&](const ExpressionPointer& each) {
      return same_expression(*each, *key.expression) ||
             (each->calls(kCastName) && same_expression(*each->arguments[0], *key.expression));
    });
    if (argument == call.arguments.end()) {
      throw Error(
          sqlstate::kInvalidColumnReference,
          "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
    }
    key.expression = *argument;
  }
  for (const ExpressionPointer& argument : call.arguments) {
    call.order_by.push_back({argument});
  }
}

}  // namespace

bool returns_set(const ast::Expression& call) {
  return any_signature(call.name.back().text, &Function::returns_set);
}

ExpressionPointer ExpressionBinder::bind_call(const ast::Expression& syntax) {
  const std::string& name = function_name_of(syntax);
  if (syntax.clauses && syntax.clauses->over) {
    return bind_window_call(syntax);
  }
  if (any_signature(name, &Function::is_aggregate)) {
    return bind_aggregate(syntax);
  }
  if (any_signature(name, &Function::is_window)) {
    throw syntax.clauses && syntax.clauses->within_group
        ? not_supported(name + " with WITHIN GROUP")
        : Error(sqlstate::kWrongObjectType, "window function {} requires an OVER clause", name);
  }
  if (syntax.clauses) {
    resolve_function(name, types_of(bind_all(syntax.arguments)));
    throw Error(sqlstate::kWrongObjectType, "{} is not an aggregate function", name);
  }

  if (returns_set(syntax)) {
    return bind_set_call(syntax);
  }
  if (name == "coalesce" && !syntax.arguments.empty()) {
    return bind_coalesce(syntax);
  }
  if (name == "nullif" && syntax.arguments.size() == 2) {
    return bind_nullif(syntax);
  }
  return call(name, bind_all(syntax.arguments), syntax.arguments);
}

ExpressionPointer ExpressionBinder::bind_coalesce(const ast::Expression& syntax) {
  const size_t depth = branches_.size();
  const bool allowed_sets = std::exchange(clause_.allows_sets, false);
  Expressions arguments;
  for (const ast::Expression& argument : syntax.arguments) {
    arguments.push_back(bind(argument));
    if (arguments.back()->type != kUnknown) {
      branches_.push_back({"is null", arguments.back(), true});
    }
  }
  branches_.resize(depth);
  clause_.allows_sets = allowed_sets;

  const Type type = unify(arguments, "COALESCE", context_);
  return make_expression(Kind::kCoalesce, type, std::move(arguments));
}

ExpressionPointer ExpressionBinder::bind_nullif(const ast::Expression& syntax) {
  const Expressions arguments = hold(bind_all(syntax.arguments));
  const ExpressionPointer equal = call("=", arguments, syntax.arguments);
  // PostgreSQL compares two kinds of integer, of float, of time or of name without casting either.
  const Type first = arguments[0]->type;
  const Type compared = equal->arguments[0]->type;
  const bool keeps_type = first.is_time() || first == kDate || first == kPgName ||
                          first.is_float() || (first.is_integer() && compared.is_integer());
  const ExpressionPointer value = repeat(keeps_type ? arguments[0] : equal->arguments[0]);
  return make_expression(Kind::kCase, value->type, {equal, make_null(value->type), value});
}

plan::Expand::Call ExpressionBinder::make_set_call(std::string_view name,
                                                   std::span<const ast::Expression> syntax) {
  plan::Expand::Call set{{}, nullptr, bind_all(syntax)};
  const Signature signature = resolve(name, set.arguments, syntax);
  set.function = signature.function;
  for (const Function::Column& column : set.function->columns) {
    const Type type = set.columns.empty() ? signature.result : column.type;
    set.columns.push_back(context_.make_variable(type, std::string(column.name)));
  }
  if (set.columns.empty()) {
    set.columns.push_back(context_.make_variable(signature.result, std::string(name)));
  }
  return set;
}

ExpressionPointer ExpressionBinder::bind_set_call(const ast::Expression& syntax) {
  const std::vector<Variable> columns = bind_set_columns(syntax);
  if (columns.size() == 1) {
    return make_column(columns.front());
  }
  // pgJDBC hands such rows from one query to another, so they alone can be values.
  const std::string& name = syntax.name.back().text;
  if (name == "_pg_expandarray" && columns.front().type == kSmallInt) {
    return call("()", columns_of(columns));
  }
  throw not_supported("a row as a value").with_hint(fmt::format("Move {} to FROM.", name));
}

ExpressionPointer ExpressionBinder::bind_field(const ast::Expression& syntax) {
  const ast::Expression& row = syntax.arguments.front();
  if (row.kind == Syntax::kCall && !row.clauses && returns_set(row)) {
    const std::vector<Variable> columns = bind_set_columns(row);
    const auto field = std::ranges::find(columns, syntax.text, &Variable::name);
    if (columns.size() > 1 && field != columns.end()) {
      return make_column(*field);
    }
  } else if (const ExpressionPointer value = bind(row); value->type != kRecord) {
    throw Error(sqlstate::kWrongObjectType,
                "column notation .{} applied to type {}, which is not a composite type",
                syntax.text, value->type.name());
  } else if (const std::string name = '.' + syntax.text; !find_functions(name).empty()) {
    return call(name, {value});
  }
  throw Error(sqlstate::kUndefinedColumn, "could not identify column {} in record data type",
              quote_for_message(syntax.text));
}

std::vector<Variable> ExpressionBinder::bind_set_columns(const ast::Expression& syntax) {
  const std::string& name = function_name_of(syntax);
  if (!clause_.allows_sets) {
    throw Error(sqlstate::kFeatureNotSupported, "set-returning functions are not allowed in {}",
                branches_.empty() ? clause_.name : "a condition, CASE or COALESCE")
        .with_hint("Move the call to FROM.");
  }
  const plan::Expand::Call set = make_set_call(name, syntax.arguments);
  return hoisted_.add_step(PlanNode(plan::Expand{{set}}), set.columns, shared_as(name));
}

std::vector<plan::Expand::Call> ExpressionBinder::bind_table_function(
    const ast::Expression& syntax) {
  return at_offset(syntax.offset, [&] {
    const std::string& name = function_name_of(syntax);
    if (name != "unnest" || syntax.arguments.size() < 2) {
      return std::vector{make_set_call(name, syntax.arguments)};
    }
    std::vector<plan::Expand::Call> calls;
    calls.reserve(syntax.arguments.size());
    for (const ast::Expression& array : syntax.arguments) {
      calls.push_back(make_set_call(name, {&array, 1}));
    }
    return calls;
  });
}

ExpressionPointer ExpressionBinder::bind_aggregate(const ast::Expression& syntax) {
  context_.functions.check_interruption();
  const std::string& name = syntax.name.back().text;
  const bool within_group = syntax.clauses && syntax.clauses->within_group;
  if (within_group != any_signature(name, &Function::is_ordered_set)) {
    throw Error(sqlstate::kWrongObjectType, "WITHIN GROUP is {} for the aggregate {}",
                within_group ? "not allowed" : "required", name);
  }

  ExpressionBinder inner(
      context_, scope_, hoisted_,
      {.name = "the arguments of an aggregate", .sharing = Clause::Sharing::kAggregated});
  ExpressionPointer filter;
  if (syntax.clauses && syntax.clauses->filter) {
    filter = inner.bind_condition(*syntax.clauses->filter, "FILTER");
    inner.branches_.push_back({"is true", filter, true});
  }
  plan::AggregateCall aggregate =
      within_group ? inner.bind_ordered_set_call(syntax) : inner.bind_aggregate_call(syntax);
  aggregate.filter = filter;

  ExpressionBinder& owner = owner_of(aggregate, inner);
  if (!owner.clause_.allows_aggregates) {
    throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in {}",
                owner.clause_.name);
  }
  return make_column(owner.hoisted_.add_aggregate(std::move(aggregate)));
}

plan::AggregateCall ExpressionBinder::bind_aggregate_call(const ast::Expression& syntax) {
  const std::string& name = syntax.name.back().text;
  const ast::CallClauses& clauses = syntax.clauses ? *syntax.clauses : ast::CallClauses();
  plan::AggregateCall aggregate;
  aggregate.distinct = clauses.distinct;

  // A row is never NULL, so it is counted as a constant, with its fields beside that for DISTINCT.
  const bool counts_rows =
      name == "count" && syntax.arguments.size() == 1 && syntax.arguments[0].kind == Syntax::kRow;
  aggregate.arguments =
      counts_rows ? Expressions{make_constant(Value::boolean(true))} : bind_all(syntax.arguments);
  const Signature signature = resolve(name, aggregate.arguments, syntax.arguments);
  if (counts_rows) {
    for (const ExpressionPointer& field : bind_fields(syntax.arguments.front())) {
      aggregate.arguments.push_back(settle_type(field, context_));
    }
  } else if (syntax.arguments.empty() && !clauses.star) {
    throw Error(sqlstate::kWrongObjectType,
                "{}(*) must be used to call a parameterless aggregate function", name);
  }
  aggregate.function = signature.function;
  aggregate.variable = context_.make_variable(signature.result, name);

  aggregate.order_by = bind_sort_keys(clauses.order_by);
  if (aggregate.distinct && (aggregate.function->is_order_sensitive || !clauses.order_by.empty())) {
    complete_distinct_order(aggregate);
  }
  return aggregate;
}

plan::AggregateCall ExpressionBinder::bind_ordered_set_call(const ast::Expression& syntax) {
  const std::string& name = syntax.name.back().text;
  plan::AggregateCall aggregate;
  aggregate.arguments = bind_all(syntax.arguments);
  for (const ast::SortKey& key : syntax.clauses->order_by) {
    aggregate.arguments.push_back(bind(key.expression));
    aggregate.descending = key.descending;
  }
  const Signature signature = resolve(name, aggregate.arguments);
  if (syntax.clauses->order_by.size() > 1) {
    throw Error(sqlstate::kUndefinedFunction, "the aggregate {} orders by one value", name);
  }
  aggregate.function = signature.function;
  aggregate.variable = context_.make_variable(signature.result, name);
  return aggregate;
}

std::vector<plan::SortKey> ExpressionBinder::bind_sort_keys(std::span<const ast::SortKey> keys) {
  std::vector<plan::SortKey> bound;
  bound.reserve(keys.size());
  for (const ast::SortKey& key : keys) {
    bound.push_back({settle_type(bind(key.expression), context_), key.descending, key.nulls_first});
  }
  return bound;
}

// An aggregate belongs to the innermost query of which it names a column.
ExpressionBinder& ExpressionBinder::owner_of(const plan::AggregateCall& call,
                                             const ExpressionBinder& inner) {
  if (!scope_.outer) {
    return *this;
  }
  const VariableSet& read = inner.named_;
  bool needs_step = false;
  PlanNode(plan::Aggregate{{}, {call}}).for_each_expression([&](const ExpressionPointer& each) {
    needs_step = needs_step || hoisted_.needs_step(*each);
  });

  ExpressionBinder* owner = this;
  for (const Scope* scope = &scope_; scope; scope = scope->outer) {
    owner = scope->host ? scope->host : owner;
    if (std::ranges::none_of(read, [&](uint32_t each) { return scope->names.defines(each); })) {
      continue;
    }
    if (&owner->scope_ != scope) {
      throw Error(sqlstate::kGroupingError,
                  "aggregate functions are not allowed in FROM clause of their own query level");
    }
    if (owner != this && needs_step) {
      throw not_supported("a subquery in an aggregate of an outer query");
    }
    return *owner;
  }
  return *this;
}

}  // namespace winnow

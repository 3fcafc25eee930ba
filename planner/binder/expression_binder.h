#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "functions/function_table.h"
#include "parser/query_ast.h"
#include "planner/binder/bind_context.h"
#include "planner/binder/hoisted.h"
#include "planner/binder/scope.h"

namespace winnow {

/// The place of an expression in a statement, and what may stand there.
struct Clause {
  /// Like subqueries and calls in clauses of one kind are one, so that GROUP BY may repeat the
  /// select list, and an aggregate's ORDER BY its argument.
  enum class Sharing : uint8_t { kNone, kResults, kAggregated };

  std::string_view name;  ///< For messages.
  bool allows_aggregates = false;
  bool allows_windows = false;
  bool allows_sets = false;
  Sharing sharing = Sharing::kNone;
  std::span<const ast::NamedWindow> windows = {};
};

/// Resolves the names, functions and types in the expressions of one clause.
class ExpressionBinder {
 public:
  ExpressionBinder(BindContext& context, const Scope& scope, Hoisted& hoisted, Clause clause)
      : context_(context), scope_(scope), hoisted_(hoisted), clause_(clause) {}

  /// The result's type is unknown if it is a quoted literal, a NULL or an untyped parameter.
  ExpressionPointer bind(const ast::Expression& syntax);
  /// `construct` is what wants the boolean, for messages.
  ExpressionPointer bind_condition(const ast::Expression& syntax, std::string_view construct);
  /// A bigint that reads no column, such as that of LIMIT.
  ExpressionPointer bind_count(const ast::Expression& syntax);
  /// For a call in FROM of a function that returns a set.
  std::vector<plan::Expand::Call> bind_table_function(const ast::Expression& syntax);
  /// What is bound from now on will be computed only where `condition` is true or, if the outcome
  /// is false, only where it is not.
  void assume(ExpressionPointer condition, bool outcome) {
    branches_.push_back({"is true", std::move(condition), outcome});
  }

 private:
  using Syntax = ast::Expression::Kind;

  // expression_binder.cpp
  ExpressionPointer bind_whole(const ast::Expression& syntax);
  ExpressionPointer dispatch(const ast::Expression& syntax);
  Expressions bind_all(std::span<const ast::Expression> list);
  ExpressionPointer bind_column(const ast::Expression& syntax);
  ExpressionPointer bind_parameter(const ast::Expression& syntax);
  ExpressionPointer bind_operator(const ast::Expression& syntax);
  ExpressionPointer bind_connective(const ast::Expression& syntax);
  ExpressionPointer bind_cast(const ast::Expression& syntax);
  ExpressionPointer bind_array(const ast::Expression& syntax);
  ExpressionPointer bind_case(const ast::Expression& syntax);

  // comparison_binder.cpp
  /// The fields of a row, or the one value of anything else.
  Expressions bind_fields(const ast::Expression& syntax);
  ExpressionPointer bind_row_operator(const ast::Expression& syntax);
  ExpressionPointer bind_between(const ast::Expression& syntax);
  ExpressionPointer bind_in(const ast::Expression& syntax);
  ExpressionPointer bind_quantified(const ast::Expression& syntax);
  ExpressionPointer compare_rows(std::string_view name, const Expressions& left,
                                 const Expressions& right);

  // call_binder.cpp
  ExpressionPointer bind_call(const ast::Expression& syntax);
  ExpressionPointer bind_coalesce(const ast::Expression& syntax);
  ExpressionPointer bind_nullif(const ast::Expression& syntax);
  ExpressionPointer bind_set_call(const ast::Expression& syntax);
  /// The columns of a set-returning function that is called outside FROM.
  std::vector<Variable> bind_set_columns(const ast::Expression& syntax);
  ExpressionPointer bind_field(const ast::Expression& syntax);
  ExpressionPointer bind_aggregate(const ast::Expression& syntax);
  plan::AggregateCall bind_aggregate_call(const ast::Expression& syntax);
  plan::AggregateCall bind_ordered_set_call(const ast::Expression& syntax);
  std::vector<plan::SortKey> bind_sort_keys(std::span<const ast::SortKey> keys);
  /// The binder of the query that an aggregate belongs to. `inner` has bound its parts.
  ExpressionBinder& owner_of(const plan::AggregateCall& call, const ExpressionBinder& inner);
  plan::Expand::Call make_set_call(std::string_view name, std::span<const ast::Expression> syntax);

  // window_binder.cpp
  ExpressionPointer bind_window_call(const ast::Expression& syntax);
  plan::Frame::Bound bind_frame_bound(const ast::FrameBound& syntax, plan::Frame::Unit unit,
                                      std::span<const plan::SortKey> order_by);
  Value bind_distance(const ast::Expression& syntax, Type type);

  // subquery_binder.cpp
  ExpressionPointer bind_subquery(const ast::Expression& syntax);
  ExpressionPointer bind_quantified_subquery(const ast::Expression& syntax);
  Query bind_inner_query(const ast::Expression& syntax);
  /// The one value of the query's one column, or NULL.
  ExpressionPointer value_of(Query query, const ast::Expression& syntax);
  /// Joins each row with the query. Returns the mark, or else the query's columns.
  Expressions add_join(plan::Join join, Query query, const ast::Expression& syntax);
  /// True where the part that is being bound is reached. Null if that is everywhere.
  ExpressionPointer guard() const;

  /// What Hoisted knows a step by, if this clause shares its steps.
  std::optional<std::string> shared_as(std::string_view spelling) const;
  /// Operands that will be repeated. A volatile one is computed once, around the expression that is
  /// being bound, and what is returned stands for its value.
  Expressions hold(Expressions operands);
  ExpressionPointer hold(const ExpressionPointer& operand);
  /// Another use of an operand that was written once.
  ExpressionPointer repeat(const ExpressionPointer& operand);
  ExpressionPointer cast(const ExpressionPointer& operand, Type type);
  /// Picks the signature, and coerces the arguments to it. `syntax` places errors in literals.
  Signature resolve(std::string_view name, Expressions& arguments,
                    std::span<const ast::Expression> syntax = {});
  ExpressionPointer call(std::string_view name, Expressions arguments,
                         std::span<const ast::Expression> syntax = {});

  /// A test that CASE, COALESCE, AND or OR has made on the way to the part that is being bound.
  struct Branch {
    std::string_view test;  ///< Such as "is true".
    ExpressionPointer operand;
    bool outcome;
  };

  BindContext& context_;
  const Scope& scope_;
  Hoisted& hoisted_;
  Clause clause_;
  std::vector<Branch> branches_;
  /// The columns that have been named, in subqueries too, even where the plan has no use for them.
  VariableSet named_;
  std::vector<std::pair<ExpressionPointer, ExpressionPointer>>
      held_;  ///< Each kHeld, and its value.
};

/// Whether `call` names a function that returns a set.
bool returns_set(const ast::Expression& call);

}  // namespace winnow

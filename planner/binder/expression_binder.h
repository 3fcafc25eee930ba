#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "functions/function_table.h"
#include "parser/ast.h"
#include "planner/binder/bind_context.h"
#include "planner/binder/names.h"

namespace winnow {

/// Resolves the names, functions and types in the expressions of one clause.
class ExpressionBinder {
 public:
  /// `clause` is for messages. Aggregates are allowed only if there is a list to add them to; in
  /// the result, each is the column that it will become.
  ExpressionBinder(BindContext& context, const Scope& scope, std::string_view clause,
                   std::vector<plan::AggregateCall>* aggregates = nullptr)
      : context_(context), scope_(scope), clause_(clause), aggregates_(aggregates) {}

  /// The result's type is unknown if it is a quoted literal, a NULL or an untyped parameter.
  ExpressionPointer bind(const ast::Expression& syntax);
  /// `construct` is what wants the boolean, for messages.
  ExpressionPointer bind_condition(const ast::Expression& syntax, std::string_view construct);

 private:
  ExpressionPointer dispatch(const ast::Expression& syntax);
  Expressions bind_all(std::span<const ast::Expression> list);
  ExpressionPointer bind_column(const ast::Expression& syntax);
  ExpressionPointer bind_parameter(const ast::Expression& syntax);
  ExpressionPointer bind_operator(const ast::Expression& syntax);
  ExpressionPointer bind_connective(const ast::Expression& syntax);
  ExpressionPointer bind_between(const ast::Expression& syntax);
  ExpressionPointer bind_in(const ast::Expression& syntax);
  ExpressionPointer bind_quantified(const ast::Expression& syntax);
  ExpressionPointer bind_cast(const ast::Expression& syntax);
  ExpressionPointer bind_array(const ast::Expression& syntax);
  ExpressionPointer bind_case(const ast::Expression& syntax);
  ExpressionPointer bind_call(const ast::Expression& syntax);
  ExpressionPointer bind_aggregate(const ast::Expression& syntax);

  /// Another use of an operand that was written once.
  ExpressionPointer repeat(const ExpressionPointer& operand);
  ExpressionPointer cast(const ExpressionPointer& operand, Type type);
  /// Picks the signature, and coerces the arguments to it. `syntax` places errors in literals.
  Signature resolve(std::string_view name, Expressions& arguments,
                    std::span<const ast::Expression> syntax = {});
  ExpressionPointer call(std::string_view name, Expressions arguments,
                         std::span<const ast::Expression> syntax = {});

  BindContext& context_;
  const Scope& scope_;
  std::string_view clause_;
  std::vector<plan::AggregateCall>* aggregates_;
};

/// Calls `function`, and points any error that has no position yet at `offset`.
template <typename Function>
auto at_offset(size_t offset, Function function) {
  try {
    return function();
  } catch (Error& error) {
    throw std::move(error).at(offset);
  }
}

}  // namespace winnow

#include "parser/antlr/expression_builder.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/types/number.h"
#include "parser/literals.h"

namespace winnow {
namespace {

using ast::Expression;
using Kind = Expression::Kind;

size_t offset_of(const antlr4::ParserRuleContext& tree) {
  return tree.start->getStartIndex();
}

Expression make(Kind kind, size_t offset, std::string text, std::vector<Expression> arguments) {
  Expression expression;
  expression.kind = kind;
  expression.offset = offset;
  expression.text = std::move(text);
  expression.arguments = std::move(arguments);
  for (const Expression& argument : expression.arguments) {
    expression.height = std::max(expression.height, argument.height + 1);
  }
  if (expression.height > limits::kMaxExpressionDepth) {
    throw_too_deep(offset);
  }
  return expression;
}

/// Unlike a braced list, it moves them.
template <typename... Expressions>
std::vector<Expression> list_of(Expressions... expressions) {
  std::vector<Expression> list;
  (list.push_back(std::move(expressions)), ...);
  return list;
}

Expression negate_if(bool negated, Expression operand) {
  const size_t offset = operand.offset;
  return negated ? make(Kind::kNot, offset, "", list_of(std::move(operand))) : std::move(operand);
}

Expression cast_to(ast::TypeName type, Expression operand) {
  const size_t offset = operand.offset;
  Expression cast = make(Kind::kCast, offset, "", list_of(std::move(operand)));
  cast.type = std::move(type);
  return cast;
}

std::string zone_suffix(Grammar::ZoneClauseContext* clause) {
  if (!clause) {
    return "";
  }
  return clause->WITH() ? " with time zone" : " without time zone";
}

}  // namespace

void throw_too_deep(size_t offset) {
  throw Error(sqlstate::kStatementTooComplex, "the expression is nested more than {} levels deep",
              limits::kMaxExpressionDepth)
      .at(offset);
}

template <typename Context>
Expression ExpressionBuilder::build_chain(Kind kind, const std::vector<Context*>& operands) {
  if (operands.size() == 1) {
    return build(*operands.front());
  }
  std::vector<Expression> arguments;
  arguments.reserve(operands.size());
  for (Context* operand : operands) {
    arguments.push_back(build(*operand));
  }
  return make(kind, offset_of(*operands.front()), "", std::move(arguments));
}

Expression ExpressionBuilder::build(Grammar::ExpressionContext& tree) {
  return build_chain(Kind::kOr, tree.conjunction());
}

Expression ExpressionBuilder::build(Grammar::ConjunctionContext& tree) {
  return build_chain(Kind::kAnd, tree.negation());
}

std::vector<Expression> ExpressionBuilder::build(Grammar::ExpressionsContext& tree) {
  if (tree.start->getType() == Grammar::LITERALS) {
    return std::move(source_.literal_lists.at(offset_of(tree)));
  }
  std::vector<Expression> list;
  for (Grammar::ExpressionContext* expression : tree.expression()) {
    list.push_back(build(*expression));
  }
  return list;
}

Expression ExpressionBuilder::build_single(Grammar::ExpressionsContext& tree) {
  std::vector<Expression> list = build(tree);
  if (list.size() > 1) {
    throw not_supported("a row constructor").at(offset_of(tree));
  }
  return std::move(list.front());
}

Expression ExpressionBuilder::build(Grammar::NegationContext& tree) {
  if (Grammar::NegationContext* operand = tree.negation()) {
    return negate_if(true, build(*operand));
  }
  Expression tested = build(*tree.comparison());
  for (Grammar::IsTestContext* test : tree.isTest()) {
    tested = build(*test, std::move(tested));
  }
  return tested;
}

Expression ExpressionBuilder::build(Grammar::IsTestContext& tree, Expression operand) {
  std::vector<Expression> arguments = list_of(std::move(operand));
  bool negated = tree.NOT() != nullptr || tree.NOTNULL() != nullptr;
  std::string test = "is null";
  if (tree.DISTINCT()) {
    arguments.push_back(build(*tree.comparison()));
    test = "is not distinct from";
    negated = !negated;
  } else if (tree.TRUE() || tree.FALSE() || tree.UNKNOWN()) {
    test = "is " + to_lower(text_of(*tree.stop));
  }
  return negate_if(negated, make(Kind::kOperator, offset_of(tree), test, std::move(arguments)));
}

Expression ExpressionBuilder::build(Grammar::ComparisonContext& tree) {
  Expression left = build(*tree.predicate(0));
  if (!tree.op) {
    return left;
  }
  std::string op(text_of(*tree.op) == "!=" ? "<>" : text_of(*tree.op));
  if (Grammar::QuantifiedContext* quantified = tree.quantified()) {
    return build(*quantified, *tree.op, std::move(op), std::move(left));
  }
  return make(Kind::kOperator, tree.op->getStartIndex(), std::move(op),
              list_of(std::move(left), build(*tree.predicate(1))));
}

Expression ExpressionBuilder::build(Grammar::QuantifiedContext& tree, const antlr4::Token& token,
                                    std::string op, Expression operand) {
  return make(tree.ALL() ? Kind::kAll : Kind::kAny, token.getStartIndex(), std::move(op),
              list_of(std::move(operand), build_single(*tree.expressions())));
}

Expression ExpressionBuilder::build(Grammar::PredicateContext& tree) {
  Expression operand = build(*tree.value(0));
  if (tree.children.size() == 1) {
    return operand;
  }
  const bool negated = tree.NOT() != nullptr;
  if (tree.BETWEEN()) {
    auto arguments = list_of(std::move(operand), build(*tree.value(1)), build(*tree.value(2)));
    return negate_if(negated, make(Kind::kBetween, tree.BETWEEN()->getSymbol()->getStartIndex(), "",
                                   std::move(arguments)));
  }
  if (tree.IN()) {
    std::vector<Expression> arguments = build(*tree.expressions());
    arguments.insert(arguments.begin(), std::move(operand));
    return negate_if(negated, make(Kind::kIn, tree.IN()->getSymbol()->getStartIndex(), "",
                                   std::move(arguments)));
  }

  std::string op(text_of(*tree.op));
  if (!tree.OPERATOR()) {
    op = fmt::format("{}~~{}", negated ? "!" : "", tree.ILIKE() ? "*" : "");
  }
  if (Grammar::QuantifiedContext* quantified = tree.quantified()) {
    return build(*quantified, *tree.op, std::move(op), std::move(operand));
  }
  return make(Kind::kOperator, tree.op->getStartIndex(), std::move(op),
              list_of(std::move(operand), build(*tree.value(1))));
}

Expression ExpressionBuilder::build(Grammar::ValueContext& tree) {
  // The parser builds a chain such as 1 + 1 + ... in a loop, to any depth. So does this.
  std::vector<Grammar::ValueContext*> operations;
  Grammar::ValueContext* leftmost = &tree;
  for (; leftmost->op; leftmost = leftmost->value(0)) {
    operations.push_back(leftmost);
  }
  Expression value = build(*leftmost->unary());
  for (; !operations.empty(); operations.pop_back()) {
    Grammar::ValueContext& operation = *operations.back();
    value =
        make(Kind::kOperator, operation.op->getStartIndex(), std::string(text_of(*operation.op)),
             list_of(std::move(value), build(*operation.value(1))));
  }
  return value;
}

Expression ExpressionBuilder::build(Grammar::UnaryContext& tree) {
  if (!tree.op) {
    Expression value = build(*tree.primary());
    for (Grammar::TypeNameContext* type : tree.typeName()) {
      value = cast_to(build(*type), std::move(value));
    }
    return value;
  }

  Expression operand = build(*tree.unary());
  std::string op(text_of(*tree.op));
  // The sign is part of the literal, or the least bigint could not be written.
  if (op == "-" && operand.kind == Kind::kNumber) {
    const std::string& digits = operand.text;
    return make(Kind::kNumber, offset_of(tree),
                digits.starts_with('-') ? digits.substr(1) : '-' + digits, {});
  }
  return make(Kind::kOperator, offset_of(tree), std::move(op), list_of(std::move(operand)));
}

Expression ExpressionBuilder::build(Grammar::PrimaryContext& tree) {
  if (tree.token) {
    return build(*tree.token);
  }
  if (auto* name = tree.qualifiedName()) {
    Expression column = make(Kind::kColumn, offset_of(tree), "", {});
    column.name = build(*name);
    return column;
  }
  if (auto* call = tree.call()) {
    return build(*call);
  }
  if (auto* cast = tree.cast()) {
    return cast_to(build(*cast->typeName()), build(*cast->expression()));
  }
  if (auto* literal = tree.typedLiteral()) {
    return cast_to(build(*literal->baseType()), build(*literal->stop));
  }
  if (auto* array = tree.array()) {
    return make(Kind::kArray, offset_of(tree), "",
                array->expressions() ? build(*array->expressions()) : list_of());
  }
  return tree.caseExpression() ? build(*tree.caseExpression()) : build_single(*tree.expressions());
}

Expression ExpressionBuilder::build(Grammar::CaseExpressionContext& tree) {
  std::vector<Expression> arguments = tree.operand ? list_of(build(*tree.operand)) : list_of();
  for (Grammar::CaseArmContext* arm : tree.caseArm()) {
    arguments.push_back(build(*arm->expression(0)));
    arguments.push_back(build(*arm->expression(1)));
  }
  arguments.push_back(tree.otherwise ? build(*tree.otherwise) : Expression());
  return make(tree.operand ? Kind::kSimpleCase : Kind::kCase, offset_of(tree), "",
              std::move(arguments));
}

Expression ExpressionBuilder::build(Grammar::CallContext& tree) {
  std::vector<Expression> arguments = tree.expressions() ? build(*tree.expressions()) : list_of();
  if (tree.FILTER()) {
    arguments.push_back(build(*tree.expression()));
  }
  Expression call = make(Kind::kCall, offset_of(tree), "", std::move(arguments));
  call.name = tree.SIDE() ? ast::QualifiedName{name_of(tree)} : build(*tree.qualifiedName());
  call.distinct = tree.DISTINCT() != nullptr;
  call.star = tree.star != nullptr;
  call.filtered = tree.FILTER() != nullptr;
  return call;
}

Expression ExpressionBuilder::build(const antlr4::Token& token) const {
  const size_t offset = token.getStartIndex();
  const std::string_view text = text_of(token);
  switch (token.getType()) {
    case Grammar::NUMBER:
      return make(Kind::kNumber, offset, std::string(text), {});
    case Grammar::STRING:
      return make(Kind::kString, offset, decode_string(text), {});
    case Grammar::PARAMETER:
      return make(Kind::kParameter, offset, std::string(text.substr(1)), {});
    case Grammar::NULL_:
      return make(Kind::kNull, offset, "", {});
    case Grammar::DEFAULT:
      return make(Kind::kDefault, offset, "", {});
    case Grammar::NILADIC_FUNCTION: {
      Expression call = make(Kind::kCall, offset, "", {});
      call.name = {decode_name(text, offset)};
      return call;
    }
    default:
      return make(Kind::kBoolean, offset, to_lower(text), {});
  }
}

ast::QualifiedName ExpressionBuilder::build(Grammar::QualifiedNameContext& tree) const {
  ast::QualifiedName name = {name_of(*tree.identifier())};
  for (const Grammar::LabelContext* label : tree.label()) {
    name.push_back(name_of(*label));
  }
  return name;
}

ast::TypeName ExpressionBuilder::build(Grammar::BaseTypeContext& tree) const {
  ast::TypeName type{.text = name_of(tree).text, .offset = offset_of(tree)};
  type.text +=
      tree.identifier() ? zone_suffix(tree.zoneClause()) : ' ' + to_lower(text_of(*tree.stop));
  return type;
}

ast::TypeName ExpressionBuilder::build(Grammar::TypeNameContext& tree) {
  ast::TypeName type = build(*tree.baseType());
  type.text += zone_suffix(tree.zoneClause());
  for (const Expression& modifier : tree.expressions() ? build(*tree.expressions()) : list_of()) {
    const auto number =
        modifier.kind == Kind::kNumber ? try_parse_integer(modifier.text) : std::nullopt;
    if (!number || !fits(*number, kInteger)) {
      throw Error(sqlstate::kSyntaxError, "type modifiers must be integers").at(modifier.offset);
    }
    type.modifiers.push_back(static_cast<int32_t>(*number));
  }
  type.is_array = !tree.brackets.empty();
  return type;
}

ast::Name ExpressionBuilder::name_of(const antlr4::ParserRuleContext& tree) const {
  return decode_name(text_of(*tree.start), offset_of(tree));
}

}  // namespace winnow

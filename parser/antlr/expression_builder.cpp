#include "parser/antlr/expression_builder.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/numeric/number.h"
#include "core/text.h"
#include "parser/antlr/keyword_calls.h"
#include "parser/antlr/nodes.h"
#include "parser/antlr/query_builder.h"
#include "parser/literals.h"

namespace winnow {
namespace {

using ast::Expression;
using namespace nodes;

/// What a list in brackets stands for where one value is wanted.
Expression single_or_row(size_t offset, std::vector<Expression> list) {
  return list.size() == 1 ? std::move(list.front()) : make(Kind::kRow, offset, "", std::move(list));
}

/// From an operator's token, which may be such as OPERATOR(pg_catalog.~).
std::string operator_name(std::string_view token) {
  if (token.ends_with(')')) {
    token.remove_suffix(1);
    token = trim(token.substr(token.find_last_of("(.") + 1));
  }
  return std::string(token == "!=" ? "<>" : token);
}

std::string zone_suffix(Grammar::ZoneClauseContext* clause) {
  if (!clause) {
    return "";
  }
  return clause->WITH() ? " with time zone" : " without time zone";
}

}  // namespace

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
  return measured(build_chain(Kind::kOr, tree.conjunction()));
}

Expression ExpressionBuilder::build(Grammar::ConjunctionContext& tree) {
  return build_chain(Kind::kAnd, tree.negation());
}

std::optional<Expression> ExpressionBuilder::build_optional(Grammar::ExpressionContext* tree) {
  return tree ? std::optional(build(*tree)) : std::nullopt;
}

std::vector<Expression> ExpressionBuilder::build_list(Grammar::ExpressionsContext* tree) {
  if (!tree) {
    return {};
  }
  if (tree->start->getType() == Grammar::LITERALS) {
    return std::move(source_.literal_lists.at(offset_of(*tree)));
  }
  std::vector<Expression> list;
  for (Grammar::ExpressionContext* expression : tree->expression()) {
    list.push_back(build(*expression));
  }
  return list;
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
  // Of a row, this is not the negation of IS NULL.
  if (negated && arguments.front().kind == Kind::kRow && (tree.NULL_() || tree.NOTNULL())) {
    return make(Kind::kOperator, offset_of(tree), "is not null", std::move(arguments));
  }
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
  std::string op = operator_name(text_of(*tree.op));
  if (Grammar::QuantifiedContext* quantified = tree.quantified()) {
    return build(*quantified, *tree.op, std::move(op), std::move(left));
  }
  return make(Kind::kOperator, tree.op->getStartIndex(), std::move(op),
              list_of(std::move(left), build(*tree.predicate(1))));
}

Expression ExpressionBuilder::build(Grammar::QuantifiedContext& tree, const antlr4::Token& token,
                                    std::string op, Expression operand) {
  return make(tree.ALL() ? Kind::kAll : Kind::kAny, token.getStartIndex(), std::move(op),
              list_of(std::move(operand), single_or_row(offset_of(tree), build(*tree.brackets()))));
}

Expression ExpressionBuilder::build(Grammar::PredicateContext& tree) {
  Expression operand = build(*tree.value(0));
  if (tree.op) {
    return build_match(tree, std::move(operand));
  }
  const bool negated = tree.NOT() != nullptr;
  if (tree.BETWEEN()) {
    auto arguments = list_of(std::move(operand), build(*tree.value(1)), build(*tree.value(2)));
    return negate_if(negated, make(Kind::kBetween, tree.BETWEEN()->getSymbol()->getStartIndex(),
                                   tree.SYMMETRIC() ? "symmetric" : "", std::move(arguments)));
  }
  if (!tree.IN()) {
    return operand;
  }
  std::vector<Expression> arguments = build(*tree.brackets());
  const bool is_subquery = arguments.size() == 1 && arguments.front().kind == Kind::kSubquery;
  arguments.insert(arguments.begin(), std::move(operand));
  return negate_if(
      negated, make(is_subquery ? Kind::kAny : Kind::kIn, tree.IN()->getSymbol()->getStartIndex(),
                    "=", std::move(arguments)));
}

Expression ExpressionBuilder::build_match(Grammar::PredicateContext& tree, Expression operand) {
  std::string op = operator_name(text_of(*tree.op));
  if (!tree.OPERATOR()) {
    op = fmt::format("{}{}{}", tree.NOT() ? "!" : "", tree.SIMILAR() ? "~" : "~~",
                     tree.ILIKE() ? "*" : "");
  }
  if (Grammar::QuantifiedContext* quantified = tree.quantified()) {
    if (tree.SIMILAR()) {
      throw_syntax_error(*quantified->start);
    }
    return build(*quantified, *tree.op, std::move(op), std::move(operand));
  }

  const size_t offset = tree.op->getStartIndex();
  std::vector<Expression> pattern = list_of(build(*tree.value(1)));
  if (tree.ESCAPE()) {
    pattern.push_back(build(*tree.value(2)));
  }
  if (tree.ESCAPE() || tree.SIMILAR()) {
    pattern = list_of(make_call(tree.SIMILAR() ? "similar_to_escape" : "like_escape", offset,
                                std::move(pattern)));
  }
  return make(Kind::kOperator, offset, std::move(op),
              list_of(std::move(operand), std::move(pattern.front())));
}

Expression ExpressionBuilder::build(Grammar::ValueContext& tree) {
  const std::vector<Grammar::SumContext*> operands = tree.sum();
  Expression value = build(*operands.front());
  for (size_t index = 1; index < operands.size(); ++index) {
    const antlr4::Token& op = *tree.OPERATOR(index - 1)->getSymbol();
    value = make(Kind::kOperator, op.getStartIndex(), operator_name(text_of(op)),
                 list_of(std::move(value), build(*operands[index])));
  }
  return value;
}

Expression ExpressionBuilder::build(Grammar::SumContext& tree) {
  // The parser builds a chain such as 1 + 1 + ... in a loop, to any depth. So does this.
  std::vector<Grammar::SumContext*> operations;
  Grammar::SumContext* leftmost = &tree;
  for (; leftmost->op; leftmost = leftmost->sum(0)) {
    operations.push_back(leftmost);
  }
  Expression value = build(*leftmost->unary());
  for (; !operations.empty(); operations.pop_back()) {
    Grammar::SumContext& operation = *operations.back();
    const size_t offset = operation.op->getStartIndex();
    Expression right = build(*operation.sum(1));
    value = operation.AT()
                ? make_call("timezone", offset, list_of(std::move(right), std::move(value)))
                : make(Kind::kOperator, offset, std::string(text_of(*operation.op)),
                       list_of(std::move(value), std::move(right)));
  }
  return value;
}

Expression ExpressionBuilder::build(Grammar::UnaryContext& tree) {
  if (!tree.op) {
    Expression value = build(*tree.primary());
    for (Grammar::SubscriptContext* subscript : tree.subscript()) {
      value = build(*subscript, std::move(value));
    }
    for (Grammar::TypeNameContext* type : tree.typeName()) {
      value = cast_to(build(*type), std::move(value));
    }
    if (tree.COLLATE()) {
      const ast::Name collation = build(*tree.qualifiedName()).back();
      if (collation.text != "C" && collation.text != "POSIX" && collation.text != "default") {
        throw not_supported("a collation other than C").at(collation.offset);
      }
    }
    return measured(std::move(value));
  }

  Expression operand = tree.sum() ? build(*tree.sum()) : build(*tree.unary());
  std::string op = operator_name(text_of(*tree.op));
  // The sign is part of the literal, or the least bigint could not be written.
  if (op == "-" && operand.kind == Kind::kNumber) {
    const std::string& digits = operand.text;
    return make(Kind::kNumber, offset_of(tree),
                digits.starts_with('-') ? digits.substr(1) : '-' + digits);
  }
  return make(Kind::kOperator, offset_of(tree), std::move(op), list_of(std::move(operand)));
}

Expression ExpressionBuilder::build(Grammar::SubscriptContext& tree, Expression operand) {
  const size_t offset = offset_of(tree);
  const auto bound = [&](Grammar::ExpressionsContext* written, int32_t otherwise) {
    return written ? single_or_row(offset, build_list(written))
                   : make(Kind::kNumber, offset, std::to_string(otherwise));
  };
  std::vector<Expression> arguments = list_of(std::move(operand), bound(tree.low, INT32_MIN));
  if (tree.colon) {
    arguments.push_back(bound(tree.high, INT32_MAX));
  }
  return make(Kind::kOperator, offset, tree.colon ? "[:]" : "[]", std::move(arguments));
}

Expression ExpressionBuilder::build(Grammar::PrimaryContext& tree) {
  const size_t offset = offset_of(tree);
  const auto subquery = [&](Kind kind, Grammar::AnyQueryContext& query) {
    return build_subquery(kind, tree, [&] { return QueryBuilder(*this).build(query); });
  };
  if (tree.token) {
    return build(*tree.token);
  }
  if (auto* name = tree.qualifiedName()) {
    Expression column = make(Kind::kColumn, offset);
    column.name = build(*name);
    return column;
  }
  if (auto* call = tree.call()) {
    return build(*call);
  }
  if (auto* brackets = tree.brackets()) {
    Expression value = single_or_row(offset, build(*brackets));
    return tree.field
               ? make(Kind::kField, offset, name_of(*tree.field).text, list_of(std::move(value)))
               : std::move(value);
  }
  if (auto* cast = tree.cast()) {
    return cast_to(build(*cast->typeName()), build(*cast->expression()));
  }
  if (auto* array = tree.array()) {
    return array->anyQuery() ? subquery(Kind::kArraySubquery, *array->anyQuery())
                             : make(Kind::kArray, offset, "", build_list(array->expressions()));
  }
  if (auto* exists = tree.exists()) {
    return subquery(Kind::kExists, *exists->anyQuery());
  }
  if (auto* position = tree.position()) {
    return make_call("position", offset,
                     list_of(build(*position->value(1)), build(*position->value(0))));
  }
  return tree.typedLiteral() ? build(*tree.typedLiteral()) : build(*tree.caseExpression());
}

std::vector<Expression> ExpressionBuilder::build(Grammar::BracketsContext& tree) {
  if (Grammar::QueryContext* query = tree.query()) {
    return list_of(
        build_subquery(Kind::kSubquery, tree, [&] { return QueryBuilder(*this).build(*query); }));
  }
  std::vector<Expression> list = build_list(tree.expressions());
  Grammar::QueryTailContext& tail = *tree.queryTail();
  if (tail.children.empty()) {
    return list;
  }
  if (list.size() > 1 || list.front().kind != Kind::kSubquery) {
    throw_syntax_error(*tail.start);
  }
  return list_of(build_subquery(Kind::kSubquery, tree, [&] {
    tallest_ = list.front().height;
    return QueryBuilder(*this).extend(std::move(*list.front().query), tail);
  }));
}

Expression ExpressionBuilder::build_subquery(Kind kind, const antlr4::ParserRuleContext& tree,
                                             const std::function<ast::Query()>& build_query) {
  const size_t offset = offset_of(tree);
  Expression subquery = make(
      kind, offset, std::string(source_.sql.substr(offset, tree.stop->getStartIndex() - offset)));
  const auto build = [&] { subquery.query = std::make_shared<ast::Query>(build_query()); };
  rise_above(measure(offset, 0, build), subquery);
  return subquery;
}

Expression ExpressionBuilder::build(Grammar::TypedLiteralContext& tree) {
  ast::TypeName type = build(*tree.baseType());
  Expression literal = build(*tree.STRING()->getSymbol());
  if (tree.TIME_UNIT()) {
    if (type.text != "interval") {
      throw_syntax_error(*tree.stop);
    }
    if (!try_parse_integer(literal.text)) {
      throw not_supported("a unit after an interval that is not a whole number").at(type.offset);
    }
    literal.text.append(" ").append(text_of(*tree.stop));
  }
  return cast_to(std::move(type), std::move(literal));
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
  ast::QualifiedName name = build(*tree.functionName());
  const bool may_be_syntax = name.size() == 1 && !name.front().quoted;
  std::vector<Expression> arguments = build_list(tree.expressions());
  if (may_be_syntax && name.front().text == "row") {
    return make(Kind::kRow, offset_of(tree), "", std::move(arguments));
  }

  if (tree.pattern) {
    if (name.back().text != "substring") {
      throw_syntax_error(*tree.SIMILAR()->getSymbol());
    }
    arguments.push_back(build(*tree.pattern));
    arguments.push_back(build(*tree.escape));
  }
  for (Grammar::NamedArgumentContext* named : tree.namedArgument()) {
    place_named_argument(name.back(), name_of(*named), build(*named->expression()), arguments);
  }

  Expression call;
  if (tree.TRIM_SIDE() || tree.keywordArgument(0) ||
      (may_be_syntax && name.front().text == "trim")) {
    std::vector<ArgumentGroup> groups;
    groups.push_back({tree.TRIM_SIDE() ? to_lower(text_of(*tree.TRIM_SIDE()->getSymbol())) : "",
                      std::move(arguments)});
    for (Grammar::KeywordArgumentContext* group : tree.keywordArgument()) {
      groups.push_back({name_of(*group).text, build_list(group->expressions())});
    }
    call = read_keyword_call(name.back(), std::move(groups));
  } else {
    call = make(Kind::kCall, offset_of(tree), "", std::move(arguments));
    call.name = std::move(name);
  }

  if (tree.star || tree.DISTINCT() || tree.orderBy() || tree.withinGroup() || tree.FILTER() ||
      tree.OVER()) {
    const auto build = [&] {
      call.clauses = std::make_shared<ast::CallClauses>(build_clauses(tree));
    };
    rise_above(measure(call.offset, 1, build), call);
  }
  return call;
}

ast::CallClauses ExpressionBuilder::build_clauses(Grammar::CallContext& tree) {
  Grammar::WithinGroupContext* within_group = tree.withinGroup();
  if (within_group && (tree.orderBy() || tree.DISTINCT())) {
    throw_syntax_error(*within_group->start);
  }
  if (!tree.expressions() && (tree.orderBy() || tree.DISTINCT())) {
    throw_syntax_error(tree.DISTINCT() ? *tree.stop : *tree.orderBy()->start);
  }
  QueryBuilder queries(*this);
  ast::CallClauses clauses;
  clauses.star = tree.star != nullptr;
  clauses.distinct = tree.DISTINCT() != nullptr;
  clauses.within_group = within_group != nullptr;
  clauses.order_by = queries.build_order(within_group ? within_group->orderBy() : tree.orderBy());
  clauses.filter = build_optional(tree.expression());
  if (tree.window()) {
    clauses.over = queries.build(*tree.window());
  } else if (tree.OVER()) {
    clauses.over.emplace().base = name_of(*tree.identifier());
    clauses.over->is_bare_name = true;
  }
  return clauses;
}

Expression ExpressionBuilder::build(const antlr4::Token& token) const {
  const size_t offset = token.getStartIndex();
  const std::string_view text = text_of(token);
  switch (token.getType()) {
    case Grammar::NUMBER:
      return make(Kind::kNumber, offset, std::string(text));
    case Grammar::STRING:
      return make(Kind::kString, offset, decode_string(text));
    case Grammar::PARAMETER:
      return make(Kind::kParameter, offset, std::string(text.substr(1)));
    case Grammar::NULL_:
      return make(Kind::kNull, offset);
    case Grammar::DEFAULT:
      return make(Kind::kDefault, offset);
    case Grammar::NILADIC_FUNCTION:
      return make_call(to_lower(text), offset, {});
    default:
      return make(Kind::kBoolean, offset, to_lower(text));
  }
}

ast::QualifiedName ExpressionBuilder::build(Grammar::QualifiedNameContext& tree) const {
  ast::QualifiedName name = {name_of(*tree.identifier())};
  for (const Grammar::LabelContext* label : tree.label()) {
    name.push_back(name_of(*label));
  }
  return name;
}

ast::QualifiedName ExpressionBuilder::build(Grammar::FunctionNameContext& tree) const {
  ast::QualifiedName name = {name_of(tree)};
  for (const Grammar::LabelContext* label : tree.label()) {
    name.push_back(name_of(*label));
  }
  return name;
}

std::vector<ast::Name> ExpressionBuilder::build_names(Grammar::NamesContext* tree) const {
  std::vector<ast::Name> names;
  if (tree) {
    std::ranges::transform(tree->identifier(), std::back_inserter(names),
                           [this](const auto* name) { return name_of(*name); });
  }
  return names;
}

ast::TypeName ExpressionBuilder::build(Grammar::BaseTypeContext& tree) const {
  ast::TypeName type{.text = name_of(tree).text, .offset = offset_of(tree)};
  type.text +=
      tree.identifier() ? zone_suffix(tree.zoneClause()) : ' ' + to_lower(text_of(*tree.stop));
  return type;
}

ast::TypeName ExpressionBuilder::build(Grammar::TypeNameContext& tree) {
  ast::TypeName type = tree.schema ? ast::TypeName{.text = name_of(*tree.label()).text,
                                                   .schema = name_of(*tree.schema).text,
                                                   .offset = offset_of(tree)}
                                   : build(*tree.baseType());
  // Only as a keyword does char mean character.
  if (type.text == "char" && (tree.schema || name_of(tree).quoted)) {
    type.text = "\"char\"";
  }
  type.text += zone_suffix(tree.zoneClause());
  for (const Expression& modifier : build_list(tree.expressions())) {
    const auto number =
        modifier.kind == Kind::kNumber ? try_parse_integer(modifier.text) : std::nullopt;
    if (!number || !fits(*number, kInteger)) {
      throw Error(sqlstate::kSyntaxError, "type modifiers must be integers").at(modifier.offset);
    }
    type.modifiers.push_back(static_cast<int32_t>(*number));
  }
  type.is_array = !tree.dimensions.empty();
  return type;
}

ast::Name ExpressionBuilder::name_of(const antlr4::ParserRuleContext& tree) const {
  return decode_name(text_of(*tree.start), offset_of(tree));
}

void ExpressionBuilder::throw_syntax_error(const antlr4::Token& token) const {
  throw Error(sqlstate::kSyntaxError, "syntax error at or near {}",
              quote_for_message(text_of(token)))
      .at(token.getStartIndex());
}

Expression ExpressionBuilder::measured(Expression expression) {
  tallest_ = std::max(tallest_, expression.height);
  return expression;
}

uint32_t ExpressionBuilder::measure(size_t offset, uint32_t own_height,
                                    const std::function<void()>& build) {
  const uint32_t tallest_beside = std::exchange(tallest_, 0);
  build();
  grow(offset, own_height);
  return std::exchange(tallest_, std::max(tallest_, tallest_beside));
}

void ExpressionBuilder::grow(size_t offset, uint32_t height) {
  tallest_ += height;
  // The statement's own query does not count.
  if (tallest_ > limits::kMaxExpressionDepth + kQueryHeight) {
    throw_too_deep(offset);
  }
}

}  // namespace winnow

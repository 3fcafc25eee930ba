#include "parser/antlr/cursor_builder.h"

#include "core/error.h"
#include "core/numeric/number.h"

namespace winnow {
namespace {

/// Negative for a direction that leads back, or counts from the end.
int64_t count_of(Grammar::DirectionContext& tree, const ExpressionBuilder& parts) {
  int64_t count = tree.ALL() ? ast::Fetch::kAll : 1;
  if (tree.NUMBER()) {
    const std::string_view digits = parts.text_of(*tree.stop);
    const std::optional<int64_t> number = try_parse_integer(digits);
    if (!number) {
      throw Error(sqlstate::kSyntaxError, "syntax error at or near {}", quote_for_message(digits))
          .at(tree.stop->getStartIndex());
    }
    count = tree.minus ? -*number : *number;
  }
  return tree.PRIOR() || tree.LAST() || tree.BACKWARD() ? -count : count;
}

}  // namespace

ast::DeclareCursor build_declare(Grammar::DeclareContext& tree, ExpressionBuilder& parts,
                                 QueryBuilder& queries) {
  if (tree.SCROLL().size() > tree.NO().size()) {
    throw not_supported("a cursor that can SCROLL").at(offset_of(tree));
  }
  return {
      .name = parts.name_of(*tree.identifier()).text,
      .query = std::make_shared<ast::Statement>(ast::Statement{queries.build(*tree.anyQuery())}),
      .is_binary = !tree.BINARY().empty(),
      .is_held = tree.WITH() != nullptr,
      .is_no_scroll = !tree.NO().empty()};
}

ast::Fetch build_fetch(Grammar::FetchContext& tree, const ExpressionBuilder& parts) {
  ast::Fetch fetch{.cursor = parts.name_of(*tree.identifier()).text,
                   .is_move = tree.MOVE() != nullptr};
  if (Grammar::DirectionContext* direction = tree.direction()) {
    fetch.count = count_of(*direction, parts);
    if (direction->ABSOLUTE() || direction->FIRST() || direction->LAST()) {
      fetch.kind = ast::Fetch::Kind::kAbsolute;
    } else if (direction->RELATIVE()) {
      fetch.kind = ast::Fetch::Kind::kRelative;
    }
  }
  return fetch;
}

}  // namespace winnow

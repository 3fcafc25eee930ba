#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include "parser/parser.h"

namespace antlr4 {
class Token;
class TokenSource;
}  // namespace antlr4

namespace winnow {

/// The text being parsed, and what the lexer learnt of it that tokens cannot carry.
struct SourceText {
  std::string_view sql;
  /// What each LITERALS token stands for, by its offset.
  std::map<size_t, std::vector<ast::Expression>> literal_lists;
  ParseProgress on_progress;

  std::string_view text_of(const antlr4::Token& token) const;
};

/// The generated lexer, reading bytes so that offsets are bytes too. It also skips block comments,
/// and makes one token of a list of literals. `source` outlives it.
std::unique_ptr<antlr4::TokenSource> make_lexer(SourceText& source);

}  // namespace winnow

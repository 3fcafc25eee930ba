#include "parser/antlr/lexer.h"

#include <SqlLexer.h>
#include <SqlParser.h>

#include "core/error.h"
#include "core/limits.h"
#include "parser/antlr/nodes.h"
#include "parser/literals.h"

namespace winnow {
namespace {

using winnow_grammar::SqlLexer;
using winnow_grammar::SqlParser;

/// ANTLR's own stream decodes the text into a copy, and is slow to lex what is not ASCII. This one
/// also ends with an extra newline: the lexer caches its steps for each character, but works out
/// anew each time what follows the end.
class ByteStream final : public antlr4::CharStream {
 public:
  explicit ByteStream(std::string_view text) : text_(text) {}

  size_t LA(ssize_t ahead) override {
    const size_t position = next_ + ahead - (ahead > 0 ? 1 : 0);
    if (position >= text_.size()) {
      return position == text_.size() ? '\n' : antlr4::IntStream::EOF;
    }
    const auto byte = static_cast<unsigned char>(text_[position]);
    return byte < 0x80 ? byte : '_';
  }

  void consume() override { ++next_; }
  ssize_t mark() override { return -1; }
  void release(ssize_t /*marker*/) override {}
  size_t index() override { return next_; }
  void seek(size_t index) override { next_ = index; }
  size_t size() override { return text_.size(); }
  std::string getSourceName() const override { return {}; }
  std::string toString() const override { return std::string(text_); }
  std::string getText(const antlr4::misc::Interval& interval) override {
    return std::string(text_.substr(interval.a, interval.length()));
  }

 private:
  std::string_view text_;
  size_t next_ = 0;
};

/// The offset just past the comment that starts at `start`.
size_t end_of_comment(std::string_view sql, size_t start) {
  size_t depth = 0;
  for (size_t next = start; next < sql.size();) {
    const std::string_view pair = sql.substr(next, 2);
    next += pair == "/*" || pair == "*/" ? 2 : 1;
    if (pair == "/*") {
      ++depth;
    } else if (pair == "*/" && --depth == 0) {
      return next;
    }
  }
  throw Error(sqlstate::kSyntaxError, "unterminated /* comment").at(start);
}

/// A base class, so that the stream is made before the lexer that reads it.
struct StreamOwner {
  ByteStream stream;
};

class Lexer final : private StreamOwner, public SqlLexer {
 public:
  explicit Lexer(SourceText& source)
      : StreamOwner{ByteStream(source.sql)}, SqlLexer(&stream), source_(source) {
    removeErrorListeners();
  }

  std::unique_ptr<antlr4::Token> nextToken() override {
    note_growth(kBytesPerToken);
    if (std::exchange(after_bracket_, false)) {
      if (auto literals = next_literals()) {
        return literals;
      }
    }
    if (auto plain = next_plain_token()) {
      return plain;
    }
    std::unique_ptr<antlr4::Token> next = SqlLexer::nextToken();
    while (next->getType() == SqlLexer::COMMENT_START) {
      stream.seek(end_of_comment(source_.sql, next->getStartIndex()));
      next = SqlLexer::nextToken();
    }
    if (next->getType() == antlr4::Token::EOF) {
      return take_token(antlr4::Token::EOF, source_.sql.size(), source_.sql.size());
    }
    const std::string_view spelling = source_.text_of(*next);
    after_bracket_ = spelling == "(" || spelling == "[";
    // The parser may look ahead to a closing bracket before it enters any rule.
    open_brackets_ += (after_bracket_ ? 1 : 0) - (spelling == ")" || spelling == "]" ? 1 : 0);
    if (std::cmp_greater(open_brackets_, limits::kMaxExpressionDepth)) {
      nodes::throw_too_deep(next->getStartIndex());
    }
    return next;
  }

 private:
  /// With the nodes that the parser makes for it.
  static constexpr size_t kBytesPerToken = 700;
  static constexpr size_t kBytesPerReport = size_t{1} << 20;

  void note_growth(size_t bytes) {
    const size_t before = std::exchange(bytes_, bytes_ + bytes);
    if (source_.on_progress && before / kBytesPerReport != bytes_ / kBytesPerReport) {
      source_.on_progress(bytes_);
    }
  }

  std::unique_ptr<antlr4::Token> next_literals() {
    const size_t start = stream.index();
    size_t end = start;
    auto literals = scan_literals(source_.sql, end);
    if (!literals) {
      return nullptr;
    }
    note_growth(literals->size() * sizeof(ast::Expression));
    source_.literal_lists.emplace_hint(source_.literal_lists.end(), start, *std::move(literals));
    return take_token(SqlParser::LITERALS, start, end);
  }

  /// Skips spaces, and takes the end or a string with no quote inside it. ANTLR takes a lock for
  /// each character, and these are half of those in a look-up.
  std::unique_ptr<antlr4::Token> next_plain_token() {
    const std::string_view sql = source_.sql;
    const size_t start = std::min(sql.find_first_not_of(' ', stream.index()), sql.size());
    if (start == sql.size()) {
      return take_token(antlr4::Token::EOF, start, start);
    }
    stream.seek(start);
    if (sql[start] != '\'') {
      return nullptr;
    }
    const size_t last = sql.find('\'', start + 1);
    return last == std::string_view::npos || sql.substr(last).starts_with("''")
               ? nullptr
               : take_token(SqlLexer::STRING, start, last + 1);
  }

  std::unique_ptr<antlr4::Token> take_token(size_t kind, size_t start, size_t end) {
    stream.seek(end);
    return std::make_unique<antlr4::CommonToken>(std::pair(this, &stream), kind,
                                                 antlr4::Token::DEFAULT_CHANNEL, start, end - 1);
  }

  SourceText& source_;
  bool after_bracket_ = false;
  int open_brackets_ = 0;
  size_t bytes_ = 0;
};

}  // namespace

std::string_view SourceText::text_of(const antlr4::Token& token) const {
  const size_t start = token.getStartIndex();
  return start >= sql.size() ? "" : sql.substr(start, token.getStopIndex() + 1 - start);
}

std::unique_ptr<antlr4::TokenSource> make_lexer(SourceText& source) {
  return std::make_unique<Lexer>(source);
}

}  // namespace winnow

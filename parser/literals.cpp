#include "parser/literals.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace winnow {
namespace {

using Kind = ast::Expression::Kind;

/// What lies between the quotes, with each doubled quote made single.
std::string unquote(std::string_view token) {
  const char quote = token.front();
  std::string_view rest = token.substr(1, token.size() - 2);
  std::string text;
  for (size_t found = rest.find(quote); found != std::string_view::npos; found = rest.find(quote)) {
    text += rest.substr(0, found + 1);
    rest.remove_prefix(found + 2);
  }
  return text += rest;
}

/// Takes up to `most` digits of `base`, and returns how many there were.
size_t take_digits(std::string_view& rest, int base, size_t most, uint32_t& value) {
  size_t count = 0;
  for (value = 0; count < most && !rest.empty(); ++count, rest.remove_prefix(1)) {
    const int digit = hex_digit_value(rest.front());
    if (digit < 0 || digit >= base) {
      break;
    }
    value = value * base + digit;
  }
  return count;
}

uint32_t take_code_point(std::string_view& rest, size_t digits) {
  uint32_t value = 0;
  if (take_digits(rest, 16, digits, value) != digits) {
    throw Error(sqlstate::kInvalidEscapeSequence, "invalid Unicode escape");
  }
  if (value >= 0xD800 && value < 0xDC00 && rest.starts_with("\\u")) {
    rest.remove_prefix(2);
    if (uint32_t low = 0; take_digits(rest, 16, 4, low) == 4 && low >= 0xDC00 && low < 0xE000) {
      return 0x10000 + ((value - 0xD800) << 10) + (low - 0xDC00);
    }
  }
  if (value == 0 || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000)) {
    throw Error(sqlstate::kSyntaxError, "invalid Unicode escape value");
  }
  return value;
}

/// `rest` follows a backslash.
void take_escape(std::string_view& rest, std::string& out) {
  uint32_t value = 0;
  if (take_digits(rest, 8, 3, value) > 0) {
    out += static_cast<char>(value);
    return;
  }
  const char mark = rest.front();
  rest.remove_prefix(1);
  if (mark == 'u' || mark == 'U') {
    append_code_point(take_code_point(rest, mark == 'u' ? 4 : 8), out);
  } else if (mark == 'x' && take_digits(rest, 16, 2, value) > 0) {
    out += static_cast<char>(value);
  } else if (const size_t known = std::string_view("bfnrt").find(mark);
             known != std::string_view::npos) {
    out += "\b\f\n\r\t"[known];
  } else {
    out += mark;
  }
}

std::string decode_escapes(std::string_view rest) {
  std::string text;
  while (!rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(c == '\'' ? 2 : 1);
    if (c == '\\') {
      take_escape(rest, text);
    } else {
      text += c;
    }
  }
  require_valid_text(text);
  return text;
}

class LiteralScanner {
 public:
  LiteralScanner(std::string_view sql, size_t offset) : sql_(sql), next_(offset) {}

  size_t offset() const { return next_; }

  bool scan(std::vector<ast::Expression>& list) {
    do {
      skip_while(is_space);
      if (!scan_literal(list.emplace_back())) {
        return false;
      }
      skip_while(is_space);
    } while (take(','));
    return peek() == ')' || peek() == ']';
  }

 private:
  bool scan_literal(ast::Expression& literal) {
    const size_t start = next_;
    const auto finish = [&](Kind kind, std::string text) {
      literal.kind = kind;
      literal.offset = start;
      literal.text = std::move(text);
      return true;
    };
    const auto taken = [&](size_t from) { return sql_.substr(from, next_ - from); };

    if (peek() == '\'') {
      return skip_string() && finish(Kind::kString, unquote(taken(start)));
    }
    if (take('$')) {
      return skip_while(is_digit) && finish(Kind::kParameter, std::string(taken(start + 1)));
    }
    if (skip_while(is_letter)) {
      const std::string word = to_lower(taken(start));
      return word == "null" ? finish(Kind::kNull, "")
                            : (word == "true" || word == "false") && finish(Kind::kBoolean, word);
    }
    take('-');
    return skip_while(is_digit) && (!take('.') || skip_while(is_digit)) &&
           finish(Kind::kNumber, std::string(taken(start)));
  }

  bool skip_string() {
    while (take('\'')) {
      const size_t end = sql_.find('\'', next_);
      if (end == std::string_view::npos) {
        return false;
      }
      next_ = end + 1;
    }
    return true;
  }

  char peek() const { return next_ < sql_.size() ? sql_[next_] : '\0'; }

  bool take(char expected) {
    const bool found = peek() == expected;
    next_ += found ? 1 : 0;
    return found;
  }

  /// Returns whether it skipped anything.
  bool skip_while(bool (*matches)(char)) {
    const size_t start = next_;
    while (matches(peek())) {
      ++next_;
    }
    return next_ > start;
  }

  std::string_view sql_;
  size_t next_;
};

}  // namespace

std::string decode_string(std::string_view token) {
  if (token.starts_with('$')) {
    return std::string(token.substr(2, token.size() - 4));
  }
  return token.starts_with('\'') ? unquote(token)
                                 : decode_escapes(token.substr(2, token.size() - 3));
}

ast::Name decode_name(std::string_view token, size_t offset) {
  if (token == "\"\"") {
    throw Error(sqlstate::kSyntaxError, "zero-length delimited identifier").at(offset);
  }
  const bool quoted = token.starts_with('"');
  return {quoted ? unquote(token) : to_lower(token), quoted, offset};
}

std::optional<std::vector<ast::Expression>> scan_literals(std::string_view sql, size_t& offset) {
  LiteralScanner scanner(sql, offset);
  std::vector<ast::Expression> list;
  if (!scanner.scan(list)) {
    return std::nullopt;
  }
  offset = scanner.offset();
  return list;
}

}  // namespace winnow

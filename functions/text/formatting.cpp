#include <algorithm>
#include <cstdlib>

#include "core/numeric/number.h"
#include "core/text_form.h"
#include "core/types/array.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/characters.h"
#include "functions/text/keywords.h"
#include "functions/text/on_text.h"
#include "functions/topics.h"

namespace winnow {
namespace {

std::string quote_ident(std::string_view name) {
  std::string quoted = quote_identifier(name);
  require_value_fits(quoted.size());
  return quoted;
}

/// Takes a name from the front of `rest`, as the lexer would. Gives nothing if there is none.
std::optional<std::string> take_sql_name(std::string_view& rest) {
  if (rest.starts_with('"')) {
    std::optional<std::string> name = take_quoted_identifier(rest);
    return name == "" ? std::nullopt : std::move(name);
  }
  const auto is_in_word = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '$' || static_cast<uint8_t>(c) > 0x7F;
  };
  const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, is_in_word));
  rest.remove_prefix(word.size());
  return word.empty() || is_digit(word.front()) || word.front() == '$'
             ? std::nullopt
             : std::optional(to_lower(word));
}

std::string parse_ident(std::string_view text, Omissible<bool> is_strict) {
  ArrayWriter names(kText);
  std::string_view rest = trim(text);
  while (const std::optional<std::string> name = take_sql_name(rest)) {
    names.add(*name);
    rest = trim(rest);
    if (rest.starts_with('.')) {
      rest = trim(rest.substr(1));
    } else if (rest.empty() || !is_strict.value_or(true)) {
      return std::move(names).finish();
    } else {
      break;
    }
  }
  throw Error(sqlstate::kInvalidParameterValue, "string is not a valid identifier: {}",
              quote_for_message(text));
}

std::string quote_literal(std::string_view text) {
  std::string quoted = text.find('\\') == std::string_view::npos ? "'" : "E'";
  for (const char c : text) {
    quoted.append(c == '\'' || c == '\\' ? 2 : 1, c);
  }
  require_value_fits(quoted.size());
  return std::move(quoted += '\'');
}

std::string quote_nullable(std::optional<std::string_view> text) {
  return text ? quote_literal(*text) : "NULL";
}

/// Appends nothing for NULL.
void append_output(const Call& call, Cell value, std::string& out) {
  if (!value.is_null()) {
    format_row(value.vector, value.row, call.context.time_zone, out);
    require_value_fits(out.size());
  }
}

std::string concat_ws(const Call& call, std::string_view separator, Cells values) {
  std::string result;
  std::string_view before_next;
  for (size_t index = 0; index < values.size(); ++index) {
    if (!values[index].is_null()) {
      append_output(call, values[index], result += std::exchange(before_next, separator));
    }
  }
  return result;
}

std::string concat(const Call& call, Cells values) {
  return concat_ws(call, "", values);
}

/// Carries out `format`, whose specifiers are %[position$][-][width]type.
class Formatter {
 public:
  Formatter(const Call& call, std::string_view format, Cells values)
      : call_(call), rest_(format), values_(values) {}

  std::string run() && {
    while (!rest_.empty()) {
      if (!take('%') || rest_.starts_with('%')) {
        result_ += take_character(rest_);
      } else {
        apply_specifier();
      }
    }
    return std::move(result_);
  }

 private:
  void apply_specifier() {
    const std::optional<int64_t> position = take_position();
    bool is_left_aligned = false;
    while (take('-')) {
      is_left_aligned = true;
    }
    const int64_t width = take('*') ? width_from(next_value(take_position())) : take_number();

    const std::string_view type = take_character(rest_);
    if (type.find_first_of("sIL") != 0) {
      throw Error(sqlstate::kInvalidParameterValue, "{}",
                  type.empty() ? "unterminated format() type specifier"
                               : fmt::format("unrecognized format() type specifier \"{}\"", type))
          .with_hint("For a single \"%\" use \"%%\".");
    }
    const std::string text = spell(next_value(position), type.front());

    const size_t padding =
        std::max<int64_t>(std::abs(width) + 1 - position_of(text, text.size()), 0);
    require_value_fits(result_.size() + text.size() + padding);
    const size_t after = is_left_aligned || width < 0 ? padding : 0;
    result_.append(padding - after, ' ').append(text).append(after, ' ');
  }

  std::string spell(Cell value, char type) const {
    std::string text;
    append_output(call_, value, text);
    if (type == 'L') {
      return value.is_null() ? "NULL" : quote_literal(text);
    }
    if (type == 'I' && value.is_null()) {
      throw Error(sqlstate::kNullValueNotAllowed,
                  "null values cannot be formatted as an SQL identifier");
    }
    return type == 'I' ? quote_ident(text) : text;
  }

  int64_t width_from(Cell value) const {
    return value.is_null() ? 0 : parse_integer(spell(value, 's'), kInteger);
  }

  Cell next_value(std::optional<int64_t> position) {
    last_position_ = position.value_or(last_position_ + 1);
    if (last_position_ == 0) {
      throw Error(sqlstate::kInvalidParameterValue,
                  "format specifies argument 0, but arguments are numbered from 1");
    }
    if (last_position_ > values_.size()) {
      throw Error(sqlstate::kInvalidParameterValue, "too few arguments for format()");
    }
    return values_[last_position_ - 1];
  }

  bool take(char c) {
    const bool found = rest_.starts_with(c);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  /// 0 if there are no digits.
  int64_t take_number() {
    const std::string_view digits(rest_.begin(), std::ranges::find_if_not(rest_, is_digit));
    rest_.remove_prefix(digits.size());
    return digits.empty() ? 0 : parse_integer(digits, kInteger);
  }

  std::optional<int64_t> take_position() {
    const std::string_view before = rest_;
    if (const int64_t number = take_number(); rest_.size() < before.size() && take('$')) {
      return number;
    }
    rest_ = before;
    return std::nullopt;
  }

  const Call& call_;
  std::string_view rest_;
  Cells values_;
  size_t last_position_ = 0;
  std::string result_;
};

std::string format_values(const Call& call, std::string_view format, Cells values) {
  return Formatter(call, format, values).run();
}

}  // namespace

void add_formatting_functions(FunctionList& table) {
  table.begin_topic("Text");
  table.define("concat", "Joins the text of all that are not NULL.")
      .scalar({kAnyType}, kText, vectorize<concat>)
      .as_variadic();
  table.define("concat_ws", "The same with the first as a separator.")
      .scalar({kText, kAnyType}, kText, vectorize<concat_ws>)
      .as_variadic();
  table.define("format", "Puts values in place of `%s`, `%I` (as a name) and `%L` (as a literal).")
      .scalar({kText}, kText, vectorize<format_values>)
      .scalar({kText, kAnyType}, kText, vectorize<format_values>)
      .as_variadic();
  table.define("quote_ident", "As a name in SQL, quoted if need be.")
      .scalar({kText}, kText, vectorize<quote_ident>);
  table
      .define("parse_ident", "The parts of a name with dots. With `false`, anything may follow it.")
      .scalar({kText, kBoolean}, kText.array(), vectorize<parse_ident>)
      .with_omissible(1);
  table.define("quote_literal", "As a string literal in SQL.")
      .scalar({kText}, kText, vectorize<quote_literal>)
      .scalar({kAnyElement}, kText, on_text<vectorize<quote_literal>>);
  table.define("quote_nullable", "The same, and `NULL` for NULL.")
      .scalar({kText}, kText, vectorize<quote_nullable>)
      .scalar({kAnyElement}, kText, on_text<vectorize<quote_nullable>>);
}

}  // namespace winnow

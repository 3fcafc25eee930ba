#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/error.h"
#include "functions/regex/code_point_set.h"

namespace winnow {

/// What the letters in a function's flags, or in (?i) at the start of a pattern, ask for.
struct RegexOptions {
  bool ignores_case = false;
  bool excludes_newline = false;  ///< From . and from [^...].
  bool anchors_lines = false;
  bool ignores_space = false;
  bool is_literal = false;

  /// Returns false if there is no such letter.
  bool apply(char letter);

  bool operator==(const RegexOptions&) const = default;
};

struct RegexToken {
  enum class Kind : uint8_t {
    kEnd,
    kCharacter,
    kAssertion,
    kWordStart,
    kWordEnd,
    kQuantifier,
    kOr,
    kOpenGroup,
    kOpenPlain,  ///< (?:
    kClose,
  };

  static constexpr int kUnbounded = -1;

  Kind kind;
  CodePointSet characters = {};
  std::string_view assertion = {};  ///< In RE2's syntax.

  // Of a quantifier.
  int min = 0;
  int max = kUnbounded;
  bool is_lazy = false;
  bool is_exact = false;  ///< Written {n}.
};

/// Reads PostgreSQL's advanced regular expressions. Throws 2201B for what PostgreSQL rejects, and
/// 0A000 for what RE2 cannot match: back references, lookahead and lookbehind.
class RegexLexer {
 public:
  RegexLexer(std::string_view pattern, RegexOptions options);

  RegexToken next();

 private:
  bool take(std::string_view wanted);
  uint32_t take_code_point();
  std::optional<uint32_t> take_number(int base, size_t min_digits, size_t max_digits);
  void skip_space();
  void skip_comments();

  RegexToken read_parenthesis();
  RegexToken read_bounds();
  RegexToken read_escape();
  RegexToken read_brackets();
  std::optional<CodePointSet> read_class_in_brackets();
  uint32_t read_character_in_brackets();
  std::string_view read_name(std::string_view closer);
  std::optional<CodePointSet> read_class_escape();
  uint32_t read_character_escape();
  uint32_t read_numeric_escape();

  RegexToken quantifier(int min, int max);
  RegexToken one_of(CodePointSet characters) const;
  RegexToken none_of(CodePointSet characters) const;

  std::string_view rest_;
  RegexOptions options_;
  uint32_t group_count_ = 0;
};

Error invalid_regex(std::string_view reason);

}  // namespace winnow

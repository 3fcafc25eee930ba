#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "functions/regex/regex_lexer.h"

namespace winnow {

/// A part of a regular expression, with what it takes to say which text each group in it matched.
struct RegexNode {
  enum class Kind : uint8_t {
    kPlain,     ///< It has no groups, and no parts.
    kGroup,     ///< One part, in parentheses that capture.
    kSequence,  ///< Each part in turn takes as much, or as little, as leaves the others a match.
    kChoice,    ///< The first part that matches.
    kLoop,      ///< One part, from no times up to `max_count`. Its last time counts.
  };
  enum class Preference : uint8_t { kNone, kLongest, kShortest };

  Kind kind = Kind::kPlain;
  std::string re2;                            ///< The same in RE2's syntax.
  Preference preference = Preference::kNone;  ///< That of its first quantifier or choice.
  bool is_mixed = false;                      ///< It has both preferences in it.
  std::vector<RegexNode> parts;
  size_t group = 0;
  int max_count = RegexToken::kUnbounded;

  // Whether every match starts, or ends, with a character of a word.
  bool starts_in_word = false;
  bool ends_in_word = false;
};

struct RegexTree {
  RegexNode root;
  size_t group_count = 0;
  /// It has no choice, repeats only single characters and has one preference. Then the first match
  /// by Perl's rules, which are RE2's, is also PostgreSQL's, group for group.
  bool agrees_with_perl = true;
};

RegexTree parse_regex(std::string_view pattern, RegexOptions options);

/// `re2`, from `min` to `max` times.
std::string repeat_re2(std::string_view re2, int min, int max);

Error regex_too_complex();

}  // namespace winnow

#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "functions/function.h"
#include "functions/regex/regex_lexer.h"

namespace winnow {

/// A regular expression as SQL gives it. Each thread keeps the last few compiled.
struct Regex {
  std::string_view pattern;
  RegexOptions options;

  /// Whether it matches anywhere in `text`.
  bool is_in(std::string_view text) const;
};

/// The matches of a regular expression in one text, from left to right, as PostgreSQL finds them.
class RegexScan {
 public:
  struct Span {
    size_t begin;
    size_t end;
  };

  enum class Detail : bool { kWholeMatches, kGroups };

  /// Starts at the byte `offset`. If that is past the end there are no matches.
  RegexScan(const FunctionContext& context, Regex regex, std::string_view text, Detail detail,
            size_t offset = 0);

  /// Moves to the next match, if there is one.
  bool next();

  /// 0 unless groups were asked for.
  size_t group_count() const { return spans_.size() - 1; }
  Span match() const { return *spans_.front(); }
  /// 0 is the whole match. Nothing for a group that does not exist, or took no part.
  std::optional<Span> span(size_t group) const;
  std::optional<std::string_view> text(size_t group) const;

 private:
  const FunctionContext* context_;
  Regex regex_;
  std::string_view text_;
  size_t offset_;
  std::vector<std::optional<Span>> spans_;
};

}  // namespace winnow

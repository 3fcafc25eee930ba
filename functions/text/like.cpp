#include <algorithm>
#include <vector>

#include "functions/regex/similar_to.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/characters.h"
#include "functions/text/needle.h"
#include "functions/topics.h"

namespace winnow {
namespace {

/// Matches any pattern. Only the last % ever needs to take back what it has matched, so there is no
/// recursion.
bool match_by_character(const Call& call, std::string_view text, std::string_view pattern,
                        bool ignore_case) {
  constexpr size_t kRetriesBetweenChecks = 4096;
  const bool is_binary = call.arguments.front().type() == kBytea;
  const auto next = [&](size_t at) { return is_binary ? at + 1 : skip_characters(text, at); };
  const auto fold = [&](char c) { return ignore_case ? to_lower(c) : c; };

  size_t in_text = 0;
  size_t in_pattern = 0;
  std::optional<std::pair<size_t, size_t>> retry;
  for (size_t retries = 0; in_text < text.size();) {
    const std::string_view rest = pattern.substr(in_pattern);
    const size_t escapes = rest.starts_with('\\') ? 1 : 0;
    if (rest == "%") {
      return true;
    }
    if (rest == "\\") {
      throw Error(sqlstate::kInvalidEscapeSequence,
                  "LIKE pattern must not end with escape character");
    }

    if (rest.starts_with('%')) {
      retry = {in_text, ++in_pattern};
    } else if (rest.starts_with('_')) {
      in_text = next(in_text);
      ++in_pattern;
    } else if (!rest.empty() && fold(rest[escapes]) == fold(text[in_text])) {
      ++in_text;
      in_pattern += escapes + 1;
    } else if (retry) {
      retry->first = next(retry->first);
      std::tie(in_text, in_pattern) = *retry;
      if (++retries % kRetriesBetweenChecks == 0) {
        call.context.check_interruption();
      }
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == std::string_view::npos;
}

/// Most patterns are literal pieces with % between them, and those are matched by searching.
template <bool IgnoreCase>
class LikePattern {
 public:
  using Source = std::string_view;

  explicit LikePattern(std::string_view pattern) : pattern_(pattern) {
    constexpr size_t kMaxPieces = 64;
    std::string piece;
    for (size_t index = 0; index < pattern.size(); ++index) {
      const char c = pattern[index];
      if (c == '_' || pattern.substr(index) == "\\" || pieces_.size() == kMaxPieces) {
        pieces_.clear();
        return;
      }
      if (c == '%') {
        pieces_.emplace_back(std::exchange(piece, ""), IgnoreCase);
      } else {
        piece += c == '\\' ? pattern[++index] : c;
      }
    }
    pieces_.emplace_back(piece, IgnoreCase);
  }

  bool matches(const Call& call, std::string_view text) const {
    if (pieces_.empty()) {
      return match_by_character(call, text, pattern_, IgnoreCase);
    }
    const Needle& prefix = pieces_.front();
    if (pieces_.size() == 1) {
      return text.size() == prefix.size() && prefix.is_at(text, 0);
    }

    const Needle& suffix = pieces_.back();
    if (text.size() < prefix.size() + suffix.size() ||
        (prefix.size() > 0 && !prefix.is_at(text, 0)) ||
        (suffix.size() > 0 && !suffix.is_at(text, text.size() - suffix.size()))) {
      return false;
    }
    text.remove_suffix(suffix.size());

    size_t offset = prefix.size();
    for (const Needle& piece : std::span(pieces_).subspan(1, pieces_.size() - 2)) {
      offset = piece.find_in(text, offset);
      if (offset == std::string_view::npos) {
        return false;
      }
      offset += piece.size();
    }
    return true;
  }

 private:
  std::string_view pattern_;
  std::vector<Needle> pieces_;  ///< None if the pattern is of another kind.
};

template <bool IgnoreCase, bool Wanted>
bool like(const Call& call, std::string_view text, const LikePattern<IgnoreCase>& pattern) {
  return pattern.matches(call, text) == Wanted;
}

/// The same pattern with a backslash for its escape character.
std::string like_escape(std::string_view pattern, std::string_view escape) {
  require_escape(escape);
  std::string rewritten;
  for (bool is_escaped = false; !pattern.empty();) {
    const std::string_view character = take_character(pattern);
    if (is_escaped) {
      rewritten += character;
    } else if (character == escape) {
      rewritten += '\\';
    } else {
      rewritten += character == "\\" ? "\\\\" : character;
    }
    is_escaped = !is_escaped && character == escape;
  }
  return rewritten;
}

std::string similar_to_escape(std::string_view pattern, Omissible<std::string_view> escape) {
  return similar_to_regex(pattern, escape.value_or("\\"));
}

}  // namespace

void add_like_operators(FunctionList& table) {
  table.begin_topic("Patterns");
  for (const Type type : {kText, kBytea}) {
    table.define("~~", "`LIKE`: `%` matches any characters, and `_` one.")
        .scalar({type, type}, kBoolean, vectorize<like<false, true>>);
    table.define("!~~", "`NOT LIKE`.")
        .scalar({type, type}, kBoolean, vectorize<like<false, false>>);
  }
  table.define("~~*", "`ILIKE`: `LIKE` that ignores the case of ASCII letters.")
      .scalar({kText, kText}, kBoolean, vectorize<like<true, true>>);
  table.define("!~~*", "`NOT ILIKE`.")
      .scalar({kText, kText}, kBoolean, vectorize<like<true, false>>);
  table.define("like_escape", "").scalar({kText, kText}, kText, vectorize<like_escape>);
  table.define("similar_to_escape", "The regular expression for a pattern of `SIMILAR TO`.")
      .scalar({kText, kText}, kText, vectorize<similar_to_escape>)
      .with_omissible(1);
}

}  // namespace winnow

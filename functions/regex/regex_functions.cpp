#include <algorithm>

#include "core/types/array.h"
#include "functions/regex/regex.h"
#include "functions/regex/similar_to.h"
#include "functions/scalar/vectorize.h"
#include "functions/set/generate.h"
#include "functions/text/characters.h"
#include "functions/topics.h"

namespace winnow {
namespace {

using Detail = RegexScan::Detail;

struct Flags {
  using Source = std::string_view;

  Flags() = default;
  explicit Flags(std::string_view letters) {
    while (!letters.empty()) {
      const std::string_view letter = take_character(letters);
      is_global = is_global || letter == "g";
      if (letter != "g" && !options.apply(letter.front())) {
        throw Error(sqlstate::kInvalidParameterValue, "invalid regular expression option: \"{}\"",
                    letter);
      }
    }
  }

  RegexOptions options;
  bool is_global = false;
};

/// For the functions that have no use for the flag g.
Regex with_flags(std::string_view pattern, const Omissible<Flags>& flags) {
  if (flags && flags->is_global) {
    throw Error(sqlstate::kInvalidParameterValue,
                "this function does not support the \"global\" option");
  }
  return {pattern, flags.value_or(Flags()).options};
}

/// A parameter whose default is also its least value.
int64_t at_least(int64_t least, Omissible<int64_t> value, std::string_view name) {
  if (value.value_or(least) < least) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for parameter \"{}\": {}", name,
                *value);
  }
  return value.value_or(least);
}

size_t start_offset(std::string_view text, Omissible<int64_t> start) {
  const int64_t position = at_least(1, start, "start");
  const size_t offset = skip_characters(text, 0, position - 1);
  return position_of(text, offset) < position ? offset + 1 : offset;
}

template <bool IgnoreCase, bool Wanted>
bool matches(std::string_view text, std::string_view pattern) {
  return Regex{pattern, {.ignores_case = IgnoreCase}}.is_in(text) == Wanted;
}

bool regexp_like(std::string_view text, std::string_view pattern, Omissible<Flags> flags) {
  return with_flags(pattern, flags).is_in(text);
}

int64_t regexp_count(const Call& call, std::string_view text, std::string_view pattern,
                     Omissible<int64_t> start, Omissible<Flags> flags) {
  RegexScan scan(call.context, with_flags(pattern, flags), text, Detail::kWholeMatches,
                 start_offset(text, start));
  int64_t count = 0;
  while (scan.next()) {
    ++count;
  }
  return count;
}

std::optional<std::string_view> regexp_substr(const Call& call, std::string_view text,
                                              std::string_view pattern, Omissible<int64_t> start,
                                              Omissible<int64_t> number, Omissible<Flags> flags,
                                              Omissible<int64_t> given_group) {
  const size_t group = at_least(0, given_group, "subexpr");
  RegexScan scan(call.context, with_flags(pattern, flags), text,
                 group == 0 ? Detail::kWholeMatches : Detail::kGroups, start_offset(text, start));
  for (int64_t left = at_least(1, number, "n"); left > 0; --left) {
    if (!scan.next()) {
      return std::nullopt;
    }
  }
  // In a pattern that has no groups, the whole stands for the first.
  return scan.text(group == 1 && scan.group_count() == 0 ? 0 : group);
}

int64_t regexp_instr(const Call& call, std::string_view text, std::string_view pattern,
                     Omissible<int64_t> start, Omissible<int64_t> number, Omissible<int64_t> at_end,
                     Omissible<Flags> flags, Omissible<int64_t> group) {
  if (at_least(0, at_end, "endoption") > 1) {
    throw Error(sqlstate::kInvalidParameterValue, "invalid value for parameter \"endoption\": {}",
                *at_end);
  }
  const auto found = regexp_substr(call, text, pattern, start, number, flags, group);
  if (!found) {
    return 0;
  }
  const size_t begin = text.empty() ? 0 : found->data() - text.data();
  return position_of(text, at_end.value_or(0) == 1 ? begin + found->size() : begin);
}

std::optional<std::string_view> substring_matching(const Call& call, std::string_view text,
                                                   std::string_view pattern) {
  return regexp_substr(call, text, pattern, {}, {}, {}, 1);
}

std::optional<std::string_view> substring_similar(const Call& call, std::string_view text,
                                                  std::string_view pattern,
                                                  std::string_view escape) {
  return substring_matching(call, text, similar_to_regex(pattern, escape));
}

/// The groups of the current match, or the whole if there are none.
std::string groups_to_array(const RegexScan& scan) {
  ArrayWriter groups(kText);
  for (size_t group = std::min<size_t>(1, scan.group_count()); group <= scan.group_count();
       ++group) {
    if (const auto text = scan.text(group)) {
      groups.add(*text);
      require_value_fits(groups.size_bytes());
    } else {
      groups.add_null();
    }
  }
  return std::move(groups).finish();
}

std::optional<std::string> regexp_match(const Call& call, std::string_view text,
                                        std::string_view pattern, Omissible<Flags> flags) {
  RegexScan scan(call.context, with_flags(pattern, flags), text, Detail::kGroups);
  return scan.next() ? std::optional(groups_to_array(scan)) : std::nullopt;
}

NextRow regexp_matches(const FunctionContext& context, std::string_view text,
                       std::string_view pattern, Omissible<Flags> given_flags) {
  const Flags flags = given_flags.value_or(Flags());
  return [scan = RegexScan(context, {pattern, flags.options}, text, Detail::kGroups), flags,
          is_first = true](std::span<VectorBuilder> columns) mutable {
    if (!(std::exchange(is_first, false) || flags.is_global) || !scan.next()) {
      return false;
    }
    columns[0].append(Composite(groups_to_array(scan)));
    return true;
  };
}

/// \1 to \9 stand for groups, \& for the whole match and \\ for a backslash.
void append_replacement(std::string_view replacement, const RegexScan& scan, std::string& out) {
  for (size_t index = 0; index < replacement.size(); ++index) {
    const bool is_escape = replacement[index] == '\\' && index + 1 < replacement.size();
    const char escaped = is_escape ? replacement[index + 1] : '\0';
    if (escaped == '&' || (escaped >= '1' && escaped <= '9')) {
      out += scan.text(escaped == '&' ? 0 : escaped - '0').value_or("");
      require_value_fits(out.size());
      ++index;
    } else {
      out += replacement[index];
      index += escaped == '\\' ? 1 : 0;
    }
  }
  require_value_fits(out.size());
}

std::string regexp_replace_from(const Call& call, std::string_view text, std::string_view pattern,
                                std::string_view replacement, Omissible<int64_t> start,
                                Omissible<int64_t> number, Omissible<Flags> given_flags) {
  constexpr int64_t kEvery = 0;
  const Flags flags = given_flags.value_or(Flags());
  const int64_t wanted = number || flags.is_global ? at_least(kEvery, number, "n") : 1;
  const bool has_escapes = replacement.find('\\') != std::string_view::npos;
  RegexScan scan(call.context, {pattern, flags.options}, text,
                 has_escapes ? Detail::kGroups : Detail::kWholeMatches, start_offset(text, start));

  std::string result;
  size_t copied = 0;
  for (int64_t seen = 1; (wanted == kEvery || seen <= wanted) && scan.next(); ++seen) {
    if (seen >= wanted) {
      result += text.substr(copied, scan.match().begin - copied);
      append_replacement(replacement, scan, result);
      copied = scan.match().end;
    }
  }
  return std::move(result += text.substr(copied));
}

std::string regexp_replace(const Call& call, std::string_view text, std::string_view pattern,
                           std::string_view replacement, Omissible<Flags> flags) {
  return regexp_replace_from(call, text, pattern, replacement, {}, {}, flags);
}

/// The text between matches. An empty match at either end, or just after another, does not count.
class Fields {
 public:
  Fields(const FunctionContext& context, std::string_view text, Regex regex)
      : text_(text), scan_(context, regex, text, Detail::kWholeMatches) {}

  std::optional<std::string_view> next() {
    if (start_ > text_.size()) {
      return std::nullopt;
    }
    while (scan_.next()) {
      if (const auto [begin, end] = scan_.match(); begin < text_.size() && end > start_) {
        const size_t start = std::exchange(start_, end);
        return text_.substr(start, begin - start);
      }
    }
    return text_.substr(std::exchange(start_, std::string_view::npos));
  }

 private:
  std::string_view text_;
  RegexScan scan_;
  size_t start_ = 0;
};

std::string regexp_split_to_array(const Call& call, std::string_view text, std::string_view pattern,
                                  Omissible<Flags> flags) {
  ArrayWriter array(kText);
  for (Fields fields(call.context, text, with_flags(pattern, flags));
       const auto field = fields.next();) {
    array.add(*field);
  }
  return std::move(array).finish();
}

NextRow regexp_split_to_table(const FunctionContext& context, std::string_view text,
                              std::string_view pattern, Omissible<Flags> flags) {
  return [fields = Fields(context, text, with_flags(pattern, flags))](
             std::span<VectorBuilder> columns) mutable {
    const std::optional<std::string_view> field = fields.next();
    if (field) {
      columns[0].append(*field);
    }
    return field.has_value();
  };
}

}  // namespace

void add_regex_functions(FunctionList& table) {
  table.begin_topic("Patterns");
  table.define("~", "Whether the regular expression matches anywhere in the text.")
      .scalar({kText, kText}, kBoolean, vectorize<matches<false, true>>);
  table.define("~*", "The same, ignoring the case of ASCII letters.")
      .scalar({kText, kText}, kBoolean, vectorize<matches<true, true>>);
  table.define("!~", "The opposite of `~`.")
      .scalar({kText, kText}, kBoolean, vectorize<matches<false, false>>);
  table.define("!~*", "The opposite of `~*`.")
      .scalar({kText, kText}, kBoolean, vectorize<matches<true, false>>);
  table.define("regexp_like", "`~` with flags.")
      .scalar({kText, kText, kText}, kBoolean, vectorize<regexp_like>)
      .with_omissible(1);

  table.define("substring", "The first match or its first group; with an escape, of `SIMILAR`.")
      .scalar({kText, kText}, kText, vectorize<substring_matching>)
      .scalar({kText, kText, kText}, kText, vectorize<substring_similar>);
  table.define("regexp_match", "The groups of the first match.")
      .scalar({kText, kText, kText}, kText.array(), vectorize<regexp_match>)
      .with_omissible(1);
  table.define("regexp_matches", "The groups of the first match, or with the flag `g` of each.")
      .row_set({kText, kText, kText}, kText.array(), generate<regexp_matches>)
      .with_omissible(1);
  table.define("regexp_count", "The number of matches. Then come the start and flags.")
      .scalar({kText, kText, kInteger, kText}, kInteger, vectorize<regexp_count>)
      .with_omissible(2);
  table.define("regexp_substr", "A match. Then come the start, which match, flags and a group.")
      .scalar({kText, kText, kInteger, kInteger, kText, kInteger}, kText, vectorize<regexp_substr>)
      .with_omissible(4);
  table.define("regexp_instr", "Where that match is, or 0. A fifth argument of 1 asks for its end.")
      .scalar({kText, kText, kInteger, kInteger, kInteger, kText, kInteger}, kInteger,
              vectorize<regexp_instr>)
      .with_omissible(5);

  table.define("regexp_replace", "Replaces the first match, the nth, or with the flag `g` each.")
      .scalar({kText, kText, kText, kText}, kText, vectorize<regexp_replace>)
      .with_omissible(1)
      .scalar({kText, kText, kText, kInteger, kInteger, kText}, kText,
              vectorize<regexp_replace_from>)
      .with_omissible(2);
  table.define("regexp_split_to_array", "The text between matches.")
      .scalar({kText, kText, kText}, kText.array(), vectorize<regexp_split_to_array>)
      .with_omissible(1);
  table.define("regexp_split_to_table", "The same as rows.")
      .row_set({kText, kText, kText}, kText, generate<regexp_split_to_table>)
      .with_omissible(1);
}

}  // namespace winnow

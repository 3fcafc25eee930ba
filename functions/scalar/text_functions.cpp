#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "functions/scalar/vectorize.h"
#include "functions/topics.h"

namespace winnow {
namespace {

size_t skip_character(std::string_view text, size_t offset) {
  do {
    ++offset;
  } while (offset < text.size() && is_continuation_byte(text[offset]));
  return offset;
}

/// Only the last % ever needs to take back what it has matched, so there is no recursion.
template <bool IgnoreCase>
bool like(const Call& call, std::string_view text, std::string_view pattern) {
  constexpr size_t kRetriesBetweenChecks = 4096;
  size_t in_text = 0;
  size_t in_pattern = 0;
  std::optional<std::pair<size_t, size_t>> retry;

  for (size_t retries = 0; in_text < text.size();) {
    char wanted = in_pattern < pattern.size() ? pattern[in_pattern] : '\0';
    ++in_pattern;
    if (wanted == '%') {
      if (in_pattern == pattern.size()) {
        return true;
      }
      retry = {in_text, in_pattern};
      continue;
    }
    if (wanted == '_') {
      in_text = skip_character(text, in_text);
      continue;
    }
    if (wanted == '\\') {
      if (in_pattern == pattern.size()) {
        throw Error(sqlstate::kInvalidEscapeSequence,
                    "LIKE pattern must not end with escape character");
      }
      wanted = pattern[in_pattern++];
    }
    if (IgnoreCase ? to_lower(wanted) == to_lower(text[in_text]) : wanted == text[in_text]) {
      ++in_text;
      continue;
    }

    if (!retry) {
      return false;
    }
    retry->first = skip_character(text, retry->first);
    std::tie(in_text, in_pattern) = *retry;
    if (++retries % kRetriesBetweenChecks == 0) {
      call.context.check_interruption();
    }
  }
  return pattern.find_first_not_of('%', in_pattern) == std::string_view::npos;
}

template <bool IgnoreCase>
bool not_like(const Call& call, std::string_view text, std::string_view pattern) {
  return !like<IgnoreCase>(call, text, pattern);
}

std::string concatenate(std::string_view left, std::string_view right) {
  if (left.size() + right.size() > limits::kMaxRowBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "text may be at most {} bytes long",
                limits::kMaxRowBytes);
  }
  return std::string(left) += right;
}

std::string lower(std::string_view text) {
  return to_lower(text);
}

std::string upper(std::string_view text) {
  return to_upper(text);
}

int64_t length(std::string_view text) {
  return static_cast<int64_t>(count_characters(text));
}

int64_t octet_length(std::string_view text) {
  return std::ssize(text);
}

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix);
}

}  // namespace

void add_text_functions(FunctionList& table) {
  table.functions.push_back({"~~", {kText, kText}, kBoolean, vectorize<like<false>>});
  table.functions.push_back({"~~*", {kText, kText}, kBoolean, vectorize<like<true>>});
  table.functions.push_back({"!~~", {kText, kText}, kBoolean, vectorize<not_like<false>>});
  table.functions.push_back({"!~~*", {kText, kText}, kBoolean, vectorize<not_like<true>>});
  table.functions.push_back({"||", {kText, kText}, kText, vectorize<concatenate>});
  table.functions.push_back({"lower", {kText}, kText, vectorize<lower>});
  table.functions.push_back({"upper", {kText}, kText, vectorize<upper>});
  table.functions.push_back({"length", {kText}, kInteger, vectorize<length>});
  table.functions.push_back({"octet_length", {kText}, kInteger, vectorize<octet_length>});
  table.functions.push_back({"starts_with", {kText, kText}, kBoolean, vectorize<starts_with>});
}

}  // namespace winnow

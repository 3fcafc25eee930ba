#include <algorithm>

#include "core/numeric/number.h"
#include "functions/scalar/vectorize.h"
#include "functions/text/characters.h"
#include "functions/text/needle.h"
#include "functions/text/on_text.h"
#include "functions/topics.h"

namespace winnow {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

/// Most of these functions count characters in text, and bytes in a bytea.
bool is_binary(const Call& call) {
  return call.arguments.front().type() == kBytea;
}

std::string concatenate(std::string_view left, std::string_view right) {
  require_value_fits(left.size() + right.size());
  std::string joined;
  joined.reserve(left.size() + right.size());
  return std::move(joined.append(left).append(right));
}

std::string lower(std::string_view text) {
  return to_lower(text);
}

std::string upper(std::string_view text) {
  return to_upper(text);
}

std::string initcap(std::string_view text) {
  std::string result(text);
  bool in_word = false;
  for (char& c : result) {
    c = in_word ? to_lower(c) : to_upper(c);
    in_word = is_letter(c) || is_digit(c);
  }
  return result;
}

int64_t length(std::string_view text) {
  return static_cast<int64_t>(count_characters(text));
}

int64_t octet_length(std::string_view text) {
  return std::ssize(text);
}

int64_t bit_length(std::string_view text) {
  return 8 * std::ssize(text);
}

int64_t ascii(std::string_view text) {
  return text.empty() ? 0 : code_point_of(take_character(text));
}

std::string chr(int64_t code_point) {
  if (code_point < 0) {
    throw Error(sqlstate::kInvalidParameterValue, "character number must be positive");
  }
  if (code_point == 0 || code_point > 0x10FFFF || (code_point >= 0xD800 && code_point <= 0xDFFF)) {
    throw Error(sqlstate::kProgramLimitExceeded, "requested character not valid for encoding: {}",
                code_point);
  }
  std::string character;
  append_code_point(static_cast<uint32_t>(code_point), character);
  return character;
}

bool starts_with(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix);
}

int64_t position(const Call& call, std::string_view text, const Needle& wanted) {
  const size_t offset = wanted.find_in(text);
  if (offset == kNotFound) {
    return 0;
  }
  return is_binary(call) ? static_cast<int64_t>(offset) + 1 : position_of(text, offset);
}

std::string_view substring(const Call& call, std::string_view text, int64_t start,
                           Omissible<int64_t> count) {
  if (count.value_or(0) < 0) {
    throw Error(sqlstate::kSubstringError, "negative substring length not allowed");
  }
  const int64_t skipped = std::max<int64_t>(start - 1, 0);
  const int64_t taken = count ? std::max<int64_t>(start - 1 + *count - skipped, 0) : INT32_MAX;
  if (is_binary(call)) {
    return text.substr(std::min<size_t>(skipped, text.size()), taken);
  }
  text.remove_prefix(skip_characters(text, 0, skipped));
  return count ? text.substr(0, skip_characters(text, 0, taken)) : text;
}

std::string_view left(std::string_view text, int64_t count) {
  return text.substr(0, skip_characters(text, 0, count < 0 ? length(text) + count : count));
}

std::string_view right(std::string_view text, int64_t count) {
  return text.substr(skip_characters(text, 0, count < 0 ? -count : length(text) - count));
}

std::string overlay(const Call& call, std::string_view text, std::string_view placed, int64_t start,
                    Omissible<int64_t> count) {
  const std::string_view before = substring(call, text, 1, start - 1);
  const int64_t end = start + count.value_or(is_binary(call) ? std::ssize(placed) : length(placed));
  if (!fits(end, kInteger)) {
    throw_out_of_range(kInteger);
  }
  return concatenate(concatenate(before, placed), substring(call, text, end, std::nullopt));
}

template <bool AtStart, bool AtEnd>
std::string_view trim_ends(const Call& call, std::string_view text,
                           Omissible<std::string_view> characters) {
  const std::string_view removed = characters.value_or(" ");
  const auto is_removed = [&](std::string_view character) {
    check_before_step(call.context, removed.size());
    return removed.find(character) != kNotFound;
  };
  while (AtStart && !text.empty()) {
    const size_t size = is_binary(call) ? 1 : skip_characters(text, 0);
    if (!is_removed(text.substr(0, size))) {
      break;
    }
    text.remove_prefix(size);
  }
  while (AtEnd && !text.empty()) {
    const size_t last = is_binary(call) ? text.size() - 1 : previous_character(text, text.size());
    if (!is_removed(text.substr(last))) {
      break;
    }
    text = text.substr(0, last);
  }
  return text;
}

std::string repeat(std::string_view text, int64_t count) {
  const size_t size = text.size() * std::max<int64_t>(count, 0);
  require_value_fits(size);
  std::string result;
  result.reserve(size);
  while (result.size() < size) {
    result += text;
  }
  return result;
}

template <bool AtStart>
std::string pad(std::string_view text, int64_t width, Omissible<std::string_view> given_filler) {
  const std::string_view filler = given_filler.value_or(" ");
  const int64_t missing = width - length(text);
  if (missing <= 0 || filler.empty()) {
    return std::string(left(text, std::max<int64_t>(width, 0)));
  }
  const std::string padding =
      repeat(filler, missing / length(filler)).append(left(filler, missing % length(filler)));
  return AtStart ? concatenate(padding, text) : concatenate(text, padding);
}

std::string reverse(std::string_view text) {
  std::string reversed(text.size(), '\0');
  while (!text.empty()) {
    const std::string_view character = take_character(text);
    character.copy(&reversed[text.size()], character.size());
  }
  return reversed;
}

std::string replace(std::string_view text, const Needle& from, std::string_view to) {
  std::string result;
  for (size_t found = 0; from.size() > 0 && (found = from.find_in(text)) != kNotFound;) {
    require_value_fits(result.size() + found + to.size());
    result.append(text.substr(0, found)).append(to);
    text.remove_prefix(found + from.size());
  }
  return std::move(result += text);
}

std::string translate(const Call& call, std::string_view text, std::string_view from,
                      std::string_view to) {
  std::string result;
  while (!text.empty()) {
    const std::string_view character = take_character(text);
    check_before_step(call.context, from.size());
    if (const size_t found = from.find(character); found == kNotFound) {
      result += character;
    } else {
      std::string_view rest = to.substr(skip_characters(to, 0, position_of(from, found) - 1));
      result += take_character(rest);
    }
  }
  return result;
}

std::string_view split_part(std::string_view text, const Needle& delimiter, int64_t number) {
  if (number == 0) {
    throw Error(sqlstate::kInvalidParameterValue, "field position must not be zero");
  }
  const auto find = [&](size_t from) {
    return delimiter.size() == 0 ? kNotFound : delimiter.find_in(text, from);
  };
  if (number < 0) {
    number += 2;
    for (size_t found = find(0); found != kNotFound; found = find(found + delimiter.size())) {
      ++number;
    }
  }

  size_t start = 0;
  size_t end = find(0);
  for (; number > 1 && end != kNotFound; --number) {
    start = end + delimiter.size();
    end = find(start);
  }
  return number == 1 ? text.substr(start, end - start) : "";
}

void add_for_text_and_bytea(FunctionList& table, Type type) {
  table.define("||", "Joins the two. Text may be joined to a value of any type but an array.")
      .scalar({type, type}, type, vectorize<concatenate>);
  table.define("length", "The number of characters, or of bytes in a bytea.")
      .scalar({type}, kInteger, type == kText ? vectorize<length> : vectorize<octet_length>);
  table.define("octet_length", "The number of bytes.")
      .scalar({type}, kInteger, vectorize<octet_length>);
  table.define("bit_length", "The number of bits.").scalar({type}, kInteger, vectorize<bit_length>);
  table.define("position", "Written `position(part IN whole)`: where it first is, or 0.")
      .scalar({type, type}, kInteger, vectorize<position>);
  table.define_names({"substring", "substr"}, "The part from a position on, up to a length.")
      .scalar({type, kInteger, kInteger}, type, vectorize<substring>)
      .with_omissible(1);
  table.define("overlay", "Puts the second in place of the part at a position, of a length.")
      .scalar({type, type, kInteger, kInteger}, type, vectorize<overlay>)
      .with_omissible(1);

  const size_t omissible = type == kText ? 1 : 0;
  table.define("btrim", "`trim`: removes spaces, or the given characters, from both ends.")
      .scalar({type, type}, type, vectorize<trim_ends<true, true>>)
      .with_omissible(omissible);
  table.define("ltrim", "The same from the start.")
      .scalar({type, type}, type, vectorize<trim_ends<true, false>>)
      .with_omissible(omissible);
  table.define("rtrim", "The same from the end.")
      .scalar({type, type}, type, vectorize<trim_ends<false, true>>)
      .with_omissible(omissible);
}

}  // namespace

void add_text_functions(FunctionList& table) {
  table.begin_topic("Text");
  add_for_text_and_bytea(table, kText);
  add_for_text_and_bytea(table, kBytea);

  table.define("||", "");
  std::vector<Type> others(std::begin(kScalarTypes), std::end(kScalarTypes));
  others.insert(others.end(), std::begin(kCatalogTypes), std::end(kCatalogTypes));
  for (const Type type : others) {
    if (type != kText) {
      table.scalar({kText, type}, kText, on_text<vectorize<concatenate>>)
          .scalar({type, kText}, kText, on_text<vectorize<concatenate>>);
    }
  }

  table.define_names({"char_length", "character_length"}, "The number of characters.")
      .scalar({kText}, kInteger, vectorize<length>);
  table.define("lower", "With ASCII letters in lower case.")
      .scalar({kText}, kText, vectorize<lower>);
  table.define("upper", "With ASCII letters in upper case.")
      .scalar({kText}, kText, vectorize<upper>);
  table.define("initcap", "With each word capitalised.").scalar({kText}, kText, vectorize<initcap>);
  table.define("ascii", "The code point of the first character.")
      .scalar({kText}, kInteger, vectorize<ascii>);
  table.define("chr", "The character with this code point.")
      .scalar({kInteger}, kText, vectorize<chr>);
  table.define_names({"starts_with", "^@"}, "Whether the first starts with the second.")
      .scalar({kText, kText}, kBoolean, vectorize<starts_with>);
  table.define("strpos", "Where the second first is in the first, or 0.")
      .scalar({kText, kText}, kInteger, vectorize<position>);
  table.define("left", "The first n characters, or all but the last -n.")
      .scalar({kText, kInteger}, kText, vectorize<left>);
  table.define("right", "The last n characters, or all but the first -n.")
      .scalar({kText, kInteger}, kText, vectorize<right>);
  table.define("lpad", "Cut to a length, or filled out to it at the start.")
      .scalar({kText, kInteger, kText}, kText, vectorize<pad<true>>)
      .with_omissible(1);
  table.define("rpad", "Cut to a length, or filled out to it at the end.")
      .scalar({kText, kInteger, kText}, kText, vectorize<pad<false>>)
      .with_omissible(1);
  table.define("repeat", "The text n times over.")
      .scalar({kText, kInteger}, kText, vectorize<repeat>);
  table.define("reverse", "The characters in reverse order.")
      .scalar({kText}, kText, vectorize<reverse>);
  table.define("replace", "With the third in place of each occurrence of the second.")
      .scalar({kText, kText, kText}, kText, vectorize<replace>);
  table.define("translate", "With each character of the second replaced by its twin in the third.")
      .scalar({kText, kText, kText}, kText, vectorize<translate>);
  table.define("split_part", "The nth field between delimiters; from the end if n is negative.")
      .scalar({kText, kText, kInteger}, kText, vectorize<split_part>);
}

}  // namespace winnow

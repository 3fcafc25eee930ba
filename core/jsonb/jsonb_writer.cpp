#include "core/jsonb/jsonb_writer.h"

#include <algorithm>
#include <optional>
#include <ranges>
#include <span>

#include "core/error.h"
#include "core/jsonb/jsonb_container.h"
#include "core/limits.h"
#include "core/numeric/number.h"
#include "core/text.h"

namespace winnow {
namespace {

// What PostgreSQL's numeric can hold.
constexpr int64_t kMaxWholeDigits = 131'072;
constexpr int64_t kMaxFractionDigits = 16'383;

struct WrittenNumber {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  int64_t exponent = 0;
};

bool take(std::string_view& text, std::string_view any_of) {
  const bool found = !text.empty() && any_of.find(text.front()) != std::string_view::npos;
  text.remove_prefix(found ? 1 : 0);
  return found;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<WrittenNumber> split_number(std::string_view text) {
  WrittenNumber number;
  number.negative = take(text, "-");
  number.whole = take_digits(text);
  if (number.whole.empty() || (number.whole.size() > 1 && number.whole.front() == '0')) {
    return std::nullopt;
  }
  if (take(text, ".")) {
    number.fraction = take_digits(text);
    if (number.fraction.empty()) {
      return std::nullopt;
    }
  }
  if (take(text, "eE")) {
    const int sign = text.starts_with('-') ? -1 : 1;
    take(text, "+-");
    const std::string_view digits = take_digits(text);
    if (digits.empty()) {
      return std::nullopt;
    }
    number.exponent =
        sign * std::min<int64_t>(try_parse_integer(digits).value_or(INT32_MAX), INT32_MAX);
  }
  return text.empty() ? std::optional(number) : std::nullopt;
}

/// As a numeric is printed: no exponent, no leading zeros and no negative zero.
std::string spell_out(const WrittenNumber& number) {
  std::string digits = std::string(number.whole).append(number.fraction);
  digits.erase(0, digits.find_first_not_of('0'));
  const bool is_zero = digits.empty();
  const int64_t scale = std::ssize(number.fraction) - number.exponent;
  if (scale > kMaxFractionDigits || (!is_zero && std::ssize(digits) - scale > kMaxWholeDigits)) {
    throw Error(sqlstate::kNumericValueOutOfRange, "value overflows numeric format");
  }

  if (scale > 0) {
    digits.insert(0, std::max<int64_t>(0, scale + 1 - std::ssize(digits)), '0');
    digits.insert(digits.size() - scale, 1, '.');
  } else {
    digits.append(is_zero ? 1 : -scale, '0');
  }
  return number.negative && !is_zero ? '-' + digits : digits;
}

size_t depth_of(Jsonb value) {
  size_t deepest = 0;
  for (size_t index = 0; index < value.size(); ++index) {
    deepest = std::max(deepest, depth_of(value[index]));
  }
  return value.is_scalar() ? 0 : deepest + 1;
}

void require_depth(size_t depth) {
  if (depth > limits::kMaxJsonDepth) {
    throw Error(sqlstate::kStatementTooComplex, "JSON may be nested at most {} levels deep",
                limits::kMaxJsonDepth);
  }
}

/// From keys and values by turns, gives the distinct keys in order and then their values.
std::vector<std::string_view> arrange_members(std::span<const std::string_view> parts) {
  std::vector<size_t> keys;
  keys.reserve(parts.size() / 2);
  for (size_t index = 0; index < parts.size(); index += 2) {
    keys.push_back(index);
  }
  std::ranges::sort(keys, [&](size_t left, size_t right) {
    return parts[left] == parts[right] ? left > right
                                       : Jsonb::is_key_before(parts[left], parts[right]);
  });
  const auto repeats = std::ranges::unique(keys, {}, [&](size_t key) { return parts[key]; });
  keys.erase(repeats.begin(), repeats.end());

  std::vector<std::string_view> arranged(2 * keys.size());
  for (size_t member = 0; member < keys.size(); ++member) {
    arranged[member] = parts[keys[member]];
    arranged[keys.size() + member] = parts[keys[member] + 1];
  }
  return arranged;
}

}  // namespace

void JsonbWriter::begin_part(size_t size_bytes) {
  if (bytes_.size() + size_bytes > limits::kMaxComputedBytes) {
    throw Error(sqlstate::kProgramLimitExceeded, "a jsonb value may be at most {} bytes long",
                limits::kMaxComputedBytes);
  }
  part_starts_.push_back(bytes_.size());
}

void JsonbWriter::add_scalar(Jsonb::Kind kind, size_t detail, std::string_view content) {
  begin_part(content.size());
  bytes_ += static_cast<char>(static_cast<size_t>(kind) | detail << Jsonb::kDetailShift);
  bytes_ += content;
}

void JsonbWriter::add_number(std::string_view written) {
  const std::optional<WrittenNumber> number = split_number(written);
  if (!number) {
    throw Error(sqlstate::kInvalidTextRepresentation,
                "invalid input syntax for type json: {} is not a number",
                quote_for_message(written));
  }
  add_scalar(Jsonb::Kind::kNumber, 0, spell_out(*number));
}

void JsonbWriter::add(Jsonb value) {
  require_depth(open_.size() + depth_of(value));
  begin_part(value.node_.size());
  bytes_ += value.node_;
}

void JsonbWriter::add_key(std::string_view key) {
  begin_part(key.size());
  bytes_ += key;
}

void JsonbWriter::add_child(Jsonb container, size_t index) {
  if (container.is_object()) {
    add_key(container.key(index));
  }
  add(container[index]);
}

void JsonbWriter::begin(Jsonb::Kind kind) {
  require_depth(open_.size() + 1);
  begin_part(0);
  open_.push_back({kind, part_starts_.size()});
}

void JsonbWriter::end() {
  const auto [kind, first_part] = open_.back();
  open_.pop_back();
  const size_t start = part_starts_[first_part - 1];

  std::vector<std::string_view> parts(part_starts_.size() - first_part);
  std::string_view rest = bytes_;
  for (std::string_view& part : std::views::reverse(parts)) {
    part = rest.substr(part_starts_.back());
    rest.remove_suffix(part.size());
    part_starts_.pop_back();
  }
  if (kind == Jsonb::Kind::kObject) {
    parts = arrange_members(parts);
  }

  const size_t key_count = kind == Jsonb::Kind::kObject ? parts.size() / 2 : 0;
  const JsonbContainer container(kind, std::span(parts).first(key_count),
                                 std::span(parts).subspan(key_count));
  std::string node(container.size_bytes(), '\0');
  container.write(node.data());
  bytes_.replace(start, std::string::npos, node);
}

}  // namespace winnow

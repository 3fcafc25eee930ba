#include "storage/encoding/patterned_bytes.h"

#include <algorithm>
#include <array>

#include "core/text.h"
#include "storage/encoding/packed_integers.h"

namespace winnow {
namespace {

constexpr size_t kMaxLength = 128;

// What a position holds. The numbers are stored.
constexpr int64_t kShared = 0;
constexpr int64_t kHexDigit = 1;
constexpr int64_t kAnyByte = 2;

/// The positions that differ between values. A value's record is its bytes and then its digits.
struct Pattern {
  std::vector<uint8_t> bytes;
  std::vector<uint8_t> digits;

  explicit Pattern(std::span<const int64_t> kinds) {
    for (size_t position = 0; position < kinds.size(); ++position) {
      if (kinds[position] != kShared) {
        (kinds[position] == kHexDigit ? digits : bytes).push_back(static_cast<uint8_t>(position));
      }
    }
  }

  size_t record_bytes() const { return bytes.size() + (digits.size() + 1) / 2; }
};

/// Written without branches so that it vectorises.
uint8_t is_not_hex(char c) {
  return static_cast<uint8_t>(static_cast<uint8_t>(c - '0') > 9) &
         static_cast<uint8_t>(static_cast<uint8_t>(c - 'a') > 5);
}

uint8_t value_of_digit(char c) {
  return static_cast<uint8_t>((c & 0xF) + 9 * (c >> 6));
}

std::vector<int64_t> classify(std::span<const std::string_view> values) {
  const std::string_view first = values.front();
  std::array<uint8_t, kMaxLength> differs{};
  std::array<uint8_t, kMaxLength> not_hex{};
  for (const std::string_view value : values) {
    for (size_t position = 0; position < first.size(); ++position) {
      differs[position] |= static_cast<uint8_t>(value[position] ^ first[position]);
      not_hex[position] |= is_not_hex(value[position]);
    }
  }

  std::vector<int64_t> kinds(first.size(), kShared);
  for (size_t position = 0; position < first.size(); ++position) {
    if (differs[position] != 0) {
      kinds[position] = not_hex[position] == 0 ? kHexDigit : kAnyByte;
    }
  }
  return kinds;
}

void pack(std::string_view value, const Pattern& pattern, char* record) {
  for (const uint8_t position : pattern.bytes) {
    *record++ = value[position];
  }
  const std::span<const uint8_t> digits = pattern.digits;
  for (size_t digit = 0; digit < digits.size(); digit += 2) {
    const uint8_t second = digit + 1 < digits.size() ? value_of_digit(value[digits[digit + 1]]) : 0;
    *record++ = static_cast<char>(value_of_digit(value[digits[digit]]) << 4 | second);
  }
}

void unpack(const char* record, const Pattern& pattern, char* value) {
  const std::span<const uint8_t> digits = pattern.digits;
  for (const uint8_t position : pattern.bytes) {
    value[position] = *record++;
  }
  for (size_t digit = 0; digit < digits.size(); digit += 2) {
    const auto pair = static_cast<uint8_t>(*record++);
    value[digits[digit]] = kHexDigits[pair >> 4];
    if (digit + 1 < digits.size()) {
      value[digits[digit + 1]] = kHexDigits[pair & 0xF];
    }
  }
}

}  // namespace

bool try_put_patterned(std::span<const std::string_view> values, bool is_text, std::string& out) {
  if (values.empty() || values.front().size() > kMaxLength ||
      std::ranges::any_of(values,
                          [&](auto value) { return value.size() != values.front().size(); })) {
    return false;
  }
  const std::vector<int64_t> kinds = classify(values);
  const Pattern pattern(kinds);
  if (is_text && pattern.bytes.size() * 4 > pattern.digits.size()) {
    return false;
  }

  put_string(values.front(), out);
  put_packed(kinds, out);
  size_t next = out.size();
  out.resize(next + values.size() * pattern.record_bytes());
  for (const std::string_view value : values) {
    pack(value, pattern, &out[next]);
    next += pattern.record_bytes();
  }
  return true;
}

void read_patterned(ByteReader& reader, size_t count, Rows rows, Vector& into) {
  const std::string_view first = reader.bytes(reader.varint(kMaxLength));
  const size_t length = first.size();
  const Pattern pattern(PackedIntegers(reader, length).unpack());
  const size_t record_bytes = pattern.record_bytes();
  const char* records = reader.bytes(count * record_bytes).data();
  auto* values = into.mutable_values<std::string_view>();

  if (pattern.bytes.size() == length) {
    std::ranges::transform(rows, values, [&](uint32_t row) {
      return std::string_view(records + row * length, length);
    });
    return;
  }
  char* next = into.heap().allocate(rows.size() * length);
  for (const uint32_t row : rows) {
    std::memcpy(next, first.data(), length);
    unpack(records + row * record_bytes, pattern, next);
    *values++ = {next, length};
    next += length;
  }
}

}  // namespace winnow

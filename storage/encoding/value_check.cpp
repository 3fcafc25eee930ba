#include "storage/encoding/value_check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/jsonb/jsonb.h"
#include "core/limits.h"
#include "core/text.h"
#include "core/time/interval.h"
#include "core/time/timestamp.h"
#include "core/types/array.h"
#include "core/types/inet.h"
#include "core/types/uuid.h"
#include "storage/encoding/bytes.h"

namespace winnow {
namespace {

bool is_text(std::string_view bytes) {
  return find_invalid_text(bytes) == std::string_view::npos;
}

bool is_address(std::string_view bytes, Type type) {
  const size_t size = Inet{.is_v6 = bytes.starts_with('\6')}.address_bytes();
  if (bytes.size() != size + 2 && (bytes.size() != 2 * size + 2 || type == kCidr)) {
    return false;
  }
  const Inet address = Inet::decode(bytes);
  return address.prefix_bits <= address.address_bits() && address.encode() == bytes;
}

bool is_printed_number(std::string_view text) {
  const auto is_digits = [](std::string_view part) {
    return !part.empty() && std::ranges::all_of(part, is_digit);
  };
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  const std::string_view whole = text.substr(0, text.find('.'));
  return is_digits(whole) && (whole == "0" || whole.front() != '0') &&
         (whole == text || is_digits(text.substr(whole.size() + 1)));
}

/// The parts of a jsonb container, from what follows its first byte. Throws unless they fill it.
std::vector<std::string_view> split_container(std::string_view bytes, size_t width,
                                              size_t parts_per_child) {
  ByteReader reader(bytes);
  const auto read_number = [&] {
    require_intact(width == 1 || width == 2 || width == 4, "a jsonb has an unknown width");
    uint32_t number = 0;
    reader.bytes(width).copy(reinterpret_cast<char*>(&number), width);
    return size_t{number};
  };
  std::vector<size_t> ends = {0};
  for (size_t remaining = read_number() * parts_per_child; remaining > 0; --remaining) {
    ends.push_back(read_number());
  }
  require_intact(std::ranges::is_sorted(ends) && ends.back() == reader.rest().size(),
                 "a jsonb's parts do not fill it");

  std::vector<std::string_view> parts(ends.size() - 1);
  for (size_t part = 0; part < parts.size(); ++part) {
    parts[part] = reader.bytes(ends[part + 1] - ends[part]);
  }
  return parts;
}

bool is_jsonb_node(std::string_view node, size_t depth) {
  ByteReader reader(node);
  const auto head = reader.fixed<uint8_t>();
  const size_t detail = head >> 4;
  const std::string_view content = reader.rest();
  const auto are_nodes = [&](std::span<const std::string_view> children) {
    return depth < limits::kMaxJsonDepth &&
           std::ranges::all_of(
               children, [&](auto child) { return is_jsonb_node(child, depth + 1); });
  };

  switch (static_cast<Jsonb::Kind>(head & 0xF)) {
    case Jsonb::Kind::kNull:
      return detail == 0 && content.empty();
    case Jsonb::Kind::kString:
      return detail == 0 && is_text(content);
    case Jsonb::Kind::kNumber:
      return detail == 0 && is_printed_number(content);
    case Jsonb::Kind::kBool:
      return detail <= 1 && content.empty();
    case Jsonb::Kind::kArray:
      return are_nodes(split_container(content, detail, 1));
    case Jsonb::Kind::kObject: {
      const std::vector<std::string_view> parts = split_container(content, detail, 2);
      const auto keys = std::span(parts).first(parts.size() / 2);
      return std::ranges::all_of(keys, is_text) &&
             std::ranges::adjacent_find(keys, std::not_fn(Jsonb::is_key_before)) == keys.end() &&
             are_nodes(std::span(parts).subspan(keys.size()));
    }
  }
  return false;
}

bool is_value_of(Type /*type*/, bool /*value*/) {
  return true;
}

bool is_value_of(Type type, int64_t value) {
  if (type.is_integer()) {
    return fits(value, type);
  }
  return !is_finite_time(value) ||
         (type == kDate ? is_date_in_range(value) : is_day_of_timestamps(day_of(value)));
}

bool is_value_of(Type type, double value) {
  return type != kReal || !std::isfinite(value) ||
         (std::abs(value) <= std::numeric_limits<float>::max() &&
          static_cast<float>(value) == value);
}

bool is_value_of(Type /*type*/, const Decimal& value) {
  constexpr Int128 kHalfOfTheDigits = 10'000'000'000'000'000'000U;
  constexpr Int128 kDigitLimit = kHalfOfTheDigits * kHalfOfTheDigits;
  static_assert(limits::kMaxNumericDigits == 38);
  return value.unscaled > -kDigitLimit && value.unscaled < kDigitLimit &&
         std::abs(value.scale) <= limits::kMaxNumericScale;
}

bool is_value_of(Type type, std::string_view bytes) {
  if (type == kInet || type == kCidr) {
    return is_address(bytes, type);
  }
  return type == kUuid ? bytes.size() == Uuid::kBytes : type == kBytea || is_text(bytes);
}

bool is_value_of(Type type, Composite bytes);

/// It is one if its elements are values, and writing them gives the same bytes.
bool is_array_of(Type element_type, ArrayView array) {
  constexpr size_t kScaleBytes = 2;
  ArrayWriter copy(element_type);
  for (const ArrayElement element : array) {
    if (element.is_null()) {
      copy.add_null();
      continue;
    }
    if (element_type == kNumeric && element.as<std::string_view>().size() < kScaleBytes) {
      return false;
    }
    if (!with_physical(element_type,
                       [&]<typename T>() { return is_value_of(element_type, element.as<T>()); })) {
      return false;
    }
    copy.add_value(element.to_value(element_type));
  }
  return copy.view().bytes() == array.bytes();
}

bool is_value_of(Type type, Composite bytes) {
  if (!bytes.starts_with(Composite::tag_of(type))) {
    return false;
  }
  if (type.is_array) {
    return is_array_of(type.element(), ArrayView(bytes));
  }
  return type == kJsonb ? is_jsonb_node(bytes.body(), 0) : bytes.body().size() == sizeof(Interval);
}

constexpr const char* kMalformedValue = "a value is not one that its type can have";

}  // namespace

void require_well_formed(const Vector& values) {
  with_physical(values.type(), [&]<typename T>() {
    const Vector entries = values.form() == Vector::Form::kDictionary ? values.entries() : values;
    const VectorReader<T> reader = entries.reader<T>();
    for (size_t row = 0; row < entries.size(); ++row) {
      require_intact(reader.is_null(row) || is_value_of(values.type(), reader[row]),
                     kMalformedValue);
    }
  });
}

void require_well_formed(const Value& value) {
  with_physical(value.type(), [&]<typename T>() {
    require_intact(value.is_null() || is_value_of(value.type(), value.as<T>()), kMalformedValue);
  });
}

}  // namespace winnow

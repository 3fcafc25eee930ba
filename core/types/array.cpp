#include "core/types/array.h"

#include <array>
#include <bit>
#include <ranges>

namespace winnow {
namespace {

constexpr uint8_t kMoreBytesBit = 0x80;
constexpr size_t kScaleBytes = 2;

/// Bytes of an element that is a number, lowest first.
class NumberBytes {
 public:
  void append_fixed(uint64_t number, size_t count) {
    for (; count > 0; --count, number >>= 8) {
      bytes_[size_++] = static_cast<char>(number);
    }
  }

  /// Two's complement in as few bytes as hold it, which for 0 is none.
  void append_shortest(Int128 number) {
    for (Int128 sign = 0; number != sign; number >>= 8) {
      bytes_[size_++] = static_cast<char>(number);
      sign = static_cast<int8_t>(number) < 0 ? -1 : 0;
    }
  }

  std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  std::array<char, kScaleBytes + sizeof(Int128)> bytes_{};
  size_t size_ = 0;
};

Int128 read_signed(std::string_view bytes) {
  Uint128 number = !bytes.empty() && static_cast<int8_t>(bytes.back()) < 0 ? ~Uint128{0} : 0;
  for (const char byte : std::views::reverse(bytes)) {
    number = number << 8 | static_cast<uint8_t>(byte);
  }
  return static_cast<Int128>(number);
}

}  // namespace

template <typename T>
T ArrayElement::as() const {
  if constexpr (kIsBytes<T>) {
    return T(content_);
  } else if constexpr (std::is_same_v<T, Decimal>) {
    return {read_signed(content_.substr(kScaleBytes)),
            static_cast<int32_t>(read_signed(content_.substr(0, kScaleBytes)))};
  } else if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(static_cast<int64_t>(read_signed(content_)));
  } else {
    return static_cast<T>(read_signed(content_));
  }
}

template bool ArrayElement::as() const;
template int64_t ArrayElement::as() const;
template double ArrayElement::as() const;
template Decimal ArrayElement::as() const;
template std::string_view ArrayElement::as() const;
template Composite ArrayElement::as() const;

Value ArrayElement::to_value(Type element_type) const {
  return with_physical(element_type, [&]<typename T>() {
    return is_null_ ? Value(element_type) : Value::of(element_type, as<T>());
  });
}

ArrayView::Iterator& ArrayView::Iterator::operator++() {
  is_past_end_ = rest_.empty();
  size_t header = 0;
  for (int shift = 0; !rest_.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    header |= static_cast<size_t>(byte & ~kMoreBytesBit) << shift;
    if ((byte & kMoreBytesBit) == 0) {
      break;
    }
  }
  element_.is_null_ = header == 0;
  element_.content_ = rest_.substr(0, header == 0 ? 0 : header - 1);
  rest_.remove_prefix(element_.content_.size());
  return *this;
}

size_t ArrayView::size() const {
  return std::ranges::distance(begin(), end());
}

void ArrayWriter::add(bool value) {
  add(static_cast<int64_t>(value));
}

void ArrayWriter::add(int64_t value) {
  NumberBytes content;
  content.append_shortest(value);
  add(content.view());
}

void ArrayWriter::add(double value) {
  add(std::bit_cast<int64_t>(value));
}

void ArrayWriter::add(const Decimal& value) {
  NumberBytes content;
  content.append_fixed(value.scale, kScaleBytes);
  content.append_shortest(value.unscaled);
  add(content.view());
}

void ArrayWriter::add(std::string_view bytes) {
  size_t header = bytes.size() + 1;
  for (; header >= kMoreBytesBit; header >>= 7) {
    bytes_ += static_cast<char>(header | kMoreBytesBit);
  }
  bytes_ += static_cast<char>(header);
  bytes_ += bytes;
}

void ArrayWriter::add_element(ArrayElement element) {
  if (element.is_null()) {
    add_null();
  } else {
    add(element.content_);
  }
}

void ArrayWriter::add_value(const Value& value) {
  if (value.is_null()) {
    add_null();
  } else {
    with_physical(value.type(), [&]<typename T>() { add(value.as<T>()); });
  }
}

int compare_elements(ArrayElement left, ArrayElement right, Type element_type) {
  if (left.is_null() || right.is_null()) {
    return three_way(left.is_null(), right.is_null());
  }
  return with_physical(element_type,
                       [&]<typename T>() { return three_way(left.as<T>(), right.as<T>()); });
}

int compare_arrays(Composite left, Composite right) {
  const Type element_type = left.type().element();
  auto first = ArrayView(left).begin();
  auto second = ArrayView(right).begin();
  for (; first != ArrayView::end() && second != ArrayView::end(); ++first, ++second) {
    if (const int order = compare_elements(*first, *second, element_type); order != 0) {
      return order;
    }
  }
  return three_way(first != ArrayView::end(), second != ArrayView::end());
}

uint64_t hash_array(Composite array) {
  return with_physical(array.type().element(), [&]<typename T>() {
    uint64_t hash = 0;
    for (const ArrayElement element : ArrayView(array)) {
      hash = mix(hash + (element.is_null() ? 1 : hash_value(element.as<T>())));
    }
    return hash;
  });
}

}  // namespace winnow

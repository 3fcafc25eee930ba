#include "core/spark/xxhash64.h"

#include <bit>
#include <cmath>
#include <limits>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "core/error.h"
#include "core/text_form.h"

namespace winnow::spark {
namespace {

constexpr int64_t kFirstWideNumber = 1'000'000'000'000'000'000;

int64_t hash_bytes(std::string_view bytes, int64_t seed) {
  return static_cast<int64_t>(XXH64(bytes.data(), bytes.size(), static_cast<uint64_t>(seed)));
}

template <typename Number>
int64_t hash_number(Number number, int64_t seed) {
  if constexpr (std::is_floating_point_v<Number>) {
    // Adding zero turns -0 into 0.
    number = std::isnan(number) ? std::numeric_limits<Number>::quiet_NaN() : number + Number{0};
  }
  return hash_bytes({reinterpret_cast<const char*>(&number), sizeof(number)}, seed);
}

int64_t hash_decimal(const Decimal& value, int64_t seed) {
  const bool is_narrow = value.unscaled > -kFirstWideNumber && value.unscaled < kFirstWideNumber &&
                         value.scale >= 0 && value.scale <= kMaxNarrowDigits;
  return is_narrow ? hash_number(static_cast<int64_t>(value.unscaled), seed)
                   : hash_bytes(wide_decimal_bytes(value), seed);
}

/// Gives each hash whose row is not NULL the result of `hash(row's value, that hash)`.
template <typename T, typename Hash>
void chain(const Vector& values, Rows rows, std::span<int64_t> hashes, Hash hash) {
  const VectorReader<T> reader = values.reader<T>();
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!reader.is_null(rows[index])) {
      hashes[index] = hash(reader[rows[index]], hashes[index]);
    }
  }
}

/// For values that are held as `T`, and that Spark holds as `Number`.
template <typename T, typename Number>
void chain_numbers(const Vector& values, Rows rows, std::span<int64_t> hashes) {
  chain<T>(values, rows, hashes,
           [](T value, int64_t seed) { return hash_number(static_cast<Number>(value), seed); });
}

void chain_texts(const Vector& values, Rows rows, std::span<int64_t> hashes) {
  const TimeZone any_zone;
  std::string text;
  for (size_t index = 0; index < rows.size(); ++index) {
    if (!values.is_null(rows[index])) {
      text.clear();
      format_row(values, rows[index], any_zone, text);
      hashes[index] = hash_bytes(text, hashes[index]);
    }
  }
}

void chain_arrays(const Vector& arrays, Rows rows, std::span<int64_t> hashes) {
  chain<Composite>(arrays, rows, hashes, [&](Composite array, int64_t hash) {
    const Vector elements = elements_of(Value::of(arrays.type(), array));
    for (uint32_t element = 0; element < elements.size(); ++element) {
      chain_xxhash64(elements, {&element, 1}, {&hash, 1});
    }
    return hash;
  });
}

}  // namespace

bool is_hashable(Type type) {
  return (type.is_storable() || type.element() == kPgName) &&
         type.element().physical() != Physical::kComposite;
}

void chain_xxhash64(const Vector& values, Rows rows, std::span<int64_t> hashes) {
  if (!is_hashable(values.type())) {
    throw Error(sqlstate::kDatatypeMismatch, "xxhash64 cannot hash a value of type {}",
                values.type().name())
        .with_hint("Spark has no such type. Cast the value to text.");
  }
  if (values.type().is_array) {
    return chain_arrays(values, rows, hashes);
  }
  switch (values.type().id) {
    case TypeId::kBoolean:
      return chain_numbers<bool, int32_t>(values, rows, hashes);
    case TypeId::kSmallInt:
    case TypeId::kInteger:
    case TypeId::kDate:
      return chain_numbers<int64_t, int32_t>(values, rows, hashes);
    case TypeId::kBigInt:
    case TypeId::kTimestamp:
    case TypeId::kTimestampTz:
      return chain_numbers<int64_t, int64_t>(values, rows, hashes);
    case TypeId::kReal:
      return chain_numbers<double, float>(values, rows, hashes);
    case TypeId::kDouble:
      return chain_numbers<double, double>(values, rows, hashes);
    case TypeId::kNumeric:
      return chain<Decimal>(values, rows, hashes, hash_decimal);
    case TypeId::kUuid:
    case TypeId::kInet:
    case TypeId::kCidr:
      return chain_texts(values, rows, hashes);
    default:
      return chain<std::string_view>(values, rows, hashes, hash_bytes);
  }
}

// The fewest big-endian bytes that keep the sign.
std::string wide_decimal_bytes(const Decimal& value) {
  if (value.scale < 0) {
    throw Error(sqlstate::kNumericValueOutOfRange,
                "xxhash64 cannot hash a number of more than 38 digits");
  }
  std::string bytes;
  Int128 rest = value.unscaled;
  do {
    bytes.insert(bytes.begin(), static_cast<char>(rest));
    rest >>= 8;
  } while (rest != (static_cast<int8_t>(bytes.front()) < 0 ? -1 : 0));
  return bytes;
}

std::vector<int64_t> hash_join_keys(const Vector& keys, Rows rows) {
  std::vector<int64_t> hashes(rows.size(), kInitialHash);
  if (keys.type().physical() == Physical::kBytes) {
    chain<std::string_view>(keys, rows, hashes, hash_bytes);
  } else if (keys.type() == kNumeric) {
    chain<Decimal>(keys, rows, hashes, [](const Decimal& key, int64_t seed) {
      const Decimal shortest = key.normalized();
      return hash_number(shortest.scale, hash_number(shortest.unscaled, seed));
    });
  } else {
    chain_xxhash64(keys, rows, hashes);
  }
  return hashes;
}

}  // namespace winnow::spark

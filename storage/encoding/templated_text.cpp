#include "storage/encoding/templated_text.h"

#include <algorithm>
#include <charconv>

#include <absl/container/flat_hash_map.h>

#include "core/text.h"
#include "storage/encoding/compressed_bytes.h"
#include "storage/encoding/packed_integers.h"

namespace winnow {
namespace {

constexpr char kNumberMark = '0';
/// So that a number fits a bigint. A longer run of digits is several numbers.
constexpr size_t kMostDigits = 18;

// Readers depend on neither of these.
constexpr size_t kFewestRowsPerTemplate = 16;
constexpr size_t kMostNumbersPerRow = 32;

struct Number {
  int64_t value = 0;
  int64_t leading_zeros = 0;
};

/// Returns false if the text has too many numbers.
bool split(std::string_view text, std::string& shape, std::vector<Number>& numbers) {
  shape.resize(text.size());
  char* next = shape.data();
  for (size_t at = 0, count = 0; at < text.size();) {
    if (!is_digit(text[at])) {
      *next++ = text[at++];
      continue;
    }
    if (++count > kMostNumbersPerRow) {
      return false;
    }
    Number number{0, -1};
    for (const size_t end = std::min(at + kMostDigits, text.size()); at < end && is_digit(text[at]);
         ++at) {
      number.leading_zeros += number.value == 0 ? 1 : 0;
      number.value = 10 * number.value + (text[at] - '0');
    }
    numbers.push_back(number);
    *next++ = kNumberMark;
  }
  shape.resize(next - shape.data());
  return true;
}

/// The rows of one template, while they are written.
struct Family {
  std::string shape;
  size_t row_count = 0;
  std::vector<Number> numbers = {};  ///< Row after row.

  void put_numbers(std::string& out) const {
    const size_t places = numbers.size() / row_count;
    std::vector<int64_t> column(row_count);
    for (size_t place = 0; place < places; ++place) {
      for (const auto part : {&Number::value, &Number::leading_zeros}) {
        for (size_t row = 0; row < row_count; ++row) {
          column[row] = numbers[row * places + place].*part;
        }
        put_packed(column, out);
      }
    }
  }
};

/// The same while they are read.
class Template {
 public:
  Template(std::string_view shape, size_t row_count, ByteReader& reader) : rest_(shape) {
    for (size_t mark = 0; (mark = rest_.find(kNumberMark)) != std::string_view::npos;
         rest_.remove_prefix(mark + 1)) {
      places_.push_back({rest_.substr(0, mark), {reader, row_count}, {reader, row_count}});
    }
    most_bytes_ = shape.size() + places_.size() * kMostDigits;
  }

  size_t most_bytes() const { return most_bytes_; }

  /// Writes the value of the `rank`th row that has this template, and returns its end.
  char* write(size_t rank, char* out) const {
    for (const Place& place : places_) {
      out = std::ranges::copy(place.text_before, out).out;
      char* const limit = out + kMostDigits;
      for (int64_t zeros = place.leading_zeros[rank]; zeros > 0 && out < limit; --zeros) {
        *out++ = '0';
      }
      const auto [end, error] =
          std::to_chars(out, limit, static_cast<uint64_t>(place.values[rank]));
      if (error != std::errc()) {
        require_intact(false, "a number has too many digits");
      }
      out = end;
    }
    return std::ranges::copy(rest_, out).out;
  }

 private:
  struct Place {
    std::string_view text_before;
    PackedIntegers values;
    PackedIntegers leading_zeros;
  };

  std::vector<Place> places_;
  std::string_view rest_;
  size_t most_bytes_ = 0;
};

}  // namespace

bool try_put_templated(std::span<const std::string_view> values, std::string& out) {
  absl::flat_hash_map<std::string, size_t> code_of;
  std::vector<Family> families;
  std::vector<int64_t> codes;
  std::string shape;
  std::vector<Number> numbers;
  for (const std::string_view value : values) {
    numbers.clear();
    if (!split(value, shape, numbers)) {
      return false;
    }
    const auto [entry, is_new] = code_of.try_emplace(shape, families.size());
    if (code_of.size() * kFewestRowsPerTemplate > values.size()) {
      return false;
    }
    Family& family = is_new ? families.emplace_back(Family{shape}) : families[entry->second];
    ++family.row_count;
    family.numbers.insert(family.numbers.end(), numbers.begin(), numbers.end());
    codes.push_back(static_cast<int64_t>(entry->second));
  }
  if (families.empty()) {
    return false;
  }

  std::vector<std::string_view> shapes(families.size());
  std::ranges::transform(families, shapes.begin(), &Family::shape);
  put_varint(shapes.size(), out);
  put_compressed(shapes, out);
  put_packed(codes, out);
  for (const Family& family : families) {
    family.put_numbers(out);
  }
  return true;
}

Vector read_templates(ByteReader& reader, size_t count, Type type) {
  const size_t template_count = reader.varint(count);
  Vector shapes = Vector::flat(type, template_count);
  read_compressed(reader, template_count, select_all(template_count), shapes);
  const auto codes = allocate_array<uint32_t>(count);
  PackedIntegers(reader, count).read(select_all(count), codes.get());
  require_codes_below({codes.get(), count}, template_count);
  return Vector::dictionary(std::move(shapes), codes, count);
}

void read_templated(ByteReader& reader, size_t count, Rows rows, Vector& into) {
  const Vector shapes = read_templates(reader, count, into.type());
  const uint32_t* codes = shapes.codes().get();
  std::vector<uint32_t> row_counts(shapes.entry_count());
  std::vector<uint32_t> ranks(count);
  for (size_t row = 0; row < count; ++row) {
    ranks[row] = row_counts[codes[row]]++;
  }
  std::vector<Template> templates;
  templates.reserve(row_counts.size());
  for (size_t code = 0; code < row_counts.size(); ++code) {
    templates.emplace_back(shapes.reader<std::string_view>().entries[code], row_counts[code],
                           reader);
  }

  size_t most_bytes = 1;
  for (const uint32_t row : rows) {
    most_bytes += templates[codes[row]].most_bytes();
  }
  char* next = into.heap().allocate(most_bytes);
  auto* values = into.mutable_values<std::string_view>();
  for (const uint32_t row : rows) {
    char* const end = templates[codes[row]].write(ranks[row], next);
    *values++ = {next, end};
    next = end;
  }
}

}  // namespace winnow

#include "storage/encoding/block_codec.h"

#include <algorithm>

#include "core/error.h"
#include "core/vector/few_codes.h"
#include "storage/encoding/compressed_bytes.h"
#include "storage/encoding/packed_decimals.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/patterned_bytes.h"
#include "storage/encoding/scaled_doubles.h"
#include "storage/encoding/templated_text.h"

namespace winnow {
namespace {

/// The first byte of each part. The numbers are stored.
enum class Tag : uint8_t {
  kSharedCodes = 1,
  kDictionary = 2,
  kNullable = 3,
  kPacked = 4,
  kScaled = 5,
  kPatterned = 6,
  kCompressed = 7,
  kDecimals = 8,
  kTemplated = 9,
};

/// Writes `tag` and what `try_put` writes, unless that declines.
template <typename Function>
bool try_tagged(Tag tag, std::string& out, Function try_put) {
  put_fixed(tag, out);
  if (try_put()) {
    return true;
  }
  out.pop_back();
  return false;
}

template <typename T>
int64_t to_word(T value) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<int64_t>(value);
  } else {
    return static_cast<int64_t>(value);
  }
}

template <typename T>
T from_word(int64_t word) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <typename T>
void put_words(std::span<const T> values, std::string& out) {
  std::vector<int64_t> words(values.size());
  std::ranges::transform(values, words.begin(), to_word<T>);
  put_fixed(Tag::kPacked, out);
  put_packed(words, out);
}

template <typename T>
std::span<const T> values_of(const Vector& flat) {
  return {flat.reader<T>().entries, flat.size()};
}

/// Templates are quicker to read than frames of zstd, so they are kept unless they are much larger.
void put_templated_or_compressed(std::span<const std::string_view> values, std::string& out) {
  constexpr size_t kRatioBeyondDoubt = 6;
  size_t plain_bytes = 0;
  for (const std::string_view value : values) {
    plain_bytes += value.size();
  }
  std::string templated;
  try_tagged(Tag::kTemplated, templated, [&] { return try_put_templated(values, templated); });

  std::string compressed;
  if (templated.empty() || templated.size() * kRatioBeyondDoubt > plain_bytes) {
    put_fixed(Tag::kCompressed, compressed);
    put_compressed(values, compressed);
  }
  const bool keeps_templates =
      compressed.empty() || (!templated.empty() && 4 * templated.size() <= 5 * compressed.size());
  out += keeps_templates ? templated : compressed;
}

void put_bytes(std::span<const std::string_view> values, Type type, std::string& out) {
  const bool is_prose = type.is_string() || type == kJsonb || type.is_array;
  if (try_tagged(Tag::kPatterned, out, [&] { return try_put_patterned(values, is_prose, out); })) {
    return;
  }
  if (type.is_string()) {
    put_templated_or_compressed(values, out);
  } else {
    put_fixed(Tag::kCompressed, out);
    put_compressed(values, out);
  }
}

void put_present(const Vector& present, std::string& out) {
  switch (present.type().physical()) {
    case Physical::kBool:
      put_words(values_of<bool>(present), out);
      break;
    case Physical::kInt64:
      put_words(values_of<int64_t>(present), out);
      break;
    case Physical::kDouble:
      if (const auto values = values_of<double>(present);
          !try_tagged(Tag::kScaled, out, [&] { return try_put_scaled(values, out); })) {
        put_words(values, out);
      }
      break;
    case Physical::kDecimal:
      put_fixed(Tag::kDecimals, out);
      put_decimals(values_of<Decimal>(present), out);
      break;
    case Physical::kBytes:
    case Physical::kComposite:
      put_bytes(values_of<std::string_view>(present), present.type(), out);
      break;
  }
}

/// Where more than one entry in this many pass, their tails may not tell them apart.
constexpr size_t kEntriesPerPass = 8;

void keep_by_codes(const PackedIntegers& packed, size_t entry_count, Rows wanted, Selection& rows) {
  const auto codes = std::make_unique_for_overwrite<uint32_t[]>(rows.size());
  packed.read(rows, codes.get());
  require_codes_below({codes.get(), rows.size()}, entry_count);
  if (wanted.size() <= kFewCodes && has_no_gaps(rows)) {
    return keep_few_codes(codes.get(), wanted, rows);
  }
  std::vector<uint8_t> is_wanted(entry_count);
  for (const uint32_t code : wanted) {
    is_wanted[code] = 1;
  }
  keep_rows(rows, [&, next = codes.get()](uint32_t /*row*/) mutable { return is_wanted[*next++]; });
}

/// Returns the codes that are in use, and makes each its position among those.
Selection renumber(std::span<uint32_t> codes) {
  Selection used(codes.begin(), codes.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (uint32_t& code : codes) {
    code = static_cast<uint32_t>(std::ranges::lower_bound(used, code) - used.begin());
  }
  return used;
}

/// Reads a block's parts from the outside in. Each step is given the tag that begins its part.
class BlockDecoder {
 public:
  explicit BlockDecoder(const EncodedBlock& block) : block_(block), reader_(block.bytes) {}

  Vector decode(Rows rows) {
    const Tag tag = next_tag();
    if (const EncodedBlock* entries = block_.undecoded_dictionary;
        entries && tag == Tag::kSharedCodes) {
      const auto codes = read_codes(rows, entries->row_count);
      const Selection used = renumber({codes.get(), rows.size()});
      return Vector::dictionary(decode_block(*entries, used), codes, rows.size());
    }
    if (tag == Tag::kSharedCodes) {
      require_intact(block_.shared_dictionary != nullptr, "a dictionary is missing");
      const Vector& entries = *block_.shared_dictionary;
      return Vector::dictionary(entries, read_codes(rows, entries.size()), rows.size());
    }
    return tag == Tag::kDictionary ? read_dictionary(rows)
                                   : read_values(tag, block_.row_count, rows);
  }

 private:
  Tag next_tag() { return reader_.fixed<Tag>(); }

  std::shared_ptr<uint32_t[]> read_codes(Rows rows, size_t entry_count) {
    auto codes = allocate_array<uint32_t>(rows.size());
    PackedIntegers(reader_, block_.row_count).read(rows, codes.get());
    require_codes_below({codes.get(), rows.size()}, entry_count);
    return codes;
  }

  Vector read_dictionary(Rows rows) {
    const size_t entry_count = reader_.varint(block_.row_count);
    const auto codes = read_codes(rows, entry_count);

    // For a few rows, decode only the entries that they use.
    constexpr size_t kFewRows = 32;
    const Selection used =
        rows.size() > kFewRows ? select_all(entry_count) : renumber({codes.get(), rows.size()});
    return Vector::dictionary(read_values(next_tag(), entry_count, used), codes, rows.size());
  }

  Vector read_values(Tag tag, size_t count, Rows rows) {
    if (tag != Tag::kNullable) {
      return read_present(tag, count, rows);
    }

    // Only the values that are present are stored, so a row is found by its rank among them.
    const PackedIntegers is_present(reader_, count);
    std::vector<uint32_t> rank(count + 1);
    for (size_t row = 0; row < count; ++row) {
      rank[row + 1] = rank[row] + (is_present[row] != 0 ? 1 : 0);
    }
    const auto is_null = [&](uint32_t row) { return rank[row + 1] == rank[row]; };
    Selection wanted;
    for (const uint32_t row : rows) {
      if (!is_null(row)) {
        wanted.push_back(rank[row]);
      }
    }

    Vector values = read_present(next_tag(), rank.back(), wanted, rows.size());
    with_physical(block_.type, [&]<typename T>() {
      T* slots = values.mutable_values<T>();
      size_t remaining = wanted.size();
      for (size_t index = rows.size(); index-- > 0;) {
        if (is_null(rows[index])) {
          values.set_null(index);
        } else {
          slots[index] = slots[--remaining];
        }
      }
    });
    return values;
  }

  /// The result has room for `capacity` rows if that is more.
  Vector read_present(Tag tag, size_t count, Rows rows, size_t capacity = 0) {
    Vector values = Vector::flat(block_.type, std::max(rows.size(), capacity));
    const Physical physical = block_.type.physical();
    if (physical == Physical::kBytes && tag == Tag::kTemplated) {
      read_templated(reader_, count, rows, values);
    } else if (physical == Physical::kBytes || physical == Physical::kComposite) {
      require_intact(tag == Tag::kPatterned || tag == Tag::kCompressed, "an unknown encoding");
      values.heap().keep_alive(block_.owner);
      (tag == Tag::kPatterned ? read_patterned : read_compressed)(reader_, count, rows, values);
    } else if (physical == Physical::kDecimal && tag == Tag::kDecimals) {
      read_decimals(reader_, count, rows, values);
    } else if (physical == Physical::kDouble && tag == Tag::kScaled) {
      read_scaled(reader_, count, rows, values);
    } else {
      require_intact(tag == Tag::kPacked, "an unknown encoding");
      read_words(count, rows, values);
    }
    return values;
  }

  void read_words(size_t count, Rows rows, Vector& into) {
    const PackedIntegers words(reader_, count);
    with_physical(block_.type, [&]<typename T>() {
      if constexpr (std::is_same_v<T, int64_t>) {
        words.read(rows, into.mutable_values<T>());
      } else if constexpr (std::is_arithmetic_v<T>) {
        std::ranges::transform(rows, into.mutable_values<T>(),
                               [words](uint32_t row) { return from_word<T>(words[row]); });
      } else {
        require_intact(false, "an unknown encoding");
      }
    });
  }

  const EncodedBlock& block_;
  ByteReader reader_;
};

}  // namespace

void put_values(const Vector& values, std::string& out) {
  WINNOW_CHECK(values.form() == Vector::Form::kFlat);
  if (!values.may_have_nulls()) {
    put_present(values, out);
    return;
  }
  Selection present = select_all(values.size());
  keep_rows(present, [&](uint32_t row) { return !values.is_null(row); });
  std::vector<int64_t> is_present(values.size());
  for (const uint32_t row : present) {
    is_present[row] = 1;
  }
  put_fixed(Tag::kNullable, out);
  put_packed(is_present, out);
  put_present(values.take(present), out);
}

void put_dictionary(const Vector& entries, std::span<const int64_t> codes, std::string& out) {
  put_fixed(Tag::kDictionary, out);
  put_varint(entries.size(), out);
  put_packed(codes, out);
  put_values(entries, out);
}

void put_shared_codes(std::span<const int64_t> codes, std::string& out) {
  put_fixed(Tag::kSharedCodes, out);
  put_packed(codes, out);
}

Vector decode_block(const EncodedBlock& block, Rows rows) {
  return BlockDecoder(block).decode(rows);
}

bool screen_block(const EncodedBlock& block, const TailScreen& screen, Selection& rows) {
  ByteReader reader(block.bytes);
  if (reader.fixed<Tag>() != Tag::kDictionary) {
    return false;
  }
  const size_t entry_count = reader.varint(block.row_count);
  const PackedIntegers codes(reader, block.row_count);
  const std::optional<Selection> passed = reader.fixed<Tag>() == Tag::kPatterned
                                              ? screen_patterned(reader, entry_count, screen)
                                              : std::nullopt;
  if (!passed || passed->size() * kEntriesPerPass > entry_count) {
    return false;
  }
  passed->empty() ? rows.clear() : keep_by_codes(codes, entry_count, *passed, rows);
  return true;
}

std::optional<Vector> decode_templates(const EncodedBlock& block) {
  ByteReader reader(block.bytes);
  if (!block.type.is_string() || reader.fixed<Tag>() != Tag::kTemplated) {
    return std::nullopt;
  }
  Vector templates = read_templates(reader, block.row_count, block.type);
  templates.heap().keep_alive(block.owner);
  return templates;
}

}  // namespace winnow

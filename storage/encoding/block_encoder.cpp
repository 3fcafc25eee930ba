#include <algorithm>

#include "core/error.h"
#include "core/jsonb/jsonb.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/block_tag.h"
#include "storage/encoding/compressed_bytes.h"
#include "storage/encoding/distinct_column.h"
#include "storage/encoding/packed_decimals.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/patterned_bytes.h"
#include "storage/encoding/scaled_doubles.h"
#include "storage/encoding/split_objects.h"
#include "storage/encoding/templated_text.h"

namespace winnow {
namespace {

/// At all levels together. A look-up must open each, to put its row together.
constexpr size_t kMostSplitMembers = 64;

/// Writes `tag` and what `try_put` writes, unless that declines.
template <typename Function>
bool try_tagged(BlockTag tag, std::string& out, Function try_put) {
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
void put_words(std::span<const T> values, std::string& out) {
  std::vector<int64_t> words(values.size());
  std::ranges::transform(values, words.begin(), to_word<T>);
  put_fixed(BlockTag::kPacked, out);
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
  try_tagged(BlockTag::kTemplated, templated, [&] { return try_put_templated(values, templated); });

  std::string compressed;
  if (templated.empty() || templated.size() * kRatioBeyondDoubt > plain_bytes) {
    put_fixed(BlockTag::kCompressed, compressed);
    put_compressed(values, compressed);
  }
  const bool keeps_templates =
      compressed.empty() || (!templated.empty() && 4 * templated.size() <= 5 * compressed.size());
  out += keeps_templates ? templated : compressed;
}

bool starts_with_object(const SplitObjects::Member& member) {
  const VectorReader<Composite> values = member.values.reader<Composite>();
  size_t row = 0;
  while (values.is_null(row)) {
    ++row;
  }
  return Jsonb(values[row]).is_object();
}

/// Writes a block's parts from the outside in.
class BlockEncoder {
 public:
  /// It may split off so many members of jsonb objects, at so many levels.
  explicit BlockEncoder(std::string& out, size_t members = kMostSplitMembers,
                        size_t levels = kMostSplitLevels)
      : out_(out), members_(levels > 0 ? members : 0), levels_(levels) {}

  void write_dictionary(const Vector& entries, std::span<const int64_t> codes) {
    put_fixed(BlockTag::kDictionary, out_);
    put_varint(entries.size(), out_);
    put_packed(codes, out_);
    write_values(entries);
  }

  void write_values(const Vector& values) {
    WINNOW_CHECK(values.form() == Vector::Form::kFlat);
    if (!values.may_have_nulls()) {
      write_present(values);
      return;
    }
    Selection present = select_all(values.size());
    keep_rows(present, [&](uint32_t row) { return !values.is_null(row); });
    std::vector<int64_t> is_present(values.size());
    for (const uint32_t row : present) {
      is_present[row] = 1;
    }
    put_fixed(BlockTag::kNullable, out_);
    put_packed(is_present, out_);
    write_present(values.take(present));
  }

 private:
  void write_present(const Vector& present) {
    switch (present.type().physical()) {
      case Physical::kBool:
        put_words(values_of<bool>(present), out_);
        break;
      case Physical::kInt64:
        put_words(values_of<int64_t>(present), out_);
        break;
      case Physical::kDouble:
        if (const auto values = values_of<double>(present);
            !try_tagged(BlockTag::kScaled, out_, [&] { return try_put_scaled(values, out_); })) {
          put_words(values, out_);
        }
        break;
      case Physical::kDecimal:
        put_fixed(BlockTag::kDecimals, out_);
        put_decimals(values_of<Decimal>(present), out_);
        break;
      case Physical::kBytes:
      case Physical::kComposite:
        write_bytes(values_of<std::string_view>(present), present.type());
        break;
    }
  }

  void write_bytes(std::span<const std::string_view> values, Type type) {
    const bool is_prose = type.is_string() || type == kJsonb || type.is_array;
    if (try_tagged(BlockTag::kPatterned, out_,
                   [&] { return try_put_patterned(values, is_prose, out_); })) {
      return;
    }
    if (type.is_string()) {
      put_templated_or_compressed(values, out_);
    } else if (const auto split = SplitObjects::of(values, type == kJsonb ? members_ : 0)) {
      write_split(*split);
    } else {
      put_fixed(BlockTag::kCompressed, out_);
      put_compressed(values, out_);
    }
  }

  void write_split(const SplitObjects& split) {
    const size_t nested = std::ranges::count_if(split.members, starts_with_object);
    const size_t members_each = (members_ - split.members.size()) / std::max<size_t>(nested, 1);
    put_fixed(BlockTag::kSplit, out_);
    put_varint(split.members.size(), out_);
    for (const SplitObjects::Member& member : split.members) {
      put_string(member.name, out_);
      write_column(member.values, members_each);
    }
    write_column(split.remainders, 0);
  }

  /// As a block of its own, after its size.
  void write_column(const Vector& values, size_t members) {
    const auto column = DistinctColumn::of({&values, 1}, select_all(values.size()), values.size());
    const size_t nulls = column.null_id ? std::ranges::count(column.row_ids, *column.null_id) : 0;
    std::string block;
    BlockEncoder inner(block, members, levels_ - 1);
    if (does_dictionary_pay(column.values.size(), values.size() - nulls)) {
      inner.write_dictionary(column.values,
                             std::vector<int64_t>(column.row_ids.begin(), column.row_ids.end()));
    } else {
      inner.write_values(values);
    }
    put_string(block, out_);
  }

  std::string& out_;
  size_t members_;
  size_t levels_;
};

}  // namespace

void put_values(const Vector& values, std::string& out) {
  BlockEncoder(out).write_values(values);
}

void put_dictionary(const Vector& entries, std::span<const int64_t> codes, std::string& out) {
  BlockEncoder(out).write_dictionary(entries, codes);
}

void put_shared_codes(std::span<const int64_t> codes, std::string& out) {
  put_fixed(BlockTag::kSharedCodes, out);
  put_packed(codes, out);
}

}  // namespace winnow

#include <algorithm>

#include "core/error.h"
#include "storage/encoding/block_codec.h"
#include "storage/encoding/block_tag.h"
#include "storage/encoding/compressed_bytes.h"
#include "storage/encoding/packed_decimals.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/patterned_bytes.h"
#include "storage/encoding/scaled_doubles.h"
#include "storage/encoding/split_objects.h"
#include "storage/encoding/templated_text.h"
#include "storage/encoding/value_check.h"

namespace winnow {
namespace {

template <typename T>
T from_word(int64_t word) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<double>(word);
  } else {
    return static_cast<T>(word);
  }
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

/// The rows of `entries` that the codes pick. It may be a dictionary itself.
Vector pick(const Vector& entries, std::shared_ptr<const uint32_t[]> codes, size_t size) {
  return entries.form() == Vector::Form::kDictionary
             ? entries.take({codes.get(), size})
             : Vector::dictionary(entries, std::move(codes), size);
}

/// Only the values that are present are stored, so a row is found by its rank among them.
class Presence {
 public:
  Presence(ByteReader& reader, size_t count) : ranks_(count + 1) {
    const PackedIntegers is_present(reader, count);
    for (size_t row = 0; row < count; ++row) {
      ranks_[row + 1] = ranks_[row] + (is_present[row] != 0 ? 1 : 0);
    }
  }

  size_t count() const { return ranks_.back(); }

  /// Of those rows that are present.
  Selection ranks_of(Rows rows) const {
    Selection ranks;
    for (const uint32_t row : rows) {
      if (!is_null(row)) {
        ranks.push_back(ranks_[row]);
      }
    }
    return ranks;
  }

  /// Moves the `present` values at the start of a flat vector to the places of their rows.
  void spread_in_place(Rows rows, size_t present, Vector& values) const {
    with_physical(values.type(), [&]<typename T>() {
      T* slots = values.mutable_values<T>();
      for (size_t index = rows.size(); index-- > 0;) {
        if (is_null(rows[index])) {
          values.set_null(index);
        } else {
          slots[index] = slots[--present];
        }
      }
    });
  }

  /// The same as a dictionary, for values that are shared or are a dictionary already.
  Vector spread(Rows rows, const Vector& present) const {
    const size_t null_code = present.entry_count();
    Vector entries = Vector::flat(present.type(), null_code + 1);
    entries.copy_to(0, present.entries());
    entries.set_null(null_code);
    const auto codes = allocate_array<uint32_t>(rows.size());
    const VectorReader<char> values = present.reader<char>();
    for (size_t index = 0, next = 0; index < rows.size(); ++index) {
      codes.get()[index] =
          static_cast<uint32_t>(is_null(rows[index]) ? null_code : values.entry_of(next++));
    }
    return Vector::dictionary(entries, codes, rows.size());
  }

 private:
  bool is_null(uint32_t row) const { return ranks_[row + 1] == ranks_[row]; }

  std::vector<uint32_t> ranks_;
};

/// Reads a block's parts from the outside in. Each step is given the tag that begins its part.
class BlockDecoder {
 public:
  BlockDecoder(const EncodedBlock& block, MemberPath path, DecodedParts* decoded, size_t level = 0)
      : block_(block), reader_(block.bytes), path_(path), decoded_(decoded), level_(level) {}

  Vector decode(Rows rows) {
    const BlockTag tag = next_tag();
    if (tag == BlockTag::kSharedCodes) {
      return narrowed(read_shared_codes(rows));
    }
    return tag == BlockTag::kDictionary ? read_dictionary(rows)
                                        : read_values(tag, block_.row_count, rows);
  }

 private:
  BlockTag next_tag() { return reader_.fixed<BlockTag>(); }

  std::shared_ptr<uint32_t[]> read_codes(Rows rows, size_t entry_count) {
    auto codes = allocate_array<uint32_t>(rows.size());
    PackedIntegers(reader_, block_.row_count).read(rows, codes.get());
    require_codes_below({codes.get(), rows.size()}, entry_count);
    return codes;
  }

  /// For values that the decoder is about to look into.
  void check_unless_trusted(const Vector& values) const {
    if (!block_.is_trusted) {
      require_well_formed(values);
    }
  }

  Vector narrowed(Vector values) const {
    if (path_.empty()) {
      return values;
    }
    check_unless_trusted(values);
    return narrow_to_member(values, path_);
  }

  Vector read_shared_codes(Rows rows) {
    if (const EncodedBlock* entries = block_.undecoded_dictionary) {
      const auto codes = read_codes(rows, entries->row_count);
      const Selection used = renumber({codes.get(), rows.size()});
      return pick(decode_block(*entries, used), codes, rows.size());
    }
    require_intact(block_.shared_dictionary != nullptr, "a dictionary is missing");
    const Vector& entries = *block_.shared_dictionary;
    return pick(entries, read_codes(rows, entries.size()), rows.size());
  }

  Vector read_dictionary(Rows rows) {
    const size_t entry_count = reader_.varint(block_.row_count);
    const auto codes = read_codes(rows, entry_count);

    // For a few rows, decode only the entries that they use.
    constexpr size_t kFewRows = 32;
    const Selection used =
        rows.size() > kFewRows ? select_all(entry_count) : renumber({codes.get(), rows.size()});
    return pick(read_values(next_tag(), entry_count, used), codes, rows.size());
  }

  Vector read_values(BlockTag tag, size_t count, Rows rows) {
    if (tag != BlockTag::kNullable) {
      return path_.empty() ? read_present(tag, count, rows) : read_on_path(tag, count, rows);
    }
    const Presence presence(reader_, count);
    const Selection ranks = presence.ranks_of(rows);
    if (!path_.empty()) {
      return presence.spread(rows, read_on_path(next_tag(), presence.count(), ranks));
    }
    Vector values = read_present(next_tag(), presence.count(), ranks, rows.size());
    presence.spread_in_place(rows, ranks.size(), values);
    return values;
  }

  /// The result has room for `capacity` rows if that is more.
  Vector read_present(BlockTag tag, size_t count, Rows rows, size_t capacity = 0) {
    Vector values = Vector::flat(block_.type, std::max(rows.size(), capacity));
    const Physical physical = block_.type.physical();
    if (physical == Physical::kBytes && tag == BlockTag::kTemplated) {
      read_templated(reader_, count, rows, values);
    } else if (block_.type == kJsonb && tag == BlockTag::kSplit) {
      read_split(count, rows, values);
    } else if (physical == Physical::kBytes || physical == Physical::kComposite) {
      require_intact(tag == BlockTag::kPatterned || tag == BlockTag::kCompressed,
                     "an unknown encoding");
      values.heap().keep_alive(block_.owner);
      (tag == BlockTag::kPatterned ? read_patterned : read_compressed)(reader_, count, rows,
                                                                       values);
    } else if (physical == Physical::kDecimal && tag == BlockTag::kDecimals) {
      read_decimals(reader_, count, rows, values);
    } else if (physical == Physical::kDouble && tag == BlockTag::kScaled) {
      read_scaled(reader_, count, rows, values);
    } else {
      require_intact(tag == BlockTag::kPacked, "an unknown encoding");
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

  void read_split(size_t count, Rows rows, Vector& into) {
    SplitObjects split;
    for (uint64_t left = reader_.varint(); left > 0; --left) {
      const std::string_view name = reader_.string();
      split.members.push_back({name, read_column(reader_.string(), count, rows, {})});
    }
    split.remainders = read_column(reader_.string(), count, rows, {});
    check_unless_trusted(split.remainders);
    split.join(into);
  }

  Vector read_on_path(BlockTag tag, size_t count, Rows rows) {
    if (tag != BlockTag::kSplit) {
      return narrowed(read_or_reuse(tag, count, rows));
    }
    for (uint64_t left = reader_.varint(); left > 0; --left) {
      const std::string_view name = reader_.string();
      if (const std::string_view column = reader_.string(); name == path_.front()) {
        return objects_around({name, read_column(column, count, rows, path_.subspan(1))});
      }
    }
    return read_column(reader_.string(), count, rows, path_);
  }

  Vector read_or_reuse(BlockTag tag, size_t count, Rows rows) {
    const char* const start = reader_.rest().data();
    for (const DecodedPart& part : *decoded_) {
      if (part.start == start && std::ranges::equal(part.rows, rows)) {
        return part.values;
      }
    }
    decoded_->push_back({start, {rows.begin(), rows.end()}, read_present(tag, count, rows)});
    return decoded_->back().values;
  }

  /// One of those that objects were split into.
  Vector read_column(std::string_view bytes, size_t count, Rows rows, MemberPath path) const {
    require_intact(level_ < kMostSplitLevels, "objects are split too deeply");
    const EncodedBlock column{.bytes = bytes,
                              .owner = block_.owner,
                              .type = kJsonb,
                              .row_count = count,
                              .is_trusted = block_.is_trusted};
    return BlockDecoder(column, path, decoded_, level_ + 1).decode(rows);
  }

  const EncodedBlock& block_;
  ByteReader reader_;
  MemberPath path_;
  DecodedParts* decoded_;  ///< Only needed with a path.
  size_t level_;
};

}  // namespace

Vector decode_block(const EncodedBlock& block, Rows rows) {
  return BlockDecoder(block, {}, nullptr).decode(rows);
}

Vector decode_member(const EncodedBlock& block, Rows rows, MemberPath path, DecodedParts& decoded) {
  WINNOW_CHECK(block.type == kJsonb);
  return BlockDecoder(block, path, &decoded).decode(rows);
}

std::optional<Vector> decode_templates(const EncodedBlock& block) {
  ByteReader reader(block.bytes);
  if (!block.type.is_string() || reader.fixed<BlockTag>() != BlockTag::kTemplated) {
    return std::nullopt;
  }
  Vector templates = read_templates(reader, block.row_count, block.type);
  templates.heap().keep_alive(block.owner);
  return templates;
}

}  // namespace winnow

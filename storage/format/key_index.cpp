#include "storage/format/key_index.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "storage/encoding/bits.h"

namespace winnow {
namespace {

/// A bucket has 2^14 fingerprints for each of its keys, so that is the odds against a false match,
/// and the mean gap between neighbours.
constexpr int kGapBits = 14;

/// Larger pages take longer to read, and smaller ones more offsets in the manifest.
constexpr size_t kPageBits = size_t{512} * 8;
/// A search decodes half of one. Each costs about 20 bits.
constexpr size_t kBucketsPerPage = 8;

/// Says where in a section a hash belongs. Neither answer falls as the hash rises within a bucket.
class KeyPlaces {
 public:
  KeyPlaces(size_t key_count, size_t page_count)
      : buckets_per_page_(page_count == 1 ? 1 : kBucketsPerPage),
        bucket_count_(page_count * buckets_per_page_),
        range_((key_count / bucket_count_ + 1) << kGapBits) {}

  size_t buckets_per_page() const { return buckets_per_page_; }
  /// Among those of all the pages.
  size_t bucket_of(KeyHash key) const { return reduce(key, bucket_count_); }
  /// The product's overflow is the bucket, and what remains is the place within it.
  uint64_t fingerprint_of(KeyHash key) const { return reduce(key * bucket_count_, range_); }

 private:
  size_t buckets_per_page_;
  uint64_t bucket_count_;
  uint64_t range_;
};

/// Writes and reads the blocks of one key: their number, then a list or a bitmap, whichever is
/// less.
class BlockListCodec {
 public:
  explicit BlockListCodec(size_t block_count)
      : block_count_(block_count),
        number_bits_(static_cast<int>(std::bit_width(block_count - 1))) {}

  size_t bits_for(size_t length) const { return std::min(length * number_bits_, block_count_); }

  void put(Rows blocks, BitWriter& bits) const {
    bits.put_gamma(blocks.size());
    if (!is_bitmap(blocks.size())) {
      for (const uint32_t block : blocks) {
        bits.put(block, number_bits_);
      }
      return;
    }
    size_t next = 0;
    for (const uint32_t block : blocks) {
      bits.put_unary(block - next);
      next = block + 1;
    }
    bits.put_zeros(block_count_ - next);
  }

  /// Most keys have one block. With a branch for that, the next entry need not wait for this one.
  void skip(BitReader& bits) const {
    bits.skip(bits.next_bit() ? 1 + bits_for(1) : bits_for(bits.take_gamma()));
  }

  void mark(BitReader& bits, std::vector<bool>& blocks) const {
    const size_t length = bits.take_gamma();
    if (is_bitmap(length)) {
      for (size_t block = 0; block < block_count_; ++block) {
        blocks[block] = bits.take(1) != 0 || blocks[block];
      }
      return;
    }
    for (size_t listed = 0; listed < length; ++listed) {
      const size_t block = bits.take(number_bits_);
      require_intact(block < block_count_, "a block is out of range");
      blocks[block] = true;
    }
  }

 private:
  bool is_bitmap(size_t length) const { return length * number_bits_ > block_count_; }

  size_t block_count_;
  int number_bits_;
};

/// Goes through the entries of a bucket once, for fingerprints that ascend.
class BucketCursor {
 public:
  BucketCursor(ByteReader bucket, size_t most_entries, BlockListCodec codec)
      : codec_(codec), remaining_(bucket.varint(most_entries)), bits_(bucket.rest()) {
    advance();
  }

  /// Marks the blocks of every entry that has this fingerprint, and returns whether any has. Keys
  /// may share a fingerprint, so there may be several; a second call for it finds none.
  bool find(uint64_t fingerprint, std::vector<bool>& blocks) {
    // A copy can stay in registers.
    BucketCursor cursor = *this;
    while (cursor.current_ < fingerprint) {
      cursor.codec_.skip(cursor.bits_);
      cursor.advance();
    }
    *this = cursor;

    const bool found = current_ == fingerprint;
    while (current_ == fingerprint) {
      codec_.mark(bits_, blocks);
      advance();
    }
    return found;
  }

 private:
  static constexpr uint64_t kPastTheEnd = ~uint64_t{0};

  void advance() {
    if (remaining_ == 0) {
      current_ = kPastTheEnd;
      return;
    }
    --remaining_;
    current_ += bits_.take_rice(kGapBits);
  }

  BlockListCodec codec_;
  size_t remaining_;
  BitReader bits_;
  uint64_t current_ = 0;  ///< Of the entry whose blocks come next in the bits.
};

/// Goes through a page once, for keys that ascend.
class PageCursor {
 public:
  /// Keys that have the same are found together, or not at all.
  struct Place {
    size_t bucket;
    uint64_t fingerprint;

    bool operator==(const Place&) const = default;
  };

  PageCursor(std::string_view page, const StoredKeys& section, size_t block_count)
      : places_(section.key_count, section.page_count()),
        key_count_(section.key_count),
        codec_(block_count),
        rest_(page) {}

  Place place_of(KeyHash key) const {
    return {places_.bucket_of(key) & (places_.buckets_per_page() - 1), places_.fingerprint_of(key)};
  }

  /// As BucketCursor's.
  bool find(Place place, std::vector<bool>& blocks) {
    if (place.bucket >= next_bucket_) {
      for (; next_bucket_ < place.bucket; ++next_bucket_) {
        rest_.string();
      }
      const bool is_last = ++next_bucket_ == places_.buckets_per_page();
      bucket_.emplace(ByteReader(is_last ? rest_.rest() : rest_.string()), key_count_, codec_);
    }
    return bucket_->find(place.fingerprint, blocks);
  }

 private:
  KeyPlaces places_;
  size_t key_count_;
  BlockListCodec codec_;
  ByteReader rest_;
  size_t next_bucket_ = 0;
  std::optional<BucketCursor> bucket_;  ///< The one before that.
};

/// A key with its blocks. Most keys have one, which then needs no second look in memory.
struct Key {
  KeyHash hash;
  uint32_t block_count;
  uint32_t block_or_start;  ///< The only block, or where in `lists` the blocks begin.

  Rows blocks(Rows lists) const {
    return block_count == 1 ? Rows(&block_or_start, 1) : lists.subspan(block_or_start, block_count);
  }
};

/// Finds the blocks of each key from the keys of each block.
std::vector<Key> invert(const BlockKeys& column, std::vector<uint32_t>& lists) {
  std::vector<Key> keys(column.hashes.size());
  for (const uint32_t id : column.block_ids) {
    ++keys[id].block_count;
  }
  uint32_t end = 0;
  for (size_t id = 0; id < keys.size(); ++id) {
    end += keys[id].block_count;
    keys[id] = {column.hashes[id], keys[id].block_count, end};
  }

  lists.resize(end);
  for (size_t block = column.block_count(); block-- > 0;) {
    for (const uint32_t id : column.distinct_in_block(block)) {
      lists[--keys[id].block_or_start] = static_cast<uint32_t>(block);
    }
  }
  for (Key& key : keys) {
    key.block_or_start = key.block_count == 1 ? lists[key.block_or_start] : key.block_or_start;
  }
  if (column.null_id) {
    keys.erase(keys.begin() + *column.null_id);
  }
  return keys;
}

/// Hashes are spread evenly, so a radix sort on their top bits leaves only a few neighbours to
/// swap.
void sort_by_hash(std::vector<Key>& keys) {
  constexpr int kDigitBits = 8;
  const int digits = static_cast<int>(std::bit_width(keys.size()) + 3) / kDigitBits + 1;
  std::vector<Key> dealt(keys.size());
  for (int shift = 64 - digits * kDigitBits; shift < 64; shift += kDigitBits) {
    const auto digit_of = [shift](const Key& key) {
      return low_bits(key.hash >> shift, kDigitBits);
    };
    std::array<uint32_t, size_t{1} << kDigitBits> starts{};
    for (const Key& key : keys) {
      ++starts[digit_of(key)];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Key& key : keys) {
      dealt[starts[digit_of(key)]++] = key;
    }
    keys.swap(dealt);
  }

  for (size_t next = 1; next < keys.size(); ++next) {
    for (size_t place = next; place > 0 && keys[place].hash < keys[place - 1].hash; --place) {
      std::swap(keys[place], keys[place - 1]);
    }
  }
}

}  // namespace

PieceRun build_index_pages(const BlockKeys& column) {
  std::vector<uint32_t> lists;
  std::vector<Key> keys = invert(column, lists);
  sort_by_hash(keys);
  const BlockListCodec codec(column.block_count());

  size_t total_bits = 0;
  for (const Key& key : keys) {
    total_bits += kGapBits + 3 + codec.bits_for(key.block_count);
  }
  const size_t page_count = total_bits / kPageBits + 1;
  const KeyPlaces places(keys.size(), page_count);

  PieceRun pages;
  std::string bytes;
  auto next = keys.begin();
  for (size_t bucket = 0; bucket < page_count * places.buckets_per_page(); ++bucket) {
    const auto end = std::find_if(
        next, keys.end(), [&](const Key& key) { return places.bucket_of(key.hash) != bucket; });
    bytes.clear();
    put_varint(end - next, bytes);
    BitWriter bits(bytes);
    for (uint64_t previous = 0; next != end; ++next) {
      const uint64_t gap = places.fingerprint_of(next->hash) - previous;
      previous += gap;
      bits.put_rice(gap, kGapBits);
      codec.put(next->blocks(lists), bits);
    }
    bits.finish();

    if ((bucket + 1) % places.buckets_per_page() > 0) {
      put_string(bytes, pages.bytes());
    } else {
      pages.bytes() += bytes;
      pages.end_piece();
    }
  }
  return pages;
}

size_t page_of(KeyHash key, const StoredKeys& section) {
  return reduce(key, section.page_count());
}

size_t search_index_page(std::string_view page, const StoredKeys& section,
                         std::span<const KeyHash> keys, std::vector<bool>& blocks) {
  PageCursor cursor(page, section, blocks.size());
  size_t found = 0;
  std::optional<PageCursor::Place> last_found;
  for (const KeyHash key : keys) {
    const PageCursor::Place place = cursor.place_of(key);
    if (place == last_found || cursor.find(place, blocks)) {
      last_found = place;
      ++found;
    }
  }
  return found;
}

bool index_page_admits(std::string_view page, const StoredKeys& section,
                       std::span<const KeyOccurrence> occurrences, size_t block_count) {
  PageCursor cursor(page, section, block_count);
  std::optional<PageCursor::Place> current;
  std::vector<bool> blocks;
  return std::ranges::all_of(occurrences, [&](const KeyOccurrence& occurrence) {
    if (const PageCursor::Place place = cursor.place_of(occurrence.first); place != current) {
      current = place;
      blocks.assign(block_count, false);
      cursor.find(place, blocks);
    }
    return static_cast<bool>(blocks[occurrence.second]);
  });
}

}  // namespace winnow

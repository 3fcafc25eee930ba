#include "storage/format/manifest.h"

#include <algorithm>
#include <limits>

#include "core/sketch/blocked_bloom.h"
#include "core/text.h"
#include "storage/encoding/packed_decimals.h"
#include "storage/encoding/packed_integers.h"
#include "storage/encoding/value_check.h"

namespace winnow {
namespace {

constexpr uint64_t kMaxCount = std::numeric_limits<uint32_t>::max();
/// The most that the setting storage.block_rows allows.
constexpr uint64_t kMaxBlockRows = 65'536;

// How the kind of a section is stored.
constexpr uint64_t kValueSection = 0;
constexpr uint64_t kInnerSection = 1;
constexpr uint64_t kTwofoldSection = 2;
/// Added to any of those where each page is several buckets.
constexpr uint64_t kHasBuckets = 4;

void put_offsets(const std::vector<uint64_t>& offsets, std::string& out) {
  std::vector<int64_t> sizes;
  for (size_t piece = 0; piece + 1 < offsets.size(); ++piece) {
    sizes.push_back(static_cast<int64_t>(offsets[piece + 1] - offsets[piece]));
  }
  put_varint(offsets.front(), out);
  put_varint(sizes.size(), out);
  put_packed(sizes, out);
}

/// Reads the offsets of one file's runs of pieces, which must lie end to end within it.
class OffsetReader {
 public:
  explicit OffsetReader(uint64_t file_bytes)
      : file_bytes_(std::max<uint64_t>(file_bytes, FileHeader::kBytes)) {}

  std::vector<uint64_t> read(ByteReader& reader) {
    constexpr uint64_t kChecksumBytes = sizeof(uint32_t);
    require_intact(reader.varint() == end_, "its pieces do not follow each other");
    const size_t count = reader.varint(std::min(kMaxCount, (file_bytes_ - end_) / kChecksumBytes));
    const PackedIntegers sizes(reader, count);
    std::vector<uint64_t> offsets = {end_};
    offsets.reserve(count + 1);
    for (size_t piece = 0; piece < count; ++piece) {
      const auto size = static_cast<uint64_t>(sizes[piece]);
      require_intact(size > kChecksumBytes, "a piece is empty");
      require_intact(size <= file_bytes_ - end_, "a piece passes the end of its file");
      offsets.push_back(end_ += size);
    }
    return offsets;
  }

 private:
  uint64_t file_bytes_;
  uint64_t end_ = FileHeader::kBytes;
};

void put_bound(const Value& bound, std::string& out) {
  with_physical(bound.type(), [&]<typename T>() {
    if constexpr (kIsBytes<T>) {
      put_string(bound.as<T>(), out);
    } else if constexpr (std::is_integral_v<T>) {
      put_signed_varint(static_cast<int64_t>(bound.as<T>()), out);
    } else if constexpr (std::is_same_v<T, Decimal>) {
      put_fixed(bound.as<T>().unscaled, out);
      put_signed_varint(bound.as<T>().scale, out);
    } else {
      put_fixed(bound.as<double>(), out);
    }
  });
}

Value read_bound(ByteReader& reader, Type type) {
  return with_physical(type, [&]<typename T>() {
    if constexpr (kIsBytes<T>) {
      return Value::of(type, reader.string());
    } else if constexpr (std::is_integral_v<T>) {
      return Value::of(type, static_cast<T>(reader.signed_varint()));
    } else if constexpr (std::is_same_v<T, Decimal>) {
      const auto unscaled = reader.fixed<Int128>();
      return Value::of(type, stored_decimal(unscaled, reader.signed_varint()));
    } else {
      return Value::of(type, reader.fixed<double>());
    }
  });
}

void put_column(const StoredColumn& column, std::string& out) {
  put_varint(column.id, out);
  put_string(column.name, out);
  put_varint(number_of(column.type), out);
  put_varint(column.null_count, out);
  put_varint(column.distinct_count, out);
  if (column.has_bounds()) {
    put_bound(column.min, out);
    put_bound(column.max, out);
  }
  put_varint(column.dictionary_size, out);
  put_offsets(column.offsets, out);
}

void require_sound_bounds(const StoredColumn& column) {
  // Long text is cut wherever its limit falls.
  if (!column.type.is_string()) {
    require_well_formed(column.min);
    require_well_formed(column.max);
  }
  require_intact(compare(column.min, column.max) <= 0, "a column's bounds are out of order");
}

/// It follows those that `manifest` has.
StoredColumn read_column(ByteReader& reader, OffsetReader& offsets, const Manifest& manifest) {
  StoredColumn column;
  column.id = static_cast<ColumnId>(reader.varint(kMaxCount));
  require_intact(column.id > (manifest.columns.empty() ? 0 : manifest.columns.back().id),
                 "its columns are out of order");
  column.name = reader.string();
  require_intact(find_invalid_text(column.name) == std::string::npos, "a name is not text");
  const std::optional<Type> type = Type::from_number(reader.varint());
  require_intact(type.has_value(), "a column has an unknown type");
  column.type = *type;
  column.null_count = reader.varint(manifest.row_count);
  column.distinct_count = reader.varint(manifest.row_count - column.null_count);
  column.min = column.has_bounds() ? read_bound(reader, *type) : Value(*type);
  column.max = column.has_bounds() ? read_bound(reader, *type) : Value(*type);
  if (column.has_bounds()) {
    require_sound_bounds(column);
  }
  column.dictionary_size = reader.varint(manifest.row_count);
  column.offsets = offsets.read(reader);
  require_intact(column.offsets.size() == column.piece_of_block(manifest.block_count()) + 1,
                 "a column has the wrong number of blocks");
  return column;
}

void put_keys(const StoredKeys& keys, std::string& out) {
  put_varint(keys.column, out);
  const uint64_t section = keys.kind == KeyKind::kInner ? kInnerSection
                           : keys.serves_as_inner       ? kTwofoldSection
                                                        : kValueSection;
  put_varint(section + (keys.page_count() > 1 ? kHasBuckets : 0), out);
  put_varint(keys.key_count, out);
  put_offsets(keys.page_offsets, out);
}

void read_block_times(ByteReader& reader, Manifest& manifest) {
  const StoredColumn* time = manifest.find_column(*manifest.time_column);
  require_intact(time && time->type.is_time(), "its time column is not a column of times");
  for (size_t block = 0; block < manifest.block_count(); ++block) {
    const BlockTimes times{reader.fixed<int64_t>(), reader.fixed<int64_t>()};
    require_intact(
        times.first > times.last || (time->has_bounds() && time->min.as<int64_t>() <= times.first &&
                                     times.last <= time->max.as<int64_t>()),
        "a block's times lie outside their column's bounds");
    manifest.block_times.push_back(times);
  }
}

/// It follows those that `manifest` has.
StoredKeys read_keys(ByteReader& reader, OffsetReader& offsets, const Manifest& manifest) {
  StoredKeys keys;
  keys.column = static_cast<ColumnId>(reader.varint(kMaxCount));
  const uint64_t form = reader.varint(kTwofoldSection + kHasBuckets);
  const uint64_t section = form % kHasBuckets;
  keys.kind = section == kInnerSection ? KeyKind::kInner : KeyKind::kValue;
  keys.serves_as_inner = section == kTwofoldSection;
  require_intact(manifest.find_column(keys.column) != nullptr, "an index section has no column");
  const auto place_of = [](const StoredKeys& each) { return std::pair(each.column, each.kind); };
  require_intact(manifest.keys.empty() || place_of(manifest.keys.back()) < place_of(keys),
                 "its index sections are out of order");
  keys.key_count = reader.varint(kMaxCount);
  keys.page_offsets = offsets.read(reader);
  require_intact(keys.page_count() > 0, "an index section has no pages");
  require_intact(section <= kTwofoldSection && (form >= kHasBuckets) == (keys.page_count() > 1),
                 "an index section has a layout that this version does not read");
  return keys;
}

void put_filter(const StoredFilter& filter, std::string& out) {
  put_varint(filter.shape.bytes / BlockedBloom::kBlockBytes, out);
  put_varint(filter.shape.hash_funcs, out);
  put_fixed(filter.shape.expected_false_rate, out);
  put_varint(filter.shape.capped ? 1 : 0, out);
  put_fixed(filter.checksum, out);
}

StoredFilter read_filter(ByteReader& reader) {
  StoredFilter filter;
  filter.shape.bytes = reader.varint(kMaxCount) * BlockedBloom::kBlockBytes;
  filter.shape.hash_funcs = reader.varint(BlockedBloom::kMaxHashFuncs);
  filter.shape.expected_false_rate = reader.fixed<double>();
  filter.shape.capped = reader.varint(1) == 1;
  filter.checksum = reader.fixed<uint32_t>();
  require_intact(filter.shape.bytes > 0 && filter.shape.hash_funcs > 0, "a filter is empty");
  return filter;
}

std::string encode_body(const Manifest& manifest) {
  std::string out;
  put_string(kKeyHashName, out);
  put_varint(manifest.row_count, out);
  put_varint(manifest.block_rows, out);
  put_varint(manifest.raw_bytes, out);

  put_varint(manifest.columns.size(), out);
  for (const StoredColumn& column : manifest.columns) {
    put_column(column, out);
  }
  put_varint(manifest.time_column.value_or(0), out);
  for (const BlockTimes& times : manifest.block_times) {
    put_fixed(times.first, out);
    put_fixed(times.last, out);
  }
  put_varint(manifest.keys.size(), out);
  for (const StoredKeys& keys : manifest.keys) {
    put_keys(keys, out);
  }
  if (manifest.header.format_version >= kFormatWithFilters) {
    for (const StoredKeys& keys : manifest.keys) {
      put_filter(keys.filter.value(), out);
    }
  }
  return out;
}

void decode_body(ByteReader reader, PieceFileSizes sizes, Manifest& manifest) {
  if (const std::string_view hash_name = reader.string(); hash_name != kKeyHashName) {
    throw not_supported(fmt::format("the hash function {}", quote_for_message(hash_name)));
  }
  manifest.row_count = reader.varint(kMaxCount);
  manifest.block_rows = reader.varint(kMaxBlockRows);
  manifest.raw_bytes = reader.varint();
  require_intact(manifest.row_count > 0 && manifest.block_rows > 0, "it has no rows");

  OffsetReader data(sizes.data_bytes);
  for (uint64_t remaining = reader.varint(); remaining > 0; --remaining) {
    manifest.columns.push_back(read_column(reader, data, manifest));
  }
  require_intact(!manifest.columns.empty(), "it has no columns");
  if (const uint64_t time_column = reader.varint(kMaxCount); time_column != 0) {
    manifest.time_column = time_column;
    read_block_times(reader, manifest);
  }
  OffsetReader index(sizes.index_bytes);
  for (uint64_t remaining = reader.varint(); remaining > 0; --remaining) {
    manifest.keys.push_back(read_keys(reader, index, manifest));
  }
  if (manifest.header.format_version >= kFormatWithFilters) {
    for (StoredKeys& keys : manifest.keys) {
      keys.filter = read_filter(reader);
    }
  }
  require_intact(reader.at_end(), "it goes on too long");
}

}  // namespace

std::string_view name_of(KeyKind kind) {
  return kind == KeyKind::kValue ? "value" : "inner";
}

const StoredColumn* Manifest::find_column(ColumnId id) const {
  // Ids have no gaps until a column is dropped, and a search would miss the cache at each step.
  if (const size_t place = id - 1; place < columns.size() && columns[place].id == id) {
    return &columns[place];
  }
  const auto found = std::ranges::lower_bound(columns, id, {}, &StoredColumn::id);
  return found != columns.end() && found->id == id ? &*found : nullptr;
}

const StoredKeys* Manifest::find_keys(ColumnId column, KeyKind kind) const {
  for (auto next = std::ranges::lower_bound(keys, column, {}, &StoredKeys::column);
       next != keys.end() && next->column == column; ++next) {
    if (next->kind == kind || next->serves_as_inner) {
      return &*next;
    }
  }
  return nullptr;
}

std::string Manifest::encode() const {
  std::string file = header.encode(kManifestFile);
  put_string(encode_body(*this), file);
  put_fixed(checksum(file, 0), file);
  return file;
}

Manifest Manifest::decode(std::string_view& file, PieceFileSizes sizes) {
  Manifest manifest;
  manifest.header = FileHeader::decode(file, kManifestFile);
  ByteReader reader(file.substr(FileHeader::kBytes));
  const std::string_view body = reader.string();
  const std::string_view covered = file.substr(0, file.size() - reader.rest().size());
  require_intact(reader.fixed<uint32_t>() == checksum(covered, 0), "its checksum does not match");
  decode_body(ByteReader(body), sizes, manifest);
  file = reader.rest();
  return manifest;
}

Manifest Manifest::decode_whole(std::string_view file, PieceFileSizes sizes) {
  Manifest manifest = decode(file, sizes);
  for (const StoredKeys& keys : manifest.keys) {
    if (keys.filter) {
      take_filter_bits(file, *keys.filter);
    }
  }
  require_intact(file.empty(), "it goes on too long");
  return manifest;
}

std::string_view take_filter_bits(std::string_view& bits, const StoredFilter& filter) {
  const std::string_view taken = bits.substr(0, filter.shape.bytes);
  bits.remove_prefix(taken.size());
  require_intact(taken.size() == filter.shape.bytes, "a filter is cut short");
  require_intact(checksum(taken, 0) == filter.checksum, "a filter's checksum does not match");
  return taken;
}

}  // namespace winnow

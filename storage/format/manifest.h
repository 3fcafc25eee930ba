#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/value.h"
#include "storage/format/partition_files.h"
#include "storage/schema.h"

namespace winnow {

/// What is known of a column without reading it, and where it lies in data.hdx.
struct StoredColumn {
  ColumnId id = 0;
  std::string name;  ///< As it was then; only for people.
  Type type;
  uint64_t null_count = 0;
  uint64_t distinct_count = 0;  ///< Not counting NULL.
  /// No value lies outside these. Long text is cut, so they need not occur, nor be valid text.
  /// Both are NULL unless has_bounds().
  Value min;
  Value max;

  /// The entries of the dictionary that its blocks share; 0 if they share none.
  uint64_t dictionary_size = 0;
  /// Of that dictionary if there is one, of each block, and then of their end.
  std::vector<uint64_t> offsets;

  /// A Composite cannot be cut short and keep its place in the order, so it has none.
  bool has_bounds() const { return distinct_count > 0 && type.physical() != Physical::kComposite; }
  /// Enough to read it by, even if its table has dropped it.
  ColumnSchema as_schema() const { return {.id = id, .name = name, .type = type}; }
  size_t piece_of_block(size_t block) const { return block + (dictionary_size > 0 ? 1 : 0); }
};

/// Which of a column's keys a filter and an index section hold.
enum class KeyKind : uint8_t {
  kValue,  ///< Whole values.
  kInner,  ///< Their parts: see core/keys.
};

std::string_view name_of(KeyKind kind);

struct FilterShape {
  size_t bytes = 0;
  size_t hash_funcs = 0;
  double expected_false_rate = 0;
  bool capped = false;  ///< It misses its target for want of bytes.
};

struct StoredFilter {
  FilterShape shape;
  uint32_t checksum = 0;
};

/// The keys of one kind in one column.
struct StoredKeys {
  ColumnId column = 0;
  KeyKind kind = KeyKind::kValue;
  bool serves_as_inner = false;  ///< Its values are their own inner keys.
  uint64_t key_count = 0;
  /// In index.hdx: of each page, and then of their end.
  std::vector<uint64_t> page_offsets;
  std::optional<StoredFilter> filter;  ///< In format v4.

  size_t page_count() const { return page_offsets.size() - 1; }
};

/// The first and the last time in a block. The first is the later if the block has only NULLs.
struct BlockTimes {
  int64_t first = 0;
  int64_t last = 0;
};

/// Of the files that a manifest describes.
struct PieceFileSizes {
  uint64_t index_bytes = INT64_MAX;
  uint64_t data_bytes = INT64_MAX;
};

/// All of manifest.hdx but the bits of the filters, which follow it in the order of `keys`.
/// See docs/formats/manifest.md.
struct Manifest {
  FileHeader header;
  uint64_t row_count = 0;
  uint64_t block_rows = 0;
  uint64_t raw_bytes = 0;  ///< What the rows take in memory, and so what a merge of them needs.
  std::vector<StoredColumn> columns;  ///< By ascending id.
  std::vector<StoredKeys> keys;       ///< By ascending column and kind.
  std::optional<ColumnId> time_column;
  std::vector<BlockTimes> block_times;  ///< If there is a time column.

  size_t block_count() const { return (row_count + block_rows - 1) / block_rows; }
  size_t rows_in_block(size_t block) const {
    return std::min(block_rows, row_count - block * block_rows);
  }
  /// Both give null where the partition has none.
  const StoredColumn* find_column(ColumnId id) const;
  /// For inner keys it may give a section of values that serves as one.
  const StoredKeys* find_keys(ColumnId column, KeyKind kind) const;

  std::string encode() const;
  /// Leaves in `file` the bytes that follow: the filters. Throws XX001 unless it agrees with itself
  /// and its pieces fit `sizes`, which also bound the memory that a few bytes can ask for.
  static Manifest decode(std::string_view& file, PieceFileSizes sizes = {});
  /// The same, but it also requires that the filters are sound, and that nothing follows them.
  static Manifest decode_whole(std::string_view file, PieceFileSizes sizes = {});
};

/// Takes the next filter's bytes off the front of `bits`, or throws if they are damaged.
std::string_view take_filter_bits(std::string_view& bits, const StoredFilter& filter);

}  // namespace winnow

#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/vector/vector.h"
#include "storage/encoding/block_screen.h"
#include "storage/partition/piece_batch.h"

namespace winnow {

/// Some blocks of some columns of a partition, fetched in one batch and decoded on demand. Not
/// thread-safe.
class BlockReader {
 public:
  /// A column may be a hidden one, or one that the partition lacks.
  BlockReader(const Partition& partition, std::span<const ColumnSchema> columns, Rows blocks,
              bool fills_cache = true);

  /// Just `rows` of one of them. `column` and `block` are positions in the constructor's lists.
  /// A path narrows the values of a jsonb column to that member.
  Vector decode(size_t column, size_t block, Rows rows, MemberPath path = {}) const;
  /// What screen_block does for one of them.
  bool screen(size_t column, size_t block, const BlockScreens& screens, Selection& rows) const;
  /// What decode_templates gives for one of them.
  std::optional<Vector> templates(size_t column, size_t block) const;

  /// Says that those rows of a block will soon be decoded, in all the columns.
  void prefetch(size_t block, Rows rows) const;

  size_t block_bytes() const { return pieces_.wanted_bytes(); }
  /// Of the shared dictionaries, whether they were read or found in the cache.
  size_t dictionary_bytes() const { return dictionary_bytes_; }

 private:
  struct Column {
    ColumnId id;
    Type type;
    const StoredColumn* stored;
    std::optional<Vector> dictionary;
    size_t first_piece = 0;  ///< The position in pieces_ of its first block.
    std::optional<EncodedBlock> undecoded_dictionary = std::nullopt;
    Value absent_value = {};  ///< Of every row, if it is not stored.
  };

  EncodedBlock open(const Column& column, size_t position, size_t row_count) const;

  const Partition& partition_;
  Selection blocks_;
  std::vector<Column> columns_;
  PieceBatch pieces_;
  size_t dictionary_bytes_ = 0;
  mutable DecodedParts decoded_parts_;
  mutable size_t block_of_parts_ = 0;
};

/// Puts the partition's shared dictionaries in the cache, if that has room, since a look-up
/// adds no large one. Damage is left for a statement to report.
void preload_dictionaries(const Partition& partition);

}  // namespace winnow

#include "storage/partition/block_reader.h"

#include <algorithm>
#include <utility>

#include <spdlog/spdlog.h>

#include "storage/encoding/bytes.h"
#include "storage/encoding/value_check.h"
#include "storage/partition/widening.h"

namespace winnow {
namespace {

constexpr size_t kMostBlocksOfLookUp = 3;

Vector checked_if_asked(Vector values, const Partition& partition) {
  if (partition.store().checks_values) {
    require_well_formed(values);
  }
  return values;
}

}  // namespace

BlockReader::BlockReader(const Partition& partition, std::span<const ColumnSchema> columns,
                         Rows blocks, bool fills_cache)
    : partition_(partition), blocks_(blocks.begin(), blocks.end()), pieces_(fills_cache) {
  constexpr PieceBatch::File kData = PieceBatch::File::kData;
  PartitionCache<Vector>& dictionaries = partition.store().dictionaries;
  std::vector<std::pair<Column*, size_t>> uncached;
  columns_.reserve(columns.size());
  pieces_.reserve(columns.size() * blocks.size());
  for (const ColumnSchema& schema : columns) {
    Column& column = columns_.emplace_back(
        Column{schema.id, schema.type, partition.manifest().find_column(schema.id), {}});
    if (!column.stored) {
      column.absent_value = schema.absent_value.value_or(Value(schema.type));
      continue;
    }
    reading_file(partition.paths().manifest, [&] {
      require_intact(
          column.stored->type == schema.type || is_widening(column.stored->type, schema.type),
          "a column is not of the table's type");
    });

    const std::span<const uint64_t> offsets = column.stored->offsets;
    if (column.stored->dictionary_size > 0) {
      dictionary_bytes_ += offsets[1] - offsets[0];
      column.dictionary = dictionaries.find(partition.id(), column.id);
      if (!column.dictionary) {
        uncached.emplace_back(&column, pieces_.add_alone(partition, kData, offsets.first(2)));
      }
    }
    column.first_piece =
        pieces_.add(partition, kData, offsets.subspan(column.stored->piece_of_block(0)), blocks);
  }
  pieces_.read();

  // To decode a large dictionary would take longer than all the rest of a look-up.
  const bool is_look_up = !blocks.empty() && blocks.size() <= kMostBlocksOfLookUp;
  for (const auto& entry : uncached) {
    Column& column = *entry.first;
    const size_t size = column.stored->dictionary_size;
    const EncodedBlock entries =
        reading_file(partition.paths().data, [&] { return open(column, entry.second, size); });
    if (is_look_up && size > blocks.size() * partition.manifest().block_rows) {
      column.undecoded_dictionary = entries;
      continue;
    }
    column.dictionary = reading_file(partition.paths().data,
                                     [&] { return decode_block(entries, select_all(size)); });
    dictionaries.insert(partition.id(), column.id, *column.dictionary,
                        column.dictionary->flat_bytes());
  }
}

Vector BlockReader::decode(size_t column, size_t block, Rows rows, MemberPath path) const {
  const Column& source = columns_[column];
  if (source.id == kPartitionIdColumnId) {
    return Vector::constant(Value::bigint(static_cast<int64_t>(partition_.id())), rows.size());
  }
  if (source.id == kRowPositionColumnId) {
    const uint64_t first = blocks_[block] * partition_.manifest().block_rows;
    Vector positions = Vector::flat(kBigInt, rows.size());
    std::ranges::transform(rows, positions.mutable_values<int64_t>(),
                           [first](uint32_t row) { return first + row; });
    return positions;
  }
  if (!source.stored) {
    return narrow_to_member(Vector::constant(source.absent_value, rows.size()), path);
  }
  const size_t row_count = partition_.manifest().rows_in_block(blocks_[block]);
  if (std::exchange(block_of_parts_, block) != block) {
    decoded_parts_.clear();
  }
  Vector values = reading_file(partition_.paths().data, [&] {
    const EncodedBlock encoded = open(source, source.first_piece + block, row_count);
    return checked_if_asked(path.empty() || encoded.type != kJsonb
                                ? decode_block(encoded, rows)
                                : decode_member(encoded, rows, path, decoded_parts_),
                            partition_);
  });
  if (source.stored->type != source.type) {
    return widen(values);
  }
  return values;
}

bool BlockReader::screen(size_t column, size_t block, const BlockScreens& screens,
                         Selection& rows) const {
  const Column& source = columns_[column];
  if (!source.stored || source.stored->type != source.type) {
    return false;
  }
  const size_t row_count = partition_.manifest().rows_in_block(blocks_[block]);
  return reading_file(partition_.paths().data, [&] {
    return screen_block(open(source, source.first_piece + block, row_count), screens, rows);
  });
}

std::optional<Vector> BlockReader::templates(size_t column, size_t block) const {
  const Column& source = columns_[column];
  if (!source.stored || source.dictionary || source.stored->type != source.type) {
    return std::nullopt;
  }
  const size_t row_count = partition_.manifest().rows_in_block(blocks_[block]);
  return reading_file(partition_.paths().data, [&] {
    const auto templates = decode_templates(open(source, source.first_piece + block, row_count));
    return templates ? std::optional(checked_if_asked(*templates, partition_)) : std::nullopt;
  });
}

void BlockReader::prefetch(size_t block, Rows rows) const {
  const size_t row_count = partition_.manifest().rows_in_block(blocks_[block]);
  for (const Column& column : columns_) {
    if (column.stored) {
      pieces_.prefetch(column.first_piece + block, rows, row_count);
    }
  }
}

EncodedBlock BlockReader::open(const Column& column, size_t position, size_t row_count) const {
  const PieceBatch::Piece piece = pieces_.open(position);
  return {piece.content,
          piece.owner,
          column.stored->type,
          row_count,
          column.dictionary ? &*column.dictionary : nullptr,
          column.undecoded_dictionary ? &*column.undecoded_dictionary : nullptr,
          !partition_.store().checks_values};
}

void preload_dictionaries(const Partition& partition) {
  PartitionCache<Vector>& cache = partition.store().dictionaries;
  if (partition.fault() || cache.free_bytes() <= cache.budget_bytes() / 2) {
    return;
  }
  std::vector<ColumnSchema> columns;
  for (const StoredColumn& column : partition.manifest().columns) {
    if (column.dictionary_size > 0) {
      columns.push_back(column.as_schema());
    }
  }
  try {
    const BlockReader reader(partition, columns, {});
  } catch (const Error& error) {
    spdlog::warn("{}", error.message());
  }
}

}  // namespace winnow

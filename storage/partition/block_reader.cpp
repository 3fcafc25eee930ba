#include "storage/partition/block_reader.h"

#include <spdlog/spdlog.h>

#include "storage/encoding/block_codec.h"
#include "storage/encoding/bytes.h"
#include "storage/format/pieces.h"

namespace winnow {
namespace {

size_t piece_bytes(const StoredColumn& column, size_t piece) {
  return column.offsets[piece + 1] - column.offsets[piece];
}

}  // namespace

BlockReader::BlockReader(const Partition& partition, std::span<const ColumnSchema> columns,
                         Rows blocks)
    : partition_(partition), blocks_(blocks.begin(), blocks.end()) {
  columns_.reserve(columns.size());
  for (const ColumnSchema& schema : columns) {
    Column& column = columns_.emplace_back(
        Column{schema.id, schema.type, partition.manifest().find_column(schema.id), {}, {}});
    if (!column.stored) {
      column.absent_value = schema.absent_value.value_or(Value(schema.type));
      continue;
    }
    reading_file(partition.paths().manifest, [&] {
      require_intact(column.stored->type == schema.type, "a column is not of the table's type");
    });
    for (const uint32_t block : blocks) {
      column.block_starts.push_back(block_bytes_);
      block_bytes_ += piece_bytes(*column.stored, column.stored->piece_of_block(block));
    }
  }
  buffer_ = allocate_array<char>(block_bytes_);

  // A dictionary has a buffer to itself, which the cache may keep long after these blocks.
  std::vector<std::pair<Column*, std::shared_ptr<char[]>>> uncached;
  std::vector<ReadRequest> requests;
  const auto request = [&](const StoredColumn& stored, size_t piece, char* into) {
    add_request(
        {&partition.paths().data, stored.offsets[piece], {into, piece_bytes(stored, piece)}},
        requests);
  };
  DictionaryCache& cache = partition.store().dictionaries;
  for (Column& column : columns_) {
    if (column.stored && column.stored->dictionary_size > 0) {
      dictionary_bytes_ += piece_bytes(*column.stored, 0);
      column.dictionary = cache.find(partition.id(), column.id);
      if (!column.dictionary) {
        uncached.emplace_back(&column, allocate_array<char>(piece_bytes(*column.stored, 0)));
        request(*column.stored, 0, uncached.back().second.get());
      }
    }
    for (size_t block = 0; block < column.block_starts.size(); ++block) {
      request(*column.stored, column.stored->piece_of_block(blocks[block]),
              buffer_.get() + column.block_starts[block]);
    }
  }
  partition.store().files.read(requests);

  for (const auto& [column, bytes] : uncached) {
    const size_t size = column->stored->dictionary_size;
    column->dictionary = decode_piece(*column, 0, bytes.get(), size, bytes, select_all(size));
    cache.insert(partition.id(), column->id, *column->dictionary);
  }
}

Vector BlockReader::decode(size_t column, size_t block, Rows rows) const {
  const Column& source = columns_[column];
  if (source.id == kPartitionIdColumnId) {
    return Vector::constant(Value::bigint(static_cast<int64_t>(partition_.id())), rows.size());
  }
  if (!source.stored) {
    return Vector::constant(source.absent_value, rows.size());
  }
  return decode_piece(source, source.stored->piece_of_block(blocks_[block]),
                      buffer_.get() + source.block_starts[block],
                      partition_.manifest().rows_in_block(blocks_[block]), buffer_, rows);
}

std::optional<Vector> BlockReader::templates(size_t column, size_t block) const {
  const Column& source = columns_[column];
  if (!source.stored || source.dictionary) {
    return std::nullopt;
  }
  return reading_file(partition_.paths().data, [&] {
    const size_t piece = source.stored->piece_of_block(blocks_[block]);
    const std::string_view content =
        open_piece({buffer_.get() + source.block_starts[block], piece_bytes(*source.stored, piece)},
                   partition_.id(), source.stored->offsets[piece]);
    return decode_templates(
        {content, buffer_, source.type, partition_.manifest().rows_in_block(blocks_[block])});
  });
}

Vector BlockReader::decode_piece(const Column& column, size_t piece, const char* bytes,
                                 size_t row_count, const std::shared_ptr<char[]>& owner,
                                 Rows rows) const {
  return reading_file(partition_.paths().data, [&] {
    const std::string_view content = open_piece({bytes, piece_bytes(*column.stored, piece)},
                                                partition_.id(), column.stored->offsets[piece]);
    const Vector* dictionary = column.dictionary ? &*column.dictionary : nullptr;
    return decode_block({content, owner, column.type, row_count, dictionary}, rows);
  });
}

void preload_dictionaries(const Partition& partition) {
  if (partition.fault() || !partition.store().dictionaries.has_room()) {
    return;
  }
  std::vector<ColumnSchema> columns;
  for (const StoredColumn& column : partition.manifest().columns) {
    if (column.dictionary_size > 0) {
      columns.push_back({.id = column.id, .name = column.name, .type = column.type});
    }
  }
  try {
    const BlockReader reader(partition, columns, {});
  } catch (const Error& error) {
    spdlog::warn("{}", error.message());
  }
}

}  // namespace winnow

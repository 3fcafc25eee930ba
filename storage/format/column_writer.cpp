#include "storage/format/column_writer.h"

#include <algorithm>

#include "storage/encoding/block_codec.h"

namespace winnow {
namespace {

/// Bounds stay in memory for every partition, and a longer one rarely prunes more.
constexpr size_t kMaxBoundBytes = 64;

/// The first look-up in a partition reads and decodes such a dictionary whole.
constexpr size_t kMaxSharedDictionaryBytes = size_t{1} << 20;

template <typename T>
void find_bounds(const Vector& values, StoredColumn& stored) {
  const VectorReader<T> reader = values.reader<T>();
  const T* min = nullptr;
  const T* max = nullptr;
  for (size_t id = 0; id < values.size(); ++id) {
    if (!reader.is_null(id)) {
      const T& value = reader.entries[id];
      min = !min || is_less(value, *min) ? &value : min;
      max = !max || is_less(*max, value) ? &value : max;
    }
  }
  if (!min || !max) {
    return;
  }

  stored.min = Value::of(stored.type, *min);
  stored.max = Value::of(stored.type, *max);
  if constexpr (kIsBytes<T>) {
    stored.min = Value::of(stored.type, min->substr(0, kMaxBoundBytes));
    if (const size_t cut = max->find_first_not_of('\xFF', kMaxBoundBytes); cut != T::npos) {
      stored.max =
          Value::of<std::string_view>(stored.type, std::string(max->substr(0, cut)) + '\xFF');
    }
  }
}

bool holds_bytes(const DistinctColumn& column) {
  return with_physical(column.values.type(), []<typename T>() { return kIsBytes<T>; });
}

/// True of labels, which come back block after block. Ids that cluster in a block or two are
/// better off in the blocks' own dictionaries, which a look-up reads anyway.
bool should_share_dictionary(const DistinctColumn& column) {
  constexpr size_t kMinBlocksPerValue = 4;
  return holds_bytes(column) &&
         column.block_ids.size() >= kMinBlocksPerValue * column.values.size() &&
         column.values.flat_bytes() <= kMaxSharedDictionaryBytes;
}

/// `codes_by_id` is scratch space, with an element for each distinct value of the column.
void put_block(const DistinctColumn& column, size_t block, std::vector<uint32_t>& codes_by_id,
               std::string& out) {
  const Rows rows = column.rows_of_block(block);
  const Rows distinct = column.distinct_in_block(block);
  if (!does_dictionary_pay(distinct.size(), rows.size())) {
    put_values(column.values.take(rows), out);
    return;
  }

  for (uint32_t code = 0; code < distinct.size(); ++code) {
    codes_by_id[distinct[code]] = code;
  }
  std::vector<int64_t> codes(rows.size());
  std::ranges::transform(rows, codes.begin(), [&](uint32_t id) { return codes_by_id[id]; });
  const size_t start = out.size();
  put_dictionary(column.values.take(distinct), codes, out);

  // Numbers may pack as tightly as their codes, and are cheap to try. For bytes a dictionary also
  // saves work in every query.
  if (!holds_bytes(column)) {
    std::string direct;
    put_values(column.values.take(rows), direct);
    if (direct.size() <= out.size() - start) {
      out.replace(start, std::string::npos, direct);
    }
  }
}

}  // namespace

EncodedColumn encode_column(const ColumnSchema& schema, const DistinctColumn& column) {
  EncodedColumn encoded;
  StoredColumn& stored = encoded.stored;
  stored.id = schema.id;
  stored.name = schema.name;
  stored.type = schema.type;
  stored.null_count = column.null_id ? std::ranges::count(column.row_ids, *column.null_id) : 0;
  stored.distinct_count = column.values.size() - (column.null_id ? 1 : 0);
  if (stored.has_bounds()) {
    with_physical(schema.type, [&]<typename T>() { find_bounds<T>(column.values, stored); });
  }

  PieceRun& pieces = encoded.pieces;
  if (should_share_dictionary(column)) {
    stored.dictionary_size = column.values.size();
    put_values(column.values, pieces.bytes());
    pieces.end_piece();
  }
  std::vector<uint32_t> codes_by_id(column.values.size());
  for (size_t block = 0; block < column.block_count(); ++block) {
    if (stored.dictionary_size > 0) {
      const Rows ids = column.rows_of_block(block);
      put_shared_codes(std::vector<int64_t>(ids.begin(), ids.end()), pieces.bytes());
    } else {
      put_block(column, block, codes_by_id, pieces.bytes());
    }
    pieces.end_piece();
  }
  return encoded;
}

}  // namespace winnow

#include "storage/encoding/distinct_column.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace winnow {
namespace {

constexpr uint32_t kNone = ~uint32_t{0};

/// A value as it is stored, which is what makes two of them the same.
template <typename T>
auto stored_form(const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    return std::bit_cast<int64_t>(value);
  } else if constexpr (std::is_same_v<T, bool>) {
    return static_cast<int64_t>(value);
  } else if constexpr (std::is_same_v<T, Decimal>) {
    return std::pair(value.unscaled, value.scale);
  } else {
    return value;
  }
}

template <typename T>
KeyHash hash_stored(const T& value) {
  if constexpr (std::is_same_v<T, Decimal>) {
    // Numerics are not indexed, so this hash goes no further than the table below.
    return mix(static_cast<uint64_t>(value.unscaled) ^ mix(value.scale));
  } else {
    return hash_key(stored_form(value));
  }
}

/// The pieces end to end, pointing into them.
template <typename T>
Vector concatenate(std::span<const Vector> pieces, size_t row_count) {
  Vector whole = Vector::flat(pieces.front().type(), row_count);
  T* values = whole.mutable_values<T>();
  size_t next = 0;
  for (const Vector& piece : pieces) {
    const VectorReader<T> reader = piece.reader<T>();
    for (size_t row = 0; row < piece.size(); ++row, ++next) {
      if (reader.is_null(row)) {
        whole.set_null(next);
      } else {
        values[next] = reader[row];
      }
    }
  }
  return whole;
}

template <typename T>
void find_distinct(std::span<const Vector> pieces, Rows order, DistinctColumn& column) {
  const Vector whole = concatenate<T>(pieces, order.size());
  const VectorReader<T> values = whole.reader<T>();
  std::vector<KeyHash> row_hashes(order.size());
  std::ranges::transform(order, row_hashes.begin(), [&](uint32_t row) {
    return values.is_null(row) ? 0 : hash_stored(values.entries[row]);
  });

  Selection first_rows;
  const auto add_value = [&](size_t index) {
    first_rows.push_back(order[index]);
    column.hashes.push_back(row_hashes[index]);
    return static_cast<uint32_t>(first_rows.size() - 1);
  };

  constexpr size_t kPrefetchDistance = 16;
  std::vector<uint32_t> slots(std::bit_ceil(2 * order.size()), kNone);
  const size_t mask = slots.size() - 1;
  column.row_ids.resize(order.size());
  for (size_t index = 0; index < order.size(); ++index) {
    __builtin_prefetch(
        &slots[row_hashes[std::min(index + kPrefetchDistance, order.size() - 1)] & mask]);
    if constexpr (kIsBytes<T>) {
      const uint32_t ahead = order[std::min(index + kPrefetchDistance, order.size() - 1)];
      __builtin_prefetch(values.is_null(ahead) ? nullptr : values.entries[ahead].data());
    }
    if (values.is_null(order[index])) {
      column.null_id = column.null_id ? *column.null_id : add_value(index);
      column.row_ids[index] = *column.null_id;
      continue;
    }

    const auto value = stored_form(values.entries[order[index]]);
    const auto holds_value = [&](uint32_t id) {
      return column.hashes[id] == row_hashes[index] &&
             stored_form(values.entries[first_rows[id]]) == value;
    };
    size_t slot = row_hashes[index] & mask;
    while (slots[slot] != kNone && !holds_value(slots[slot])) {
      slot = (slot + 1) & mask;
    }
    if (slots[slot] == kNone) {
      slots[slot] = add_value(index);
    }
    column.row_ids[index] = slots[slot];
  }
  column.values = whole.take(first_rows);
}

void list_blocks(DistinctColumn& column) {
  std::vector<uint32_t> last_block(column.values.size(), kNone);
  column.block_ids.resize(column.row_ids.size());
  uint32_t listed = 0;
  for (uint32_t block = 0; block * column.block_rows < column.row_ids.size(); ++block) {
    for (const uint32_t id : column.rows_of_block(block)) {
      column.block_ids[listed] = id;
      listed += static_cast<uint32_t>(last_block[id] != block);
      last_block[id] = block;
    }
    column.block_starts.push_back(listed);
  }
  column.block_ids.resize(listed);
}

}  // namespace

DistinctColumn DistinctColumn::of(std::span<const Vector> pieces, Rows order, size_t block_rows) {
  DistinctColumn column;
  column.block_rows = block_rows;
  with_physical(pieces.front().type(),
                [&]<typename T>() { find_distinct<T>(pieces, order, column); });
  list_blocks(column);
  return column;
}

Rows DistinctColumn::rows_of_block(size_t block) const {
  const Rows rest = Rows(row_ids).subspan(block * block_rows);
  return rest.first(std::min(block_rows, rest.size()));
}

}  // namespace winnow

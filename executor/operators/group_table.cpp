#include "executor/operators/group_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace winnow {
namespace {

/// One for each of `rows`.
std::vector<uint64_t> hash_rows(std::span<const Vector> keys, Rows rows) {
  std::vector<uint64_t> hashes(rows.size());
  for (const Vector& key : keys) {
    with_physical(key.type(), [&]<typename T>() {
      const VectorReader<T> values = key.reader<T>();
      for (size_t index = 0; index < rows.size(); ++index) {
        const uint64_t hash = values.is_null(rows[index]) ? 1 : hash_value(values[rows[index]]);
        hashes[index] = mix(hashes[index] + hash);
      }
    });
  }
  return hashes;
}

}  // namespace

GroupTable::GroupTable(std::span<const Type> key_types, MemoryAccount& memory)
    : keys_(key_types, memory), slot_memory_(memory) {
  for (const Type type : key_types) {
    comparers_.push_back(comparer_for(type));
  }
}

void GroupTable::find_or_add(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) {
  if (comparers_.empty()) {
    std::ranges::fill(groups, 0);
    return;
  }
  reserve(keys_.size() + rows.size());
  const std::vector<uint64_t> hashes = hash_rows(keys, rows);
  for (const uint64_t hash : hashes) {
    __builtin_prefetch(&slots_[slot_of(static_cast<uint32_t>(hash >> 32))]);
  }

  // The keys of new groups are stored together at the end. Until then they are read in the batch.
  const size_t stored = keys_.size();
  Selection new_rows;
  const auto is_in_group = [&](uint32_t row, uint32_t group) {
    for (size_t key = 0; key < keys.size(); ++key) {
      if ((group < stored
               ? comparers_[key](keys[key], row, keys_.column(key), group)
               : comparers_[key](keys[key], row, keys[key], new_rows[group - stored])) != 0) {
        return false;
      }
    }
    return true;
  };

  for (size_t index = 0; index < rows.size(); ++index) {
    const auto hash = static_cast<uint32_t>(hashes[index] >> 32);
    size_t slot = slot_of(hash);
    while (
        slots_[slot].group_plus_one != 0 &&
        (slots_[slot].hash != hash || !is_in_group(rows[index], slots_[slot].group_plus_one - 1))) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    if (slots_[slot].group_plus_one == 0) {
      new_rows.push_back(rows[index]);
      slots_[slot] = {hash, static_cast<uint32_t>(stored + new_rows.size())};
    }
    groups[rows[index]] = slots_[slot].group_plus_one - 1;
  }
  keys_.append(keys, new_rows);
}

void GroupTable::reserve(size_t group_count) {
  if (2 * group_count <= slots_.size()) {
    return;
  }
  const size_t slot_count = std::bit_ceil(2 * group_count);
  slot_memory_.resize(slot_count * sizeof(Slot));
  for (const Slot& old : std::exchange(slots_, std::vector<Slot>(slot_count))) {
    if (old.group_plus_one != 0) {
      size_t slot = slot_of(old.hash);
      while (slots_[slot].group_plus_one != 0) {
        slot = (slot + 1) & (slot_count - 1);
      }
      slots_[slot] = old;
    }
  }
}

}  // namespace winnow

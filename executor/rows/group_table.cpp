#include "executor/rows/group_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/vector/few_codes.h"
#include "executor/rows/repeats.h"
#include "executor/rows/row_hashes.h"

namespace winnow {
namespace {

/// A dictionary's codes are remembered only if that takes about as long as grouping the batch.
constexpr size_t kRememberedCodesPerRow = 128;

constexpr size_t kPrefetchDistance = 24;

/// Calls `look_up(rows)` for as few of the rows as it can, and gives the others their groups.
template <typename LookUp>
void without_repeats(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups,
                     LookUp look_up) {
  const std::optional<Repeats> repeats = find_repeats(keys, rows);
  look_up(repeats ? repeats->firsts : rows);
  if (repeats) {
    const uint32_t* first = repeats->first_of.data();
    for_each_row(rows, [&](size_t row) { groups[row] = groups[*first++]; });
  }
}

}  // namespace

GroupTable::GroupTable(std::span<const Type> key_types, MemoryAccount& memory)
    : has_keys_(!key_types.empty()), keys_(key_types, memory), slot_memory_(memory), slots_(1) {}

void GroupTable::find_or_add(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) {
  if (!has_keys_) {
    std::ranges::fill(groups, 0);
  } else if (keys.size() == 1 && keys.front().form() == Vector::Form::kDictionary &&
             keys.front().entry_count() <= kRememberedCodesPerRow * rows.size()) {
    add_by_code(keys.front(), rows, groups);
  } else {
    without_repeats(keys, rows, groups, [&](Rows some) { add_by_hash(keys, some, groups); });
  }
}

void GroupTable::find(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) const {
  if (has_keys_) {
    without_repeats(keys, rows, groups, [&](Rows some) { find_by_hash(keys, some, groups); });
  } else {
    std::ranges::fill(groups, 0);
  }
}

void GroupTable::add_by_code(const Vector& dictionary, Rows rows, std::span<uint32_t> groups) {
  if (dictionary.entry_count() <= rows.size()) {
    return add_by_few_codes(dictionary, rows, groups);
  }
  if (dictionary.reader<char>().entries != last_dictionary_.reader<char>().entries ||
      dictionary.entry_count() != last_dictionary_.entry_count()) {
    last_dictionary_ = dictionary.entries();
    group_of_code_.assign(dictionary.entry_count(), kAbsent);
  }
  const uint32_t* codes = dictionary.codes().get();
  Selection unknown(rows.size());
  size_t unknown_count = 0;
  for (const uint32_t row : rows) {
    groups[row] = group_of_code_[codes[row]];
    unknown[unknown_count] = row;
    unknown_count += static_cast<size_t>(groups[row] == kAbsent);
  }
  unknown.resize(unknown_count);

  const std::span keys(&dictionary, 1);
  without_repeats(keys, unknown, groups, [&](Rows some) { add_by_hash(keys, some, groups); });
  for (const uint32_t row : unknown) {
    group_of_code_[codes[row]] = groups[row];
  }
}

void GroupTable::add_by_few_codes(const Vector& dictionary, Rows rows, std::span<uint32_t> groups) {
  const uint32_t* codes = dictionary.codes().get();
  const Vector entries = dictionary.entries();
  std::vector<uint32_t> by_code(entries.size());
  add_by_hash({&entries, 1}, used_codes(codes, entries.size(), rows), by_code);
  for_each_row(rows, [=, table = by_code.data(), all = groups.data()](size_t row) {
    all[row] = table[codes[row]];
  });
}

// Each row is first given the group whose hash it shares. Keys are then compared a column at a
// time, and the few rows for which that was wrong go round again.
void GroupTable::add_by_hash(std::span<const Vector> keys, Rows rows, std::span<uint32_t> groups) {
  reserve(keys_.size() + rows.size());
  for (std::vector<Search> searches = begin_searches(keys, rows); !searches.empty();
       keep_mistaken(keys, groups, searches)) {
    Selection new_rows;
    size_t guessed = 0;
    for (size_t index = 0; index < searches.size(); ++index) {
      const Search search = advance(searches, index);
      Slot& slot = slots_[search.slot];
      if (slot.group == kAbsent) {
        slot = {search.hash, static_cast<uint32_t>(keys_.size() + new_rows.size())};
        new_rows.push_back(search.row);
      } else {
        searches[guessed++] = search;
      }
      groups[search.row] = slot.group;
    }
    searches.resize(guessed);
    keys_.append(keys, new_rows);
  }
}

void GroupTable::find_by_hash(std::span<const Vector> keys, Rows rows,
                              std::span<uint32_t> groups) const {
  for (std::vector<Search> searches = begin_searches(keys, rows); !searches.empty();
       keep_mistaken(keys, groups, searches)) {
    size_t guessed = 0;
    for (size_t index = 0; index < searches.size(); ++index) {
      const Search search = advance(searches, index);
      groups[search.row] = slots_[search.slot].group;
      searches[guessed] = search;
      guessed += static_cast<size_t>(groups[search.row] != kAbsent);
    }
    searches.resize(guessed);
  }
}

std::vector<GroupTable::Search> GroupTable::begin_searches(std::span<const Vector> keys,
                                                           Rows rows) const {
  const std::vector<uint64_t> hashes = hash_rows(keys, rows);
  std::vector<Search> searches(rows.size());
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto hash = static_cast<uint32_t>(hashes[index] >> 32);
    searches[index] = {rows[index], hash, slot_of(hash)};
  }
  return searches;
}

GroupTable::Search GroupTable::advance(std::span<const Search> searches, size_t index) const {
  __builtin_prefetch(
      &slots_[searches[std::min(index + kPrefetchDistance, searches.size() - 1)].slot]);
  Search search = searches[index];
  while (slots_[search.slot].group != kAbsent && slots_[search.slot].hash != search.hash) {
    search.slot = after(search.slot);
  }
  return search;
}

void GroupTable::keep_mistaken(std::span<const Vector> keys, std::span<const uint32_t> groups,
                               std::vector<Search>& searches) const {
  std::vector<uint8_t> differs(searches.size());
  for (size_t key = 0; key < keys.size(); ++key) {
    with_physical(keys[key].type(), [&]<typename T>() {
      const VectorReader<T> given = keys[key].reader<T>();
      const VectorReader<T> stored = keys_.column(key).reader<T>();
      for (size_t index = 0; index < searches.size(); ++index) {
        const size_t ahead = std::min(index + kPrefetchDistance, searches.size() - 1);
        __builtin_prefetch(&stored.entries[groups[searches[ahead].row]]);
        if constexpr (kIsBytes<T>) {
          const uint32_t nearer = groups[searches[(index + ahead) / 2].row];
          __builtin_prefetch(stored.is_null(nearer) ? nullptr : stored.entries[nearer].data());
        }
        const uint32_t row = searches[index].row;
        const uint32_t group = groups[row];
        differs[index] |= static_cast<uint8_t>(given.is_null(row) || stored.is_null(group)
                                                   ? given.is_null(row) != stored.is_null(group)
                                                   : !is_equal(given[row], stored.entries[group]));
      }
    });
  }

  size_t kept = 0;
  for (size_t index = 0; index < searches.size(); ++index) {
    if (differs[index] != 0) {
      searches[kept] = searches[index];
      searches[kept].slot = after(searches[kept].slot);
      ++kept;
    }
  }
  searches.resize(kept);
}

void GroupTable::reserve(size_t group_count) {
  if (2 * group_count <= slots_.size()) {
    return;
  }
  const size_t slot_count = std::min(std::bit_ceil(2 * group_count), size_t{1} << 32);
  slot_memory_.resize(slot_count * sizeof(Slot));
  for (const Slot& old : std::exchange(slots_, std::vector<Slot>(slot_count))) {
    if (old.group != kAbsent) {
      uint32_t slot = slot_of(old.hash);
      while (slots_[slot].group != kAbsent) {
        slot = after(slot);
      }
      slots_[slot] = old;
    }
  }
}

}  // namespace winnow

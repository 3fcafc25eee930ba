#include "functions/expression/value_set.h"

#include <bit>

namespace winnow {

/// The slot that holds `value`, or the empty one that would.
template <typename T>
size_t ValueSet::slot_of(const VectorReader<T>& members, const T& value) const {
  size_t slot = reduce(hash_value(value), slots_.size());
  while (slots_[slot] != 0 && !is_equal(members.entries[slots_[slot] - 1], value)) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

// Most rows are not in the set, and a sparse table turns them away at the first slot.
ValueSet::ValueSet(const Value& array)
    : members_(elements_of(array)), slots_(std::bit_ceil(8 * members_.size() + 1)) {
  with_physical(members_.type(), [&]<typename T>() {
    const VectorReader<T> members = members_.reader<T>();
    for (uint32_t position = 0; position < members_.size(); ++position) {
      if (!members.is_null(position)) {
        slots_[slot_of(members, members[position])] = position + 1;
      }
    }
  });
}

Vector ValueSet::test(const Vector& values, Rows rows) const {
  Vector result = Vector::flat(kBoolean, values.size());
  bool* found = result.mutable_values<bool>();
  with_physical(members_.type(), [&]<typename T>() {
    const VectorReader<T> members = members_.reader<T>();
    const VectorReader<T> candidates = values.reader<T>();
    for (const uint32_t row : rows) {
      const bool is_null = candidates.is_null(row);
      found[row] = !is_null && slots_[slot_of(members, candidates[row])] != 0;
      if (is_null ? members_.size() > 0 : members_.may_have_nulls() && !found[row]) {
        result.set_null(row);
      }
    }
  });
  return result;
}

}  // namespace winnow

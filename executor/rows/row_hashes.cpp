#include "executor/rows/row_hashes.h"

namespace winnow {

std::vector<uint64_t> hash_rows(std::span<const Vector> keys, Rows rows) {
  std::vector<uint64_t> hashes(rows.size());
  for (const Vector& key : keys) {
    with_physical(key.type(), [&, is_first = &key == keys.data()]<typename T>() {
      const VectorReader<T> values = key.reader<T>();
      for (size_t index = 0; index < rows.size(); ++index) {
        const uint64_t hash = values.is_null(rows[index]) ? 1 : hash_value(values[rows[index]]);
        hashes[index] = is_first ? hash : mix(hashes[index]) + hash;
      }
    });
  }
  return hashes;
}

}  // namespace winnow

#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/vector/vector.h"

namespace winnow {

/// Gathers rows in the form that they have in a spill file, which no other process reads. For each
/// column in turn: whether it has NULLs, and if so a flag for each row; then the values as they are
/// in memory or, if they are bytes, their lengths and then their contents.
class BlockEncoder {
 public:
  size_t row_count() const { return row_count_; }
  size_t bytes() const { return bytes_; }

  /// `rows` may be in any order.
  void append(std::span<const Vector> columns, Rows rows);
  /// Leaves it empty.
  std::string take();

 private:
  struct Column {
    std::string nulls;  ///< It ends at the last batch that could have one.
    std::string values;
    std::string contents;
  };

  std::vector<Column> columns_;
  size_t row_count_ = 0;
  size_t bytes_ = 0;
};

/// About what those rows would add to a block.
size_t encoded_bytes(std::span<const Vector> columns, Rows rows);

/// The vectors share `block`.
Batch decode_block(const std::shared_ptr<const char[]>& block, std::span<const Type> types,
                   size_t row_count);

}  // namespace winnow

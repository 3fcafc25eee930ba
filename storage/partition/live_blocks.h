#pragma once

#include <memory>
#include <vector>

#include "storage/deletes/row_mask.h"
#include "storage/partition_list.h"

namespace winnow {

/// Those of some blocks of a partition that have rows left, and which rows. A `position` is one in
/// blocks().
class LiveBlocks {
 public:
  /// A reader of no columns cannot tell rows apart. For one that `only_counts`, the last rows of
  /// the partition are taken for those that are deleted.
  LiveBlocks(const ListedPartition& listed, Rows blocks, bool only_counts);

  Rows blocks() const { return blocks_; }
  size_t count(size_t position) const { return live_[position].count; }
  Selection rows(size_t position) const;
  /// Leaves those of the block's rows that are not deleted.
  void keep(size_t position, Selection& rows) const;

 private:
  struct Live {
    size_t count;
    RowMask mask;  ///< Empty if they are the block's first rows.
  };

  void add(uint32_t block, Live live);
  void add_masked(const ListedPartition& listed, Rows blocks);

  Selection blocks_;
  std::vector<Live> live_;
  std::unique_ptr<uint64_t[]> words_;  ///< Of the masks.
};

}  // namespace winnow

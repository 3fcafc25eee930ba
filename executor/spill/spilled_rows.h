#pragma once

#include <memory>
#include <vector>

#include "executor/pipeline.h"
#include "executor/spill/block_form.h"
#include "executor/spill/spill_space.h"

namespace winnow {

/// A sequence of rows on disk. Copies share its files, which go with the last that needs them.
class SpilledRows {
 public:
  explicit SpilledRows(std::vector<Type> types) : types_(std::move(types)) {}

  uint64_t row_count() const { return row_count_; }
  size_t block_count() const { return blocks_.size(); }
  Batch read_block(size_t block) const;
  /// About what an operator would need to hold that block.
  size_t bytes_to_hold(size_t block) const;

  void append(const SpilledRows& more);
  /// Takes off the front as many blocks as could be held in `bytes`, and at least one.
  SpilledRows split_off(size_t bytes);

  Pipeline read(const ExecutionContext& context) const;
  /// With a last column, a bigint that counts the rows from 0.
  Pipeline read_counted(const ExecutionContext& context) const;

 private:
  friend class SpillWriter;
  class Reading;

  struct Block {
    std::shared_ptr<const SpillFile> file;
    SpillFile::Extent extent;
    size_t row_count;
  };

  void add(Block block);

  std::vector<Type> types_;
  std::vector<Block> blocks_;
  uint64_t row_count_ = 0;
};

/// Writes rows a block at a time. Writers that share a file must be on one thread.
class SpillWriter {
 public:
  SpillWriter(std::vector<Type> types, std::shared_ptr<SpillFile> file, const SpillSpace& space)
      : file_(std::move(file)), space_(&space), written_(std::move(types)) {}

  /// About a batch of rows, in any order.
  void append(std::span<const Vector> columns, Rows rows);
  /// What was appended since the last call.
  SpilledRows finish();

 private:
  void flush();

  std::shared_ptr<SpillFile> file_;
  const SpillSpace* space_;
  BlockEncoder encoder_;
  SpilledRows written_;
};

}  // namespace winnow

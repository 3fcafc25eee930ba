#include "storage/partition/live_blocks.h"

#include <algorithm>

#include "storage/partition/partition.h"

namespace winnow {

LiveBlocks::LiveBlocks(const ListedPartition& listed, Rows blocks, bool only_counts) {
  blocks_.reserve(blocks.size());
  live_.reserve(blocks.size());
  if (listed.deleted && (!only_counts || listed.fault())) {
    add_masked(listed, blocks);
    return;
  }
  const size_t block_rows = listed.partition->manifest().block_rows;
  const size_t total = listed.live_count();
  for (const uint32_t block : blocks) {
    add(block, {std::min(block_rows, total - std::min(total, block * block_rows)), {}});
  }
}

void LiveBlocks::add(uint32_t block, Live live) {
  if (live.count > 0) {
    blocks_.push_back(block);
    live_.push_back(live);
  }
}

void LiveBlocks::add_masked(const ListedPartition& listed, Rows blocks) {
  const Manifest& manifest = listed.partition->manifest();
  const size_t block_words = (manifest.block_rows + kMaskWordBits - 1) / kMaskWordBits;
  words_ = std::make_unique_for_overwrite<uint64_t[]>(blocks.size() * block_words);
  const auto words_of = [&](size_t first, size_t count) {
    return std::span(words_.get() + first * block_words, count * block_words);
  };

  // To find the place in the vector is most of the cost, so neighbouring blocks share that.
  const bool do_masks_adjoin = manifest.block_rows % kMaskWordBits == 0;
  for (size_t first = 0, end = 1; first < blocks.size(); first = end++) {
    while (do_masks_adjoin && end < blocks.size() && blocks[end] == blocks[end - 1] + 1) {
      ++end;
    }
    const size_t row_count =
        (end - 1 - first) * manifest.block_rows + manifest.rows_in_block(blocks[end - 1]);
    listed.deleted->fill_mask(blocks[first] * manifest.block_rows, row_count,
                              words_of(first, end - first));
  }

  for (size_t index = 0; index < blocks.size(); ++index) {
    const RowMask mask = words_of(index, 1);
    const size_t count = count_live(mask);
    add(blocks[index], {count, count < manifest.rows_in_block(blocks[index]) ? mask : RowMask()});
  }
}

Selection LiveBlocks::rows(size_t position) const {
  const auto& [count, mask] = live_[position];
  return mask.empty() ? select_all(count) : list_live(mask);
}

void LiveBlocks::keep(size_t position, Selection& rows) const {
  const auto& [count, mask] = live_[position];
  if (mask.empty()) {
    rows.erase(std::ranges::lower_bound(rows, count), rows.end());
  } else {
    keep_live(mask, rows);
  }
}

}  // namespace winnow

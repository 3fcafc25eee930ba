#include "storage/deletes/deletion_vector.h"

#include "storage/deletes/row_mask.h"

namespace winnow {

DeletionVector::DeletionVector(RowSet rows, Moment since)
    : rows_(std::move(rows)), count_(rows_.size()), since_(since) {
  rows_.compress();
}

DeletionVector::DeletionVector(Error fault, uint64_t count, Moment since)
    : count_(count), since_(since), fault_(std::move(fault)) {}

const RowSet& DeletionVector::rows() const {
  if (fault_) {
    throw Error(*fault_);
  }
  return rows_;
}

void DeletionVector::fill_mask(uint64_t first, size_t count, std::span<uint64_t> words) const {
  rows().fill_mask(first, count, words);
  for (size_t row = count; row < words.size() * kMaskWordBits;
       row += kMaskWordBits - row % kMaskWordBits) {
    words[row / kMaskWordBits] |= ~uint64_t{0} << row % kMaskWordBits;
  }
}

Selection DeletionVector::live_rows(uint64_t first, size_t count) const {
  std::vector<uint64_t> mask((count + kMaskWordBits - 1) / kMaskWordBits);
  fill_mask(first, count, mask);
  return list_live(mask);
}

}  // namespace winnow

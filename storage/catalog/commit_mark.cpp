#include "storage/catalog/commit_mark.h"

#include <fstream>

#include <fcntl.h>

namespace winnow {

// The number stands twice, so that damage to the mark cannot pass for damage to the catalog.

uint64_t CommitMark::read() const {
  uint64_t number = 0;
  uint64_t again = 0;
  std::ifstream(path_) >> number >> again;
  return number == again ? number : 0;
}

void CommitMark::write(uint64_t commit_number) {
  if (!file_) {
    file_.emplace(path_, O_WRONLY | O_CREAT);
  }
  file_->write(0, fmt::format("{0:020} {0:020}\n", commit_number));
}

}  // namespace winnow

#include "storage/cluster/side_by_side.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace winnow {

void side_by_side(size_t count, const std::function<void(size_t)>& body) {
  constexpr size_t kMostThreads = 16;
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) {
        body(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };

  // Such a future waits for its thread when it is destroyed.
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(count, kMostThreads)) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) {
    other.get();
  }
}

}  // namespace winnow

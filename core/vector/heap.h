#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace winnow {

/// Owns the bytes that the string_views of a vector point at. They never move.
class Heap {
 public:
  char* allocate(size_t size) {
    if (size > free_bytes_) {
      add_chunk(size);
    }
    char* start = next_;
    next_ += size;
    free_bytes_ -= size;
    return start;
  }

  std::string_view store(std::string_view bytes) {
    if (bytes.empty()) {
      return "";
    }
    return {static_cast<char*>(std::memcpy(allocate(bytes.size()), bytes.data(), bytes.size())),
            bytes.size()};
  }

  /// Keeps bytes that were not copied, such as a buffer read from a file, for as long as the heap.
  void keep_alive(std::shared_ptr<const void> owner) { owners_.push_back(std::move(owner)); }

  size_t allocated_bytes() const { return allocated_bytes_; }

 private:
  void add_chunk(size_t needed_bytes);

  std::vector<std::shared_ptr<const void>> owners_;
  char* next_ = nullptr;
  size_t free_bytes_ = 0;
  size_t allocated_bytes_ = 0;
};

/// An array that is not cleared, for a caller who will write each element before reading it.
template <typename T>
std::shared_ptr<T[]> allocate_array(size_t count) {
  return {static_cast<T*>(::operator new(count * sizeof(T))),
          [](T* array) { ::operator delete(array); }};
}

}  // namespace winnow

#pragma once

#include <span>
#include <string_view>

#include "core/jsonb/jsonb.h"

namespace winnow {

/// Lays out the node of an array or an object, from the nodes of its children.
class JsonbContainer {
 public:
  /// An object has a key for each child, in the order of Jsonb::is_key_before. An array has none.
  JsonbContainer(Jsonb::Kind kind, std::span<const std::string_view> keys,
                 std::span<const std::string_view> children);

  size_t size_bytes() const {
    return 1 + (1 + keys_.size() + children_.size()) * width_ + content_bytes_;
  }
  void write(char* out) const;

 private:
  template <typename Number>
  void write_with(char* out) const;

  Jsonb::Kind kind_;
  std::span<const std::string_view> keys_;
  std::span<const std::string_view> children_;
  size_t content_bytes_;
  size_t width_;  ///< Of the numbers in its header.
};

}  // namespace winnow

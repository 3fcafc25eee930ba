#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace winnow {

/// Bytes to be looked for in many texts. A search takes time in proportion to the text's length.
class Needle {
 public:
  using Source = std::string_view;

  explicit Needle(std::string_view bytes, bool ignore_case = false);

  size_t size() const { return bytes_.size(); }
  /// The offset of the first occurrence that starts at or after `from`, or npos.
  size_t find_in(std::string_view text, size_t from = 0) const;
  /// There must be room for it there.
  bool is_at(std::string_view text, size_t offset) const;

 private:
  size_t find_long(std::string_view text, size_t from) const;

  std::string bytes_;  ///< In lower case, if case is ignored.
  bool ignore_case_;
};

}  // namespace winnow

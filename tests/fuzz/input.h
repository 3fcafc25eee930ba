#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace winnow::fuzz {

/// Any bytes, read as a line of options and then a body. Options are parted by spaces, and each is
/// `name` or `name=value`. It points into the bytes.
class Input {
 public:
  using Option = std::pair<std::string_view, std::string_view>;

  explicit Input(std::string_view bytes);

  const std::vector<Option>& options() const { return options_; }
  std::optional<std::string_view> option(std::string_view name) const;
  bool has(std::string_view name) const { return option(name).has_value(); }
  /// 0 unless the option is a number up to `largest`.
  size_t number(std::string_view name, size_t largest) const;

  std::string_view body() const { return body_; }

  /// Under the option `cut=N`, pieces of 1 to N bytes. Otherwise one piece.
  std::vector<std::string_view> cut(std::string_view bytes) const;

 private:
  std::vector<Option> options_;
  std::string_view body_;
};

/// Takes what precedes the first `separator`, or else all, and drops the separator.
std::string_view take_until(std::string_view& text, std::string_view separator);

}  // namespace winnow::fuzz

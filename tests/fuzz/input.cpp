#include "tests/fuzz/input.h"

#include <algorithm>
#include <charconv>
#include <random>

namespace winnow::fuzz {

Input::Input(std::string_view bytes) : body_(bytes) {
  for (std::string_view line = take_until(body_, "\n"); !line.empty();) {
    std::string_view option = take_until(line, " ");
    const std::string_view name = take_until(option, "=");
    options_.emplace_back(name, option);
  }
}

std::optional<std::string_view> Input::option(std::string_view name) const {
  const auto found = std::ranges::find(options_, name, &Option::first);
  return found == options_.end() ? std::nullopt : std::optional(found->second);
}

size_t Input::number(std::string_view name, size_t largest) const {
  const std::string_view digits = option(name).value_or("");
  size_t value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value <= largest ? value : 0;
}

std::vector<std::string_view> Input::cut(std::string_view bytes) const {
  const size_t longest = number("cut", bytes.size());
  if (longest == 0) {
    return {bytes};
  }
  std::minstd_rand random(longest);
  std::vector<std::string_view> pieces;
  for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
    pieces.push_back(bytes.substr(0, 1 + random() % longest));
  }
  return pieces;
}

std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

}  // namespace winnow::fuzz

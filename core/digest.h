#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace winnow {

/// XXH3-128 of bytes that come in pieces. It tells contents apart, but not against a forger.
class Digest {
 public:
  static constexpr size_t kHexDigits = 32;

  explicit Digest(uint64_t seed = 0);

  Digest& add(std::string_view bytes);
  /// As `xxhsum -H2` prints it.
  std::string hex() const;

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace winnow

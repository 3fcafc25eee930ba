#include "core/digest.h"

#include <new>

#include <fmt/core.h>
#include <xxhash.h>

namespace winnow {

Digest::Digest(uint64_t seed)
    : state_(XXH3_createState(), [](XXH3_state_t* state) { XXH3_freeState(state); }) {
  if (!state_) {
    throw std::bad_alloc();
  }
  XXH3_128bits_reset_withSeed(state_.get(), seed);
}

Digest& Digest::add(std::string_view bytes) {
  XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Digest::hex() const {
  const XXH128_hash_t digest = XXH3_128bits_digest(state_.get());
  return fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
}

}  // namespace winnow

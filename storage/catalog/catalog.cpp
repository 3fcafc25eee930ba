#include "storage/catalog/catalog.h"

#include <random>

#include <fmt/format.h>

namespace winnow {

std::string make_token() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

}  // namespace winnow

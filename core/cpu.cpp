#include "core/cpu.h"

#include <cstdlib>

namespace winnow {

bool use_avx2() {
  static const bool use =
      __builtin_cpu_supports("avx2") && std::getenv("WINNOW_PORTABLE_KERNELS") == nullptr;
  return use;
}

}  // namespace winnow

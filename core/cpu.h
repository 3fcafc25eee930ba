#pragma once

namespace winnow {

/// Whether to take the AVX2 kernels: the processor has them, and WINNOW_PORTABLE_KERNELS is not in
/// the environment. Each kernel has a portable twin that gives the same bits.
bool use_avx2();

}  // namespace winnow

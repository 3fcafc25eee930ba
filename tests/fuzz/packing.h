#pragma once

#include <string>
#include <string_view>

#include "tests/fuzz/input.h"

namespace winnow::fuzz {

/// Compresses `bytes` if the input has the option `gzip`, `deflate` or `zstd`. A mutation of bytes
/// that are already compressed seldom gets past their checksum.
std::string pack_as_asked(std::string_view bytes, const Input& input);

}  // namespace winnow::fuzz

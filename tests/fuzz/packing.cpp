#include "tests/fuzz/packing.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "core/error.h"

namespace winnow::fuzz {
namespace {

std::string pack_with_zlib(std::string_view bytes, bool is_gzip) {
  constexpr int kWindowBits = 9;
  constexpr int kGzipWrapper = 16;
  z_stream stream{};
  WINNOW_CHECK(deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED,
                            kWindowBits + (is_gzip ? kGzipWrapper : 0), 1,
                            Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  WINNOW_CHECK(deflate(&stream, Z_FINISH) == Z_STREAM_END);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string pack_with_zstd(std::string_view bytes) {
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
  return packed;
}

}  // namespace

std::string pack_as_asked(std::string_view bytes, const Input& input) {
  if (input.has("gzip") || input.has("deflate")) {
    return pack_with_zlib(bytes, input.has("gzip"));
  }
  return input.has("zstd") ? pack_with_zstd(bytes) : std::string(bytes);
}

}  // namespace winnow::fuzz

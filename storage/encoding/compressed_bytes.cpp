#include "storage/encoding/compressed_bytes.h"

#include <algorithm>
#include <memory>
#include <new>

#include <zstd.h>

#include "core/error.h"
#include "storage/encoding/packed_integers.h"

namespace winnow {
namespace {

// Readers depend on none of these. Level 3 is no smaller on logs, and slower.
constexpr int kLevel = 1;

// A small frame is quick to open, but must hold enough rows to repeat itself: real messages of 600
// bytes take well over twice the room in frames of 16 KiB.
constexpr size_t kFrameRows = 256;
constexpr size_t kMinFrameBytes = size_t{16} << 10;
constexpr size_t kMaxFrameBytes = size_t{256} << 10;

/// A context is costly to make, so each thread keeps one of each kind.
template <typename Context, Context* (*Create)(), size_t (*Destroy)(Context*)>
Context* context_of_thread() {
  thread_local const std::unique_ptr<Context, size_t (*)(Context*)> context(Create(), Destroy);
  if (!context) {
    throw std::bad_alloc();
  }
  return context.get();
}

/// A frame that would not shrink is stored as it is, and is known by its size.
void put_frame(std::string_view plain, std::string& out) {
  const size_t capacity = ZSTD_compressBound(plain.size());
  const auto compressed = allocate_array<char>(capacity);
  const size_t size =
      ZSTD_compressCCtx(context_of_thread<ZSTD_CCtx, ZSTD_createCCtx, ZSTD_freeCCtx>(),
                        compressed.get(), capacity, plain.data(), plain.size(), kLevel);
  WINNOW_CHECK(ZSTD_isError(size) == 0);
  put_string(size < plain.size() ? std::string_view(compressed.get(), size) : plain, out);
}

const char* open_frame(std::string_view stored, size_t plain_bytes, Heap& heap) {
  if (stored.size() == plain_bytes) {
    return stored.data();
  }
  // At best, zstd makes a block of 128 KiB from four bytes.
  constexpr size_t kGreatestRatio = ZSTD_BLOCKSIZE_MAX / 4;
  require_intact(ZSTD_getFrameContentSize(stored.data(), stored.size()) == plain_bytes &&
                     plain_bytes / kGreatestRatio <= stored.size(),
                 "a frame has the wrong size");
  char* plain = heap.allocate(plain_bytes);
  const size_t size =
      ZSTD_decompressDCtx(context_of_thread<ZSTD_DCtx, ZSTD_createDCtx, ZSTD_freeDCtx>(), plain,
                          plain_bytes, stored.data(), stored.size());
  require_intact(size == plain_bytes, "a frame does not decompress");
  return plain;
}

}  // namespace

void put_compressed(std::span<const std::string_view> values, std::string& out) {
  std::vector<int64_t> lengths;
  lengths.reserve(values.size());
  size_t total_bytes = 0;
  for (const std::string_view value : values) {
    lengths.push_back(std::ssize(value));
    total_bytes += value.size();
  }
  put_packed(lengths, out);

  // Frames of one size, since a short one at the end would compress badly.
  const size_t frame_count =
      std::max(std::min(values.size() / kFrameRows, total_bytes / kMinFrameBytes),
               total_bytes / kMaxFrameBytes + 1);
  const size_t frame_bytes = total_bytes / frame_count + 1;
  std::string plain;
  for (size_t next = 0; next < values.size();) {
    const size_t first = next;
    for (plain.clear(); next < values.size() && plain.size() < frame_bytes; ++next) {
      plain += values[next];
    }
    put_varint(next - first, out);
    put_frame(plain, out);
  }
}

void read_compressed(ByteReader& reader, size_t count, Rows rows, Vector& into) {
  const PackedIntegers lengths(reader, count);
  auto* values = into.mutable_values<std::string_view>();
  std::vector<size_t> starts;

  auto wanted = rows.begin();
  for (size_t first = 0; wanted != rows.end();) {
    const size_t frame_rows = reader.varint(count - first);
    const std::string_view stored = reader.string();
    if (*wanted < first + frame_rows) {
      starts.resize(frame_rows + 1);
      for (size_t row = 0; row < frame_rows; ++row) {
        starts[row + 1] = starts[row] + static_cast<uint32_t>(lengths[first + row]);
      }
      const char* plain = open_frame(stored, starts.back(), into.heap());
      for (; wanted != rows.end() && *wanted < first + frame_rows; ++wanted) {
        const size_t row = *wanted - first;
        *values++ = {plain + starts[row], starts[row + 1] - starts[row]};
      }
    }
    first += frame_rows;
  }
}

}  // namespace winnow

#include "server/ingest/landing/chunk_spool.h"

#include <algorithm>
#include <span>

#include <zstd.h>

#include "server/session/engine.h"
#include "storage/files/descriptor.h"

namespace winnow {
namespace {

constexpr size_t kMemoryBytes = size_t{16} << 20;
/// One thread packs all of a load, and must keep up with those that survey it.
constexpr int kCompressionLevel = -5;

/// Returns how many bytes it has written.
size_t write_packed(const Descriptor& file, std::span<const std::byte> bytes) {
  const std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context(ZSTD_createCCtx(),
                                                                   ZSTD_freeCCtx);
  if (!context) {
    throw std::bad_alloc();
  }
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) {
    throw std::bad_alloc();
  }
  file.append({packed.data(), size});
  return size;
}

/// Moves `offset` past them.
void read_packed(const Descriptor& file, uint64_t& offset, size_t size, std::span<std::byte> into) {
  std::string packed(size, '\0');
  file.read(offset, packed);
  offset += size;
  if (ZSTD_decompress(into.data(), into.size(), packed.data(), size) != into.size()) {
    throw Error(sqlstate::kIoError, "the disk gave back other bytes than the load had written");
  }
}

}  // namespace

SharedChunk as_json_rows(Chunk chunk) {
  return std::make_shared<const FileChunk>(
      FileChunk{std::move(chunk), std::make_shared<const FileLayout>()});
}

ChunkSpool::ChunkSpool(Engine& engine)
    : folder_(engine.settings()->data_dir), memory_(engine.memory()) {}

ChunkSpool::~ChunkSpool() = default;

void ChunkSpool::add(const SharedChunk& chunk) {
  if (memory_.bytes() >= kMemoryBytes) {
    spill(*chunk);
    return;
  }
  memory_.grow(chunk->chunk.bytes.capacity() + chunk->chunk.rows.capacity() * sizeof(Chunk::Row));
  held_.push_back(chunk);
}

void ChunkSpool::spill(const FileChunk& source) {
  if (!file_) {
    file_ = open_nameless(folder_);
  }
  const auto& [bytes, rows] = source.chunk;
  spilled_.push_back({source.layout, bytes.size(), rows.size(),
                      write_packed(*file_, std::as_bytes(std::span(bytes))),
                      write_packed(*file_, std::as_bytes(std::span(rows)))});
}

void ChunkSpool::replay(const std::function<bool(const SharedChunk&)>& visit) const {
  if (!std::ranges::all_of(held_, visit)) {
    return;
  }
  uint64_t offset = 0;
  for (const Spilled& spilled : spilled_) {
    Chunk chunk{std::string(spilled.text_bytes, '\0'), std::vector<Chunk::Row>(spilled.row_count)};
    read_packed(*file_, offset, spilled.packed_text_bytes,
                std::as_writable_bytes(std::span(chunk.bytes)));
    read_packed(*file_, offset, spilled.packed_row_bytes,
                std::as_writable_bytes(std::span(chunk.rows)));
    if (!visit(std::make_shared<const FileChunk>(FileChunk{std::move(chunk), spilled.layout}))) {
      return;
    }
  }
}

}  // namespace winnow

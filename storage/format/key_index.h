#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/hash.h"
#include "storage/encoding/block_keys.h"
#include "storage/format/manifest.h"
#include "storage/format/pieces.h"

/// A section of index.hdx: which blocks hold each key. A key's hash picks a page of about 512
/// bytes and a bucket in it, which lists fingerprints in order, each with its blocks. See
/// docs/formats/index.md.
namespace winnow {

PieceRun build_index_pages(const BlockKeys& column);

/// The page on which a key would be. It never falls as the hash rises.
size_t page_of(KeyHash key, const StoredKeys& section);

/// Searches one page for `keys`, which belong on it and ascend. Marks in `blocks`, which has a flag
/// for each of the partition's, those that may hold one. Returns how many keys were found; an
/// absent key is found about once in 16,000 times.
size_t search_index_page(std::string_view page, const StoredKeys& section,
                         std::span<const KeyHash> keys, std::vector<bool>& blocks);

/// A key, and a block that holds it.
using KeyOccurrence = std::pair<KeyHash, uint32_t>;

/// Whether a search of the page would give each of these blocks for its key. They belong on the
/// page, and ascend.
bool index_page_admits(std::string_view page, const StoredKeys& section,
                       std::span<const KeyOccurrence> occurrences, size_t block_count);

}  // namespace winnow

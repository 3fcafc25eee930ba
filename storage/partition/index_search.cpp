#include "storage/partition/index_search.h"

#include <algorithm>

#include "storage/format/key_index.h"
#include "storage/partition/piece_batch.h"

namespace winnow {
namespace {

constexpr size_t kPagesAhead = 4;

/// Calls `visit(page, the keys that would be on it)`, in order. The keys ascend.
template <typename Visitor>
void for_each_page(const IndexSearch& search, Visitor visit) {
  const StoredKeys& section = *search.section;
  for (auto first = search.keys.begin(); first != search.keys.end();) {
    const size_t page = page_of(*first, section);
    const auto end = std::find_if(first, search.keys.end(),
                                  [&](KeyHash key) { return page_of(key, section) != page; });
    visit(static_cast<uint32_t>(page), std::span(first, end));
    first = end;
  }
}

Selection list_marked(const std::vector<bool>& marked) {
  Selection blocks = select_all(marked.size());
  keep_rows(blocks, [&](uint32_t block) { return static_cast<bool>(marked[block]); });
  return blocks;
}

/// Goes through the pages of a batch, search after search.
class PageSearcher {
 public:
  explicit PageSearcher(PieceBatch& batch) : batch_(batch) {
    for (size_t page = 0; page < kPagesAhead; ++page) {
      batch_.prefetch(page);
    }
  }

  void answer(IndexSearch& search) {
    marked_.assign(search.partition->manifest().block_count(), false);
    search.terms.size() > 0 ? mark_by_terms(search) : mark_by_keys(search);
    if (search.keys_found > 0) {
      search.blocks = list_marked(marked_);
    }
  }

 private:
  PieceBatch::Piece open_next() {
    batch_.prefetch(next_page_ + kPagesAhead);
    return batch_.open(next_page_++);
  }

  void mark_by_keys(IndexSearch& search) {
    for_each_page(search, [&](uint32_t /*page*/, std::span<const KeyHash> keys) {
      search.keys_found += search_index_page(open_next().content, *search.section, keys, marked_);
    });
  }

  void mark_by_terms(IndexSearch& search) {
    const std::vector<Selection> by_key = list_blocks_by_key(search);
    const auto blocks_of = [&](KeyHash key) -> const Selection& {
      return by_key[std::ranges::lower_bound(search.keys, key) - search.keys.begin()];
    };
    for (size_t term = 0; term < search.terms.size(); ++term) {
      const std::span<const KeyHash> keys = search.terms[term];
      if (std::ranges::any_of(keys, [&](KeyHash key) { return blocks_of(key).empty(); })) {
        continue;
      }
      ++search.keys_found;
      Selection blocks = blocks_of(keys.front());
      for (const KeyHash key : keys.subspan(1)) {
        const Selection& others = blocks_of(key);
        keep_rows(blocks,
                  [&](uint32_t block) { return std::ranges::binary_search(others, block); });
      }
      for (const uint32_t block : blocks) {
        marked_[block] = true;
      }
    }
  }

  std::vector<Selection> list_blocks_by_key(const IndexSearch& search) {
    std::vector<Selection> by_key;
    std::vector<bool> marked(marked_.size());
    for_each_page(search, [&](uint32_t /*page*/, std::span<const KeyHash> keys) {
      const auto page = open_next();
      for (const KeyHash& key : keys) {
        Selection& blocks = by_key.emplace_back();
        if (search_index_page(page.content, *search.section, {&key, 1}, marked) > 0) {
          blocks = list_marked(marked);
          marked.assign(marked.size(), false);
        }
      }
    });
    return by_key;
  }

  PieceBatch& batch_;
  size_t next_page_ = 0;
  std::vector<bool> marked_;
};

}  // namespace

size_t search_indexes(std::span<IndexSearch> searches) {
  PieceBatch batch;
  batch.reserve(searches.size());
  for (const IndexSearch& search : searches) {
    __builtin_prefetch(search.partition);
    __builtin_prefetch(search.section->page_offsets.data());
  }
  Selection pages;
  for (IndexSearch& search : searches) {
    search.keys.insert(search.keys.end(), search.terms.keys().begin(), search.terms.keys().end());
    std::ranges::sort(search.keys);
    search.keys.erase(std::ranges::unique(search.keys).begin(), search.keys.end());
    pages.clear();
    for_each_page(search,
                  [&](uint32_t page, std::span<const KeyHash> /*keys*/) { pages.push_back(page); });
    batch.add(*search.partition, PieceBatch::File::kIndex, search.section->page_offsets, pages);
  }
  batch.read();

  PageSearcher searcher(batch);
  for (IndexSearch& search : searches) {
    reading_file(search.partition->paths().index, [&] { searcher.answer(search); });
  }
  return batch.wanted_bytes();
}

}  // namespace winnow

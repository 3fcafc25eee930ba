#include "storage/partition/index_search.h"

#include <algorithm>

#include "core/vector/heap.h"
#include "storage/format/key_index.h"

namespace winnow {
namespace {

/// A page to read, and the keys that would be on it.
struct PageVisit {
  IndexSearch* search;
  std::span<const KeyHash> keys;
  uint64_t offset;
  size_t bytes;
};

void plan_visits(IndexSearch& search, std::vector<PageVisit>& visits) {
  std::ranges::sort(search.keys);
  const StoredKeys& section = *search.section;
  for (auto first = search.keys.begin(); first != search.keys.end();) {
    const size_t page = page_of(*first, section);
    const auto end = std::find_if(first, search.keys.end(),
                                  [&](KeyHash key) { return page_of(key, section) != page; });
    const uint64_t offset = section.page_offsets[page];
    visits.push_back({&search, {first, end}, offset, section.page_offsets[page + 1] - offset});
    first = end;
  }
}

}  // namespace

size_t search_indexes(std::span<IndexSearch> searches) {
  std::vector<PageVisit> visits;
  for (IndexSearch& search : searches) {
    plan_visits(search, visits);
  }
  if (visits.empty()) {
    return 0;
  }

  size_t total_bytes = 0;
  for (const PageVisit& visit : visits) {
    total_bytes += visit.bytes;
  }
  const auto buffer = allocate_array<char>(total_bytes);
  std::vector<ReadRequest> requests;
  char* next = buffer.get();
  for (const PageVisit& visit : visits) {
    add_request({&visit.search->partition->paths().index, visit.offset, {next, visit.bytes}},
                requests);
    next += visit.bytes;
  }
  searches.front().partition->store().files.read(requests);

  next = buffer.get();
  auto visit = visits.begin();
  std::vector<bool> marked;
  for (IndexSearch& search : searches) {
    const Partition& partition = *search.partition;
    marked.assign(partition.manifest().block_count(), false);
    for (; visit != visits.end() && visit->search == &search; next += (visit++)->bytes) {
      search.keys_found += reading_file(partition.paths().index, [&] {
        const std::string_view page =
            open_piece({next, visit->bytes}, partition.id(), visit->offset);
        return search_index_page(page, *search.section, visit->keys, marked);
      });
    }
    if (search.keys_found > 0) {
      search.blocks = select_all(marked.size());
      keep_rows(search.blocks, [&](uint32_t block) { return static_cast<bool>(marked[block]); });
    }
  }
  return total_bytes;
}

}  // namespace winnow

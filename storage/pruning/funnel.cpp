#include "storage/pruning/funnel.h"

#include <algorithm>
#include <chrono>
#include <iterator>

#include "storage/partition/index_search.h"
#include "storage/pruning/bounds.h"

namespace winnow {
namespace {

using Kind = PruningCondition::Kind;

constexpr size_t kRoot = 0;
constexpr size_t kPrefetchedPartitions = 64;
constexpr size_t kProbesPerCall = 2048;

bool is_branch(const PruningCondition& condition) {
  return condition.kind == Kind::kAll || condition.kind == Kind::kAny;
}

/// Nothing stands for every block.
using Blocks = std::optional<Selection>;

Blocks intersect(Blocks left, Blocks right) {
  if (!left || !right) {
    return left ? std::move(left) : std::move(right);
  }
  Selection both;
  std::ranges::set_intersection(*left, *right, std::back_inserter(both));
  return both;
}

Blocks unite(Blocks left, Blocks right) {
  if (!left || !right) {
    return std::nullopt;
  }
  Selection either;
  std::ranges::set_union(*left, *right, std::back_inserter(either));
  return either;
}

}  // namespace

/// One call of prune. Each step walks the condition, and may find more of its nodes to be false.
class Funnel::Pass {
 public:
  Pass(const Funnel& funnel, FunnelCounters& counters)
      : nodes_(funnel.nodes_), use_filters_(funnel.use_filters_), counters_(counters) {}

  /// Steps 1 and 2. Only `blocks` are wanted; null stands for all.
  void screen(const ListedPartition& listed, const Selection* blocks) {
    current_.listed = &listed;
    current_.partition = listed.partition.get();
    current_.blocks = blocks;
    current_.states.assign(nodes_.size(), {});
    current_.asked_a_filter = false;
    passed_keys_.clear();
    passed_terms_.clear();
    if (!passes_bounds(kRoot)) {
      ++counters_.partitions_pruned_by_range;
      return;
    }

    lacked_a_filter_ = false;
    const bool passes = passes_filters(kRoot);
    if (current_.asked_a_filter) {
      ++counters_.partitions_checked;
    } else if (lacked_a_filter_) {
      ++counters_.partitions_unfiltered;
    }
    if (!passes) {
      ++counters_.partitions_pruned_by_bloom;
      return;
    }

    current_.first_search = searches_.size();
    plan_searches(kRoot);
    current_.search_count = searches_.size() - current_.first_search;
    survivors_.push_back(current_);
  }

  /// The same for what probe tables have passed, where the condition is just its root.
  void take_over(std::span<const ProbeTable::Passed> passed) {
    survivors_.reserve(passed.size());
    searches_.reserve(passed.size());
    for (const auto& [listed, section, keys] : passed) {
      if (!section) {
        screen(*listed, nullptr);
        continue;
      }
      const State state{
          .possible = true, .section = section, .counts_passes = true, .search = searches_.size()};
      survivors_.push_back({.listed = listed,
                            .partition = listed->partition.get(),
                            .states = {state},
                            .asked_a_filter = true,
                            .first_search = state.search,
                            .search_count = 1});
      IndexSearch& search = searches_.emplace_back();
      search.partition = listed->partition.get();
      search.section = section;
      for (size_t key = 0; key < nodes_[kRoot].hashes.size(); ++key) {
        if (keys[key]) {
          search.keys.push_back(nodes_[kRoot].hashes[key]);
        }
      }
    }
  }

  /// Step 3, for all that were screened.
  std::vector<Candidate> finish() {
    counters_.probe_nanoseconds +=
        std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
    counters_.index_bytes_read += search_indexes(searches_);
    std::vector<Candidate> candidates;
    for (const Survivor& survivor : survivors_) {
      Blocks blocks = find_blocks(survivor, kRoot);
      if (survivor.blocks) {
        blocks = intersect(std::move(blocks), *survivor.blocks);
      } else if (!blocks) {
        blocks = select_all(survivor.partition->manifest().block_count());
      }
      if (blocks->empty()) {
        count_ruled_out(survivor);
      } else {
        candidates.push_back({survivor.listed, *std::move(blocks)});
      }
    }
    return candidates;
  }

 private:
  /// What is known so far of one node in one partition.
  struct State {
    bool possible = false;
    KeyRange in_bounds = {};
    const StoredKeys* section = nullptr;  ///< Set if there is an index to ask.
    KeyRange passed = {};                 ///< In passed_keys_, or else in passed_terms_.
    bool counts_passes = false;
    size_t search = 0;
  };

  struct Survivor {
    const ListedPartition* listed = nullptr;
    const Partition* partition = nullptr;
    const Selection* blocks = nullptr;
    std::vector<State> states;
    bool asked_a_filter = false;
    size_t first_search = 0;
    size_t search_count = 0;
  };

  /// An AND stops at its first false child. An OR visits all, since each adds blocks.
  template <typename Test>
  static bool holds(const Node& branch, Test test) {
    if (branch.condition->kind == Kind::kAll) {
      return std::ranges::all_of(branch.children, test);
    }
    return std::ranges::count_if(branch.children, test) > 0;
  }

  bool passes_bounds(size_t index) {
    const Node& node = nodes_[index];
    State& state = current_.states[index];
    if (is_branch(*node.condition)) {
      state.possible = holds(node, [this](size_t child) { return passes_bounds(child); });
    } else {
      state.in_bounds = match_partition(*node.condition, *current_.partition);
      state.possible = !state.in_bounds.empty();
    }
    return state.possible;
  }

  bool passes_filters(size_t index) {
    const Node& node = nodes_[index];
    State& state = current_.states[index];
    if (state.possible && is_branch(*node.condition)) {
      state.possible = holds(node, [this](size_t child) { return passes_filters(child); });
    } else if (state.possible && !node.hashes.empty()) {
      state.section =
          current_.partition->manifest().find_keys(node.condition->column.id, node.key_kind);
      state.possible = !state.section || probe(node, state);
    }
    return state.possible;
  }

  bool probe(const Node& node, State& state) {
    const BlockedBloom* filter =
        use_filters_ ? current_.partition->filter(*state.section) : nullptr;
    if (filter) {
      current_.asked_a_filter = true;
    } else {
      lacked_a_filter_ = use_filters_;
    }
    node.terms ? probe_terms(*node.terms, filter, state) : probe_keys(node, filter, state);
    return !state.passed.empty();
  }

  void probe_terms(const KeyTerms& terms, const BlockedBloom* filter, State& state) {
    const auto passes = [filter](KeyHash key) { return filter->view().might_hold(key); };
    state.passed.first = passed_terms_.size();
    for (size_t term = 0; term < terms.size(); ++term) {
      if (!filter || std::ranges::all_of(terms[term], passes)) {
        passed_terms_.push_back(terms[term]);
      }
    }
    state.passed.end = passed_terms_.size();
  }

  void probe_keys(const Node& node, const BlockedBloom* filter, State& state) {
    std::span<const KeyHash> keys = node.hashes;
    if (node.key_kind == KeyKind::kValue) {
      keys = keys.first(state.in_bounds.end).subspan(state.in_bounds.first);
    }
    state.passed.first = passed_keys_.size();
    if (filter) {
      filter->probe(keys, passed_keys_);
    } else {
      passed_keys_.insert(passed_keys_.end(), keys.begin(), keys.end());
    }
    state.passed.end = passed_keys_.size();

    state.counts_passes = filter && node.measured;
    if (state.counts_passes) {
      counters_.absent_keys_probed += keys.size() - (state.passed.end - state.passed.first);
    }
  }

  void plan_searches(size_t index) {
    State& state = current_.states[index];
    if (!state.possible) {
      return;
    }
    for (const size_t child : nodes_[index].children) {
      plan_searches(child);
    }
    if (state.section) {
      state.search = searches_.size();
      IndexSearch& search = searches_.emplace_back();
      search.partition = current_.partition;
      search.section = state.section;
      for (size_t passed = state.passed.first; passed < state.passed.end; ++passed) {
        nodes_[index].terms ? search.terms.add(passed_terms_[passed])
                            : search.keys.push_back(passed_keys_[passed]);
      }
    }
  }

  Blocks find_blocks(const Survivor& survivor, size_t index) {
    const Node& node = nodes_[index];
    const State& state = survivor.states[index];
    if (!state.possible) {
      return Selection();
    }
    if (state.section) {
      IndexSearch& search = searches_[state.search];
      if (state.counts_passes) {
        counters_.absent_keys_probed += search.keys.size() - search.keys_found;
        counters_.absent_keys_passed += search.keys.size() - search.keys_found;
      }
      return std::move(search.blocks);
    }
    if (!is_branch(*node.condition)) {
      return match_blocks(*node.condition, survivor.partition->manifest());
    }

    const bool needs_all = node.condition->kind == Kind::kAll;
    Blocks blocks = needs_all ? Blocks() : Selection();
    for (const size_t child : node.children) {
      blocks = (needs_all ? intersect : unite)(std::move(blocks), find_blocks(survivor, child));
    }
    return blocks;
  }

  void count_ruled_out(const Survivor& survivor) {
    const auto searches =
        std::span(searches_).subspan(survivor.first_search, survivor.search_count);
    // With no index asked, it was the times of the blocks that ruled it out.
    ++(searches.empty() ? counters_.partitions_pruned_by_range
                        : counters_.partitions_pruned_by_index);
    if (survivor.asked_a_filter &&
        std::ranges::any_of(searches, [](const auto& search) { return search.keys_found == 0; })) {
      ++counters_.false_positives;
    }
  }

  const std::vector<Node>& nodes_;
  bool use_filters_;
  FunnelCounters& counters_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  // Of the partition being screened. They are reused, so that one ruled out costs no allocation.
  Survivor current_;
  std::vector<KeyHash> passed_keys_;
  std::vector<std::span<const KeyHash>> passed_terms_;
  bool lacked_a_filter_ = false;

  std::vector<Survivor> survivors_;
  std::vector<IndexSearch> searches_;
};

Funnel::Funnel(const PruningCondition& condition, bool use_filters) : use_filters_(use_filters) {
  mark_measured(add_node(condition));
  if (const Node& root = nodes_[kRoot];
      use_filters && !root.terms && key_count_ <= ProbeTable::kMostKeys) {
    for (size_t key = 0; key < root.hashes.size(); ++key) {
      const Value* value = root.key_kind == KeyKind::kValue ? &condition.keys[key] : nullptr;
      few_keys_.push_back({root.hashes[key], value, value ? ProbeTable::rank_of(*value) : 0});
    }
  }
}

size_t Funnel::add_node(const PruningCondition& condition) {
  const size_t index = nodes_.size();
  Node& node = nodes_.emplace_back(Node{&condition, {}, {}});
  const ColumnSchema& column = condition.column;
  if (condition.kind == Kind::kKeys && column.indexed && has_value_keys(column.type)) {
    for (const Value& key : condition.keys) {
      node.hashes.push_back(column.type.is_integer() ? hash_key(key.as<int64_t>())
                                                     : hash_key(key.as<std::string_view>()));
    }
  } else if (condition.kind == Kind::kInner && column.indexed) {
    const KeyTerms& terms = condition.terms;
    node.hashes.assign(terms.keys().begin(), terms.keys().end());
    node.key_kind = KeyKind::kInner;
    node.terms = terms.keys().size() > terms.size() ? &terms : nullptr;
  }
  key_count_ += node.hashes.size();

  for (const PruningCondition& child : condition.children) {
    const size_t child_index = add_node(child);
    nodes_[index].children.push_back(child_index);
  }
  return index;
}

bool Funnel::mark_measured(size_t node) {
  const std::vector<size_t>& children = nodes_[node].children;
  const auto mark = [this](size_t child) { return mark_measured(child); };
  switch (nodes_[node].condition->kind) {
    case Kind::kAll:
      return std::any_of(children.rbegin(), children.rend(), mark);
    case Kind::kAny:
      return std::ranges::count_if(children, mark) > 0;
    default:
      nodes_[node].measured = !nodes_[node].hashes.empty() && !nodes_[node].terms;
      return !nodes_[node].hashes.empty();
  }
}

// Screening a partition follows a chain of pointers, each to memory that is likely to be cold. In
// loops as short as these, the chains of many partitions are followed at once.
void Funnel::prefetch(const PartitionList& partitions, size_t first, size_t end) const {
  const auto keyed =
      std::ranges::find_if(nodes_, [](const Node& node) { return !node.hashes.empty(); });
  if (keyed == nodes_.end()) {
    return;
  }
  const ColumnSchema& column = keyed->condition->column;
  for (size_t position = first; position < end && keyed->key_kind == KeyKind::kValue; ++position) {
    const Manifest& manifest = partitions[position].partition->manifest();
    if (const StoredColumn* stored = manifest.find_column(column.id);
        stored && !column.type.is_integer() && stored->has_bounds()) {
      __builtin_prefetch(stored->min.as<std::string_view>().data());
      __builtin_prefetch(stored->max.as<std::string_view>().data());
    }
  }
  for (size_t position = first; position < end && use_filters_; ++position) {
    const Partition& partition = *partitions[position].partition;
    const StoredKeys* section = partition.manifest().find_keys(column.id, keyed->key_kind);
    if (const BlockedBloom* filter = section ? partition.filter(*section) : nullptr) {
      filter->view().prefetch(keyed->hashes.front());
    }
  }
}

std::vector<Candidate> Funnel::prune(const PartitionList& partitions, size_t first, size_t end,
                                     FunnelCounters& counters) const {
  Pass pass(*this, counters);
  if (const Node& root = nodes_[kRoot]; !few_keys_.empty()) {
    pass.take_over(
        partitions.sift(root.condition->column, root.key_kind, few_keys_, first, end, counters));
    return pass.finish();
  }
  for (size_t position = first; position < end; ++position) {
    if ((position - first) % kPrefetchedPartitions == 0) {
      prefetch(partitions, position, std::min(end, position + kPrefetchedPartitions));
    }
    pass.screen(partitions[position], nullptr);
  }
  return pass.finish();
}

std::vector<Candidate> Funnel::narrow(std::span<const Candidate> earlier,
                                      FunnelCounters& counters) const {
  Pass pass(*this, counters);
  for (const Candidate& candidate : earlier) {
    pass.screen(*candidate.listed, &candidate.blocks);
  }
  return pass.finish();
}

size_t Funnel::partitions_per_call() const {
  return kProbesPerCall / (key_count_ + 1) + 1;
}

}  // namespace winnow

#include "executor/operators/table_scan.h"

#include <algorithm>
#include <array>
#include <utility>

#include "executor/filters/key_pruning.h"
#include "executor/rows/row_store.h"
#include "functions/expression/evaluator.h"
#include "planner/rewriting.h"
#include "planner/rules/optimizer.h"
#include "storage/partition/block_reader.h"
#include "storage/partition/live_blocks.h"

namespace winnow {
namespace {

/// Blocks with no more matches than this share a batch, since each batch costs every operator
/// above.
constexpr size_t kFewRows = 64;

/// Where the filters are to test no more than one row in this many, just those are decoded.
constexpr size_t kBlockRowsPerRowDecodedApart = 16;

/// A scan of fewer blocks ends before a second thread would be awake to help.
constexpr size_t kSmallScanBlocks = 3;

/// A block with no more than one row in this many deleted may be filtered whole, which is quicker.
constexpr size_t kRowsPerLateDeletion = 8;

/// Whether it cannot fail, and takes no longer than reading the row, so that it does no harm on one
/// that is deleted.
bool is_plain_comparison(const ExpressionPointer& test) {
  using Kind = Expression::Kind;
  constexpr auto kOperators =
      std::to_array<std::string_view>({"=", "<>", "<", "<=", ">", ">=", "not", "is null"});
  constexpr std::array kKinds = {Kind::kColumn, Kind::kConstant, Kind::kAnd, Kind::kOr,
                                 Kind::kInSet};
  const bool is_plain = test->kind == Kind::kCall
                            ? std::ranges::count(kOperators, test->function->name) > 0
                            : std::ranges::count(kKinds, test->kind) > 0;
  return is_plain && std::ranges::all_of(test->arguments, is_plain_comparison);
}

}  // namespace

void TableScan::ColumnGroup::add(const plan::Scan::Column& column) {
  const auto known = column.member_path.empty()
                         ? stored.end()
                         : std::ranges::find(stored, column.schema.id, &ColumnSchema::id);
  columns.push_back({static_cast<size_t>(known - stored.begin()), column.member_path});
  if (known == stored.end()) {
    stored.push_back(column.schema);
  }
}

Vector TableScan::ColumnGroup::decode(const BlockReader& reader, size_t position, size_t block,
                                      Rows rows) const {
  return reader.decode(columns[position].stored, block, rows, columns[position].member_path);
}

/// One morsel. Both its reads happen when it is made; rows are decoded as they are asked for.
class TableScan::Reader {
 public:
  Reader(TableScan& scan, size_t candidate, const LiveBlocks& live)
      : scan_(scan),
        keys_(scan.candidates_[candidate].partition(), scan.filter_columns_.stored, live.blocks(),
              scan.context_.fills_cache) {
    const Partition& partition = scan.candidates_[candidate].partition();
    all_rows_ = select_all(partition.manifest().rows_in_block(0));
    ScanCounters counters{{}, std::vector<JoinFilterCounters>(scan.slots_.size())};
    FunnelCounters& filtering = counters.own;
    std::vector<KeySet::Verdicts> verdicts(scan.slots_.size());
    Selection matching_blocks;
    const Rows blocks = live.blocks();
    for (size_t block = 0; block < blocks.size(); ++block) {
      const size_t row_count = partition.manifest().rows_in_block(blocks[block]);
      filtering.rows_read += row_count;
      if (block + 1 < blocks.size()) {
        keys_.prefetch(block + 1, all_rows_);
      }
      Match match = filter_live(live, block, row_count, filtering);
      for (const JoinFilter& each : scan.join_filters_) {
        filter_by_join(each, match, verdicts[each.position], counters.join_filters[each.position]);
      }
      if (!match.rows.empty()) {
        filtering.rows_matched += match.rows.size();
        matching_blocks.push_back(blocks[block]);
        matches_.push_back(settle(std::move(match)));
      }
    }
    filtering.blocks_read = blocks.size();
    filtering.data_bytes_read = keys_.block_bytes();
    scan.count(candidate, &Progress::filtered, std::move(counters), keys_.dictionary_bytes());

    if (!matches_.empty()) {
      others_.emplace(partition, scan.other_columns_.stored, matching_blocks,
                      scan.context_.fills_cache);
      scan.count(candidate, &Progress::fetched, {{.data_bytes_read = others_->block_bytes()}, {}},
                 others_->dictionary_bytes());
    }
  }

  std::optional<Batch> next() {
    if (next_ == matches_.size()) {
      return std::nullopt;
    }
    std::vector<Batch> pieces;
    do {
      pieces.push_back(decode_next());
    } while (pieces.back().row_count <= kFewRows && next_ < matches_.size() &&
             matches_[next_].rows.size() <= kFewRows);
    if (pieces.size() == 1) {
      return std::move(pieces.front());
    }
    std::vector<Type> types(scan_.outputs_.size());
    std::ranges::transform(pieces.front().columns, types.begin(), &Vector::type);
    return concatenate(pieces, types, scan_.context_);
  }

 private:
  struct Match {
    size_t block;
    Selection rows;
    Batch filter_columns;  ///< Of the block until it is settled. One that is not decoded is empty.
  };

  Batch decode_next() {
    if (next_ + 1 < matches_.size()) {
      others_->prefetch(next_ + 1, matches_[next_ + 1].rows);
    }
    const Match match = std::move(matches_[next_]);
    Batch batch{.columns = {}, .row_count = match.rows.size()};
    batch.columns.reserve(scan_.outputs_.size());
    for (const auto& [is_filter_column, position] : scan_.outputs_) {
      batch.columns.push_back(
          is_filter_column ? take_filter_column(match, position)
                           : scan_.other_columns_.decode(*others_, position, next_, match.rows));
    }
    ++next_;
    return batch;
  }

  Match filter_live(const LiveBlocks& live, size_t block, size_t row_count,
                    FunnelCounters& counters) const {
    const size_t deleted = row_count - live.count(block);
    const bool is_whole =
        scan_.may_filter_deleted_rows_ && deleted * kRowsPerLateDeletion <= row_count;
    Match match{block, is_whole ? select_all(row_count) : live.rows(block), undecoded(row_count)};

    const size_t unscreened = match.rows.size();
    for (const auto& [column, tails] : scan_.key_screens_) {
      keys_.screen(column, block, {.tails = &tails}, match.rows);
    }
    counters.rows_screened_out += unscreened - match.rows.size();

    if (match.rows.size() * kBlockRowsPerRowDecodedApart > row_count) {
      filter(block, all_rows(row_count), match.filter_columns, match.rows);
    } else if (!match.rows.empty()) {
      Batch apart = undecoded(match.rows.size());
      Selection passed = select_all(apart.row_count);
      filter(block, match.rows, apart, passed);
      keep_positions(match.rows, std::move(passed));
    }
    if (is_whole && deleted > 0) {
      live.keep(block, match.rows);
    }
    return match;
  }

  Batch undecoded(size_t row_count) const {
    return {std::vector<Vector>(scan_.filter_columns_.columns.size()), row_count};
  }

  /// `batch` stands for `stored_rows` of the block, and `rows` are the batch's. A column is decoded
  /// only when a filter needs it and there are still rows to test.
  void filter(size_t block, Rows stored_rows, Batch& batch, Selection& rows) const {
    for (const Filter& filter : scan_.filters_) {
      scan_.context_.check_interruption();
      Selection templated;
      for (const uint32_t position : filter.columns) {
        Vector& column = batch.columns[position];
        if (column.size() > 0) {
          continue;
        }
        if (const auto templates = filter.is_blind_to_digits
                                       ? keys_.templates(stored_at(position), block)
                                       : std::nullopt) {
          column = templates->size() == batch.row_count ? *templates : templates->take(stored_rows);
          templated.push_back(position);
        } else {
          column = scan_.filter_columns_.decode(keys_, position, block, stored_rows);
        }
      }
      keep_matching(*filter.condition, batch, rows, scan_.context_.functions);
      for (const uint32_t position : templated) {
        batch.columns[position] = {};
      }
      if (rows.empty()) {
        break;
      }
    }
  }

  void filter_by_join(const JoinFilter& filter, Match& match, KeySet::Verdicts& verdicts,
                      JoinFilterCounters& counters) const {
    if (match.rows.empty() || !filter.rows->is_on()) {
      counters.rows_untested += match.rows.size();
      return;
    }
    const size_t tested = match.rows.size();
    if (const BlockScreens screens = filter.rows->screens();
        !screens.is_empty() &&
        keys_.screen(stored_at(filter.columns.front()), match.block, screens, match.rows)) {
      return filter.rows->note_screened(tested, match.rows.size(), counters);
    }
    for (const uint32_t position : filter.columns) {
      if (Vector& column = match.filter_columns.columns[position]; column.size() == 0) {
        column = scan_.filter_columns_.decode(keys_, position, match.block,
                                              all_rows(match.filter_columns.row_count));
      }
    }
    filter.rows->apply(match.filter_columns, match.rows, verdicts, counters);
  }

  size_t stored_at(size_t position) const { return scan_.filter_columns_.columns[position].stored; }
  Rows all_rows(size_t row_count) const { return Rows(all_rows_).first(row_count); }

  /// Keeps only the matching rows of the outputs, so that the next block reuses warm memory.
  Match settle(Match match) const {
    if (match.rows.size() == match.filter_columns.row_count) {
      return match;
    }
    std::vector<Vector> kept(match.filter_columns.columns.size());
    for (const auto& [is_filter_column, position] : scan_.outputs_) {
      if (is_filter_column && match.filter_columns.columns[position].size() > 0) {
        kept[position] = match.filter_columns.columns[position].take(match.rows);
      }
    }
    match.filter_columns = {std::move(kept), match.rows.size()};
    return match;
  }

  Vector take_filter_column(const Match& match, size_t position) const {
    const Vector& decoded = match.filter_columns.columns[position];
    return decoded.size() > 0
               ? decoded
               : scan_.filter_columns_.decode(keys_, position, match.block, match.rows);
  }

  const TableScan& scan_;
  BlockReader keys_;
  Selection all_rows_;  ///< Of the largest block.
  std::vector<Match> matches_;
  std::optional<BlockReader> others_;
  size_t next_ = 0;
};

ScanTally::ScanTally(size_t join_filter_count)
    : counters_{{}, std::vector<JoinFilterCounters>(join_filter_count)} {}

void ScanTally::add(const ScanCounters& more) {
  const std::lock_guard lock(mutex_);
  counters_.own += more.own;
  for (size_t filter = 0; filter < more.join_filters.size(); ++filter) {
    counters_.join_filters[filter] += more.join_filters[filter];
  }
}

ScanCounters ScanTally::counters() const {
  const std::lock_guard lock(mutex_);
  return counters_;
}

TableScan::TableScan(const plan::Scan& scan, std::vector<KeySlot> slots,
                     std::shared_ptr<TimeCutOff> cut_off, ScanTally& tally,
                     const ExecutionContext& context)
    : scan_(scan),
      slots_(std::move(slots)),
      cut_off_(scan.time_order ? std::move(cut_off) : nullptr),
      tally_(tally),
      context_(context) {
  tally.add({{.partitions_total = scan.table->partitions.size()}, {}});
}

void TableScan::lay_out(const plan::Scan& scan) {
  Selection made = select_all(slots_.size());
  keep_rows(made, [this](uint32_t position) { return slots_[position]->has_value(); });

  VariableSet filtered;
  for (const ExpressionPointer& filter : scan.filters) {
    add_variables_read(*filter, filtered);
  }
  for (const uint32_t position : made) {
    add_variables_read(*scan.join_filters[position].key, filtered);
  }

  // A stored column is fetched once, so one member that is filtered takes the others with it.
  std::vector<ColumnId> fetched_first;
  for (const plan::Scan::Column& column : scan.columns) {
    if (filtered.contains(column.variable.id)) {
      fetched_first.push_back(column.schema.id);
    }
  }

  std::vector<Variable> filter_variables;
  other_columns_.stored.reserve(scan.columns.size());
  other_columns_.columns.reserve(scan.columns.size());
  outputs_.reserve(scan.columns.size());
  for (const plan::Scan::Column& column : scan.columns) {
    const bool is_filter_column = std::ranges::count(fetched_first, column.schema.id) > 0;
    ColumnGroup& group = is_filter_column ? filter_columns_ : other_columns_;
    if (column.is_output) {
      outputs_.push_back({is_filter_column, group.columns.size()});
    }
    group.add(column);
    if (is_filter_column) {
      filter_variables.push_back(column.variable);
    }
  }

  key_screens_ = make_key_screens(scan.condition, filter_columns_.stored);
  for (const ExpressionPointer& condition : scan.filters) {
    Filter& filter = filters_.emplace_back();
    filter.condition = resolve_columns(condition, filter_variables);
    filter.is_blind_to_digits = std::ranges::count(scan.blind_to_digits, condition) > 0;
    for_each_column(*filter.condition,
                    [&](uint32_t position) { filter.columns.push_back(position); });
  }
  may_filter_deleted_rows_ =
      !filters_.empty() && std::ranges::all_of(filters_, [](const Filter& each) {
        return each.is_blind_to_digits || is_plain_comparison(each.condition);
      });
  for (const uint32_t position : made) {
    const ExpressionPointer key =
        resolve_columns(scan.join_filters[position].key, filter_variables);
    auto rows = std::make_unique<RowFilter>(**slots_[position], key,
                                            scan.join_filters[position].filter.search, context_);
    JoinFilter& filter = join_filters_.emplace_back(JoinFilter{position, std::move(rows), {}});
    for_each_column(*key, [&](uint32_t column) { filter.columns.push_back(column); });
  }
}

Source::Work TableScan::start() {
  std::optional<plan::Scan> completed;
  if (scan_.awaits_subqueries && scan_.table->partitions.size() > 0) {
    completed = complete_scan(scan_, context_.functions);
  }
  const plan::Scan& scan = completed ? *completed : scan_;
  lay_out(scan);
  prune(scan.condition);

  morsels_ = cut_off_ ? cut_morsels_by_time(candidates_, scan_)
                      : cut_morsels(candidates_, !join_filters_.empty());
  return {morsels_.size(), count_blocks(candidates_) <= kSmallScanBlocks};
}

void TableScan::prune(const PruningCondition& condition) {
  const PartitionList& partitions = scan_.table->partitions;
  const Funnel funnel(condition, context_.use_partition_filters);
  ScanCounters counters{{}, std::vector<JoinFilterCounters>(slots_.size())};
  candidates_ = prune_in_slices(funnel, partitions.size(), counters.own, context_,
                                [&](size_t first, size_t end, FunnelCounters& slice) {
                                  return funnel.prune(partitions, first, end, slice);
                                });

  // The fewest keys go first: they cost least, and tend to leave least for the others to test.
  std::ranges::stable_sort(join_filters_, {}, [this](const JoinFilter& filter) {
    return (*slots_[filter.position])->keys().size();
  });
  for (const JoinFilter& filter : join_filters_) {
    prune_by_join(filter.position, counters.join_filters[filter.position]);
  }
  tally_.add(counters);
  progress_.resize(candidates_.size());
}

void TableScan::prune_by_join(size_t position, JoinFilterCounters& counters) {
  KeySet& keys = **slots_[position];
  counters.runs = 1;
  counters.keys = keys.keys().size();
  if (const plan::Scan::JoinFilter& use = scan_.join_filters[position]; counters.keys == 0) {
    candidates_.clear();
  } else if ((use.column || use.target) && !candidates_.empty()) {
    prune_by_join_keys(keys, use, candidates_, counters, context_);
  }
  if (counters.keys == 0 || counters.blocks_pruned > 0) {
    keys.note_dropped_rows();
  }
}

MorselReader TableScan::open(size_t morsel) {
  if (cut_off_ && morsels_[morsel].best_rank > cut_off_->last_wanted_rank()) {
    return read_once({});
  }
  context_.check_interruption();
  const size_t candidate = morsels_[morsel].candidate;
  const LiveBlocks live(*candidates_[candidate].listed, morsels_[morsel].blocks,
                        /*only_counts=*/scan_.columns.empty());
  if (live.blocks().empty()) {
    return read_once({});
  }
  return [reader = std::make_shared<Reader>(*this, candidate, live)] { return reader->next(); };
}

void TableScan::count(size_t candidate, bool Progress::* step, ScanCounters counters,
                      size_t dictionary_bytes) {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(progress_[candidate].*step, true)) {
    counters.own.partitions_read = step == &Progress::filtered ? 1 : 0;
    counters.own.data_bytes_read += dictionary_bytes;
  }
  tally_.add(counters);
}

}  // namespace winnow

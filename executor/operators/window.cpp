#include <algorithm>

#include "executor/operators/operators.h"
#include "executor/spill/sorting.h"
#include "executor/spill/whole_partitions.h"
#include "functions/window/window_call.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

using Bound = plan::Frame::Bound;

/// What begins at a row. A partition is also the start of a group of peers.
enum class Break : uint8_t { kNone, kPeers, kPartition };

/// For each row, the rows from the last break of at least `level` to the next.
std::vector<RowRange> ranges_between(std::span<const Break> breaks, Break level) {
  std::vector<RowRange> ranges(breaks.size());
  for (uint32_t first = 0, end = 1; first < breaks.size(); first = end++) {
    while (end < breaks.size() && breaks[end] < level) {
      ++end;
    }
    std::fill(ranges.begin() + first, ranges.begin() + end, RowRange{first, end});
  }
  return ranges;
}

/// Some whole partitions, in order.
class Partitions {
 public:
  /// Every expression of `window` is a column of `all`.
  Partitions(const plan::Window& window, const Batch& all, Rows sorted,
             std::span<const Break> breaks, const ExecutionContext& context)
      : window_(window),
        all_(all),
        sorted_(sorted),
        context_(context),
        partitions_(ranges_between(breaks, Break::kPartition)),
        peers_(ranges_between(breaks, Break::kPeers)) {}

  Vector compute(const plan::Window::Call& call) const {
    std::vector<Vector> arguments(call.arguments.size());
    std::ranges::transform(call.arguments, arguments.begin(),
                           [this](const auto& each) { return column(each); });
    std::vector<RowRange> frames(sorted_.size());
    find_edges(call.frame.unit, call.frame.start, &RowRange::first, frames);
    find_edges(call.frame.unit, call.frame.end, &RowRange::end, frames);
    for (RowRange& frame : frames) {
      frame.end = std::max(frame.first, frame.end);
    }

    context_.check_interruption();
    const WindowCall applied{arguments, partitions_,        peers_,
                             frames,    call.variable.type, context_.functions};
    if (call.function->is_window()) {
      return call.function->window_kernel(applied);
    }
    Selection rows = select_all(sorted_.size());
    if (call.filter) {
      const Vector filter = column(call.filter);
      keep_rows(rows, [values = filter.reader<bool>()](uint32_t row) {
        return !values.is_null(row) && values[row];
      });
    }
    return aggregate_frames(*call.function, applied, rows, context_.memory);
  }

 private:
  using Edge = uint32_t RowRange::*;

  Vector column(const ExpressionPointer& expression) const {
    return take_many(all_.columns[expression->number], sorted_, context_);
  }

  void find_edges(plan::Frame::Unit unit, const Bound& bound, Edge edge,
                  std::span<RowRange> frames) const {
    context_.check_interruption();
    if (bound.limit) {
      return find_edges_by_value(bound, edge, frames);
    }
    // Where each unit starts: a row, or a group of peers.
    Selection starts = select_all(frames.size() + 1);
    if (unit != plan::Frame::Unit::kRows) {
      keep_rows(starts,
                [&](uint32_t row) { return row == frames.size() || peers_[row].first == row; });
    }
    const int64_t count = std::ssize(starts) - 1;
    const bool is_unbounded =
        bound.kind == Bound::Kind::kFirstRow || bound.kind == Bound::Kind::kLastRow;
    const int64_t distance =
        is_unbounded ? count : static_cast<int64_t>(std::min<uint64_t>(bound.distance, count));
    const int64_t step = (bound.kind < Bound::Kind::kCurrentRow ? -distance : distance) +
                         (edge == &RowRange::end ? 1 : 0);

    for (int64_t own = 0; own < count; ++own) {
      const RowRange partition = partitions_[starts[own]];
      const uint32_t found = std::clamp(starts[std::clamp<int64_t>(own + step, 0, count)],
                                        partition.first, partition.end);
      for (uint32_t row = starts[own]; row < starts[own + 1]; ++row) {
        frames[row].*edge = found;
      }
    }
  }

  void find_edges_by_value(const Bound& bound, Edge edge, std::span<RowRange> frames) const {
    const Batch keys{{column(bound.key)}, frames.size()};
    const Batch limits{{column(bound.limit)}, frames.size()};
    const plan::SortKey& key = window_.order_by.front();
    RowOrder order;
    order.add_key({0, bound.key->type, key.descending, key.nulls_first});

    // The limit of a NULL key is NULL, so its edges are those of its peers.
    const int last_before = edge == &RowRange::end ? 0 : -1;
    const Selection all = select_all(frames.size());
    for (const uint32_t row : all) {
      if (row % context_.batch_rows == 0) {
        context_.check_interruption();
      }
      const Rows partition = Rows(all).subspan(partitions_[row].first, partitions_[row].size());
      const auto found = std::ranges::partition_point(partition, [&](uint32_t other) {
        return order.compare(keys, other, limits, row) <= last_before;
      });
      frames[row].*edge = partition.front() + static_cast<uint32_t>(found - partition.begin());
    }
  }

  const plan::Window& window_;
  const Batch& all_;
  Rows sorted_;
  const ExecutionContext& context_;
  std::vector<RowRange> partitions_;
  std::vector<RowRange> peers_;
};

/// Computes over whole partitions that are held and sorted. Each morsel is a batch's worth of them,
/// or one large one.
class HeldWindows final : public Source {
 public:
  /// Every expression of `window` is a column of the rows, and the first `width` are to be given.
  HeldWindows(const plan::Window& window, const RowOrder& order, size_t width, SortedRows rows,
              const ExecutionContext& context)
      : window_(window),
        order_(order),
        width_(width),
        context_(context),
        rows_(*std::move(rows.held)),
        sorted_(std::move(rows.positions)) {}

  Work start() override {
    rows_.memory.grow(sorted_.size() * sizeof(Break));
    find_breaks();

    for (size_t row = 0; row < breaks_.size(); ++row) {
      if (breaks_[row] == Break::kPartition &&
          (row == 0 || row - morsel_starts_.back() >= context_.batch_rows)) {
        morsel_starts_.push_back(row);
      }
    }
    morsel_starts_.push_back(breaks_.size());
    return {morsel_starts_.size() - 1, work_in_batches(sorted_.size(), context_).is_small};
  }

  MorselReader open(size_t morsel) override {
    const size_t first = morsel_starts_[morsel];
    const Rows sorted = Rows(sorted_).subspan(first, morsel_starts_[morsel + 1] - first);
    // About what the frames, the arguments and the working of one call take for each row.
    constexpr size_t kWorkingBytes = 64;
    const auto memory = std::make_shared<MemoryReservation>(context_.memory);
    memory->resize(sorted.size() * kWorkingBytes);

    const Partitions partitions(window_, rows_.batch, sorted,
                                std::span(breaks_).subspan(first, sorted.size()), context_);
    std::vector<Vector> results;
    for (const plan::Window::Call& call : window_.calls) {
      results.push_back(partitions.compute(call));
      memory->grow(results.back().entries().flat_bytes());
    }

    Batch own = rows_.batch;
    own.columns.resize(width_);
    return
        [this, own, results, sorted, memory, given = size_t{0}]() mutable -> std::optional<Batch> {
          const size_t count = std::min(context_.batch_rows, sorted.size() - given);
          Batch batch = own.take(sorted.subspan(given, count));
          for (const Vector& result : results) {
            batch.columns.push_back(result.slice(given, count));
          }
          given += count;
          return count > 0 ? std::optional(std::move(batch)) : std::nullopt;
        };
  }

 private:
  void find_breaks() {
    breaks_.resize(sorted_.size());
    const auto find_in_batch = [this](size_t batch, size_t /*lane*/) {
      context_.check_interruption();
      const Selection rows = rows_of_batch(batch, sorted_.size(), context_);
      for (size_t key = 0; key < order_.keys().size(); ++key) {
        mark_changes(rows_.batch.columns[order_.keys()[key].position], rows,
                     key < window_.partition_by.size() ? Break::kPartition : Break::kPeers);
      }
    };
    const Work work = work_in_batches(sorted_.size(), context_);
    context_.pool.parallel_for(work.morsel_count, find_in_batch, work.is_small);
    if (!breaks_.empty()) {
      breaks_.front() = Break::kPartition;
    }
  }

  void mark_changes(const Vector& key, Rows rows, Break level) {
    with_physical(key.type(), [&]<typename T>() {
      const VectorReader<T> values = key.reader<T>();
      for (const uint32_t row : rows.subspan(rows.front() == 0 ? 1 : 0)) {
        const uint32_t before = sorted_[row - 1];
        const uint32_t own = sorted_[row];
        if (breaks_[row] == Break::kNone &&
            (values.is_null(before) != values.is_null(own) ||
             (!values.is_null(own) && !is_equal(values[before], values[own])))) {
          breaks_[row] = level;
        }
      }
    });
  }

  const plan::Window& window_;
  const RowOrder& order_;
  size_t width_;
  const ExecutionContext& context_;

  CollectedRows rows_;
  std::vector<uint32_t> sorted_;
  std::vector<Break> breaks_;  ///< In that order.
  std::vector<size_t> morsel_starts_;
};

/// Sorts all its input. If that spills, it holds only some of the partitions at a time.
class Windows {
 public:
  Windows(const plan::Window& window, Input input, const ExecutionContext& context)
      : node_(window),
        window_(*node_.as<plan::Window>()),
        input_(std::move(input)),
        context_(context) {
    for (plan::Window::Call& call : window_.calls) {
      for (ExpressionPointer& argument : call.arguments) {
        argument =
            call.filter && !argument->arguments.empty() ? only_if(call.filter, argument) : argument;
      }
    }
    node_.for_each_expression([this](ExpressionPointer& each) {
      each = make_column({static_cast<uint32_t>(input_.add(each)), each->type, {}});
    });
    for (const ExpressionPointer& key : window_.partition_by) {
      order_.add_key({key->number, key->type});
    }
    for (const auto& [key, descending, nulls_first] : window_.order_by) {
      order_.add_key({key->number, key->type, descending, nulls_first});
    }
  }

  Pipeline start() {
    const Pipeline pipeline = input_.take_pipeline(context_);
    const std::vector<Type> types = input_.types();
    const size_t partition_keys = window_.partition_by.size();
    SortedRows rows = window_.top ? sort_top_rows(pipeline, types,
                                                  {order_, *window_.top, partition_keys}, context_)
                                  : sort_rows(pipeline, types, order_, context_);
    if (rows.held) {
      return compute(std::move(rows));
    }

    const auto lots = std::make_shared<WholePartitions>(
        std::move(rows.spilled), types, order_.prefix(partition_keys), window_.top, context_);
    const auto compute_next = [this, lots]() -> std::optional<Pipeline> {
      std::optional<CollectedRows> lot = lots->next();
      if (!lot) {
        return std::nullopt;
      }
      Selection in_order = select_all(lot->batch.row_count);
      return compute({std::move(lot), std::move(in_order)});
    };
    return make_serial(read_in_turn(compute_next, context_));
  }

 private:
  Pipeline compute(SortedRows rows) const {
    return Pipeline(std::make_unique<HeldWindows>(window_, order_, input_.original_width(),
                                                  std::move(rows), context_));
  }

  PlanNode node_;
  plan::Window& window_;
  Widening input_;
  const ExecutionContext& context_;
  RowOrder order_;
};

}  // namespace

Pipeline make_window(const plan::Window& window, Input input, const ExecutionContext& context) {
  const auto windows = std::make_shared<Windows>(window, std::move(input), context);
  return make_deferred([windows] { return windows->start(); });
}

}  // namespace winnow

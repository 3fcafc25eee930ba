#include <algorithm>

#include "executor/operators/operators.h"
#include "executor/operators/row_store.h"

namespace winnow {
namespace {

/// Compares rows by the sort's keys, and then by a last column that numbers them as they arrived,
/// so that the result does not depend on which thread took which morsel.
class RowOrder {
 public:
  RowOrder(const plan::Sort& sort, std::span<const Variable> columns) {
    for (const plan::SortKey& key : sort.keys) {
      keys_.push_back({position_of(key.variable.id, columns), comparer_for(key.variable.type),
                       key.descending, key.nulls_first});
    }
    keys_.push_back({columns.size(), comparer_for(kBigInt), false, false});
  }

  bool precedes(const Batch& left, size_t left_row, const Batch& right, size_t right_row) const {
    for (const Key& key : keys_) {
      const Vector& a = left.columns[key.position];
      const Vector& b = right.columns[key.position];
      if (const int order = key.compare(a, left_row, b, right_row); order != 0) {
        const bool reversed =
            a.is_null(left_row) || b.is_null(right_row) ? key.nulls_first : key.descending;
        return (order < 0) != reversed;
      }
    }
    return false;
  }

 private:
  struct Key {
    size_t position;
    RowComparer compare;
    bool descending;
    bool nulls_first;
  };

  std::vector<Key> keys_;
};

/// The rows that one thread has met. Where only the top few are wanted it keeps about twice that.
class Run {
 public:
  Run(std::vector<Type> types, const RowOrder& order, std::optional<uint64_t> top,
      const ExecutionContext& context)
      : types_(std::move(types)),
        order_(order),
        top_(top),
        context_(context),
        store_(types_, context.memory),
        sorted_memory_(context.memory) {}

  void add(const Batch& batch) {
    Selection rows = select_all(batch.row_count);
    if (cut_off_) {
      keep_rows(rows, [&](uint32_t row) { return order_.precedes(batch, row, *cut_off_, 0); });
    }
    store_.append(batch.columns, rows);
    if (top_ && store_.size() / 2 > std::max<uint64_t>(*top_, kBatchRows / 2)) {
      discard_all_but_top();
    }
  }

  /// After it, rows() and sorted() are valid until the next add.
  void sort() {
    rows_ = store_.view();
    sorted_memory_.resize(rows_.row_count * sizeof(uint32_t));
    sorted_ = select_all(rows_.row_count);

    constexpr size_t kComparisonsBetweenChecks = size_t{1} << 16;
    size_t comparisons = 0;
    std::ranges::sort(sorted_, [&](uint32_t left, uint32_t right) {
      if (++comparisons % kComparisonsBetweenChecks == 0) {
        context_.check_interruption();
      }
      return order_.precedes(rows_, left, rows_, right);
    });
    sorted_.resize(std::min<uint64_t>(sorted_.size(), top_.value_or(sorted_.size())));
  }

  bool is_empty() const { return store_.size() == 0; }
  const Batch& rows() const { return rows_; }
  Rows sorted() const { return sorted_; }

 private:
  void discard_all_but_top() {
    sort();
    RowStore kept(types_, context_.memory);
    kept.append(rows_.columns, sorted_);
    store_ = std::move(kept);
    rows_ = {};
    if (store_.size() > 0) {
      cut_off_ = store_.view().slice(store_.size() - 1, 1);
    }
  }

  std::vector<Type> types_;
  const RowOrder& order_;
  std::optional<uint64_t> top_;
  const ExecutionContext& context_;
  RowStore store_;
  std::optional<Batch> cut_off_;  ///< One row, which any that is still of use precedes.
  Batch rows_;
  std::vector<uint32_t> sorted_;
  MemoryReservation sorted_memory_;
};

/// Each thread sorts a run, and the runs are merged as the result is read.
class Sort final : public Source, private Sink {
 public:
  Sort(const plan::Sort& sort, Input input, const ExecutionContext& context)
      : input_(std::move(input)), context_(context), order_(sort, input_.columns) {
    std::vector<Type> types;
    types.reserve(input_.columns.size() + 1);
    for (const Variable& column : input_.columns) {
      types.push_back(column.type);
    }
    types.push_back(kBigInt);
    for (size_t lane = 0; lane < context.pool.parallelism(); ++lane) {
      runs_.push_back(std::make_unique<Run>(types, order_, sort.top, context));
    }
  }

  Work start() override {
    input_.pipeline.run(*this, context_);
    std::erase_if(runs_, [](const auto& run) { return run->is_empty(); });
    context_.pool.parallel_for(runs_.size(),
                               [this](size_t run, size_t /*lane*/) { runs_[run]->sort(); });
    for (const auto& run : runs_) {
      if (!run->sorted().empty()) {
        cursors_.push_back({&run->rows(), run->sorted()});
      }
    }
    return {.morsel_count = 1, .is_small = true};
  }

  MorselReader open(size_t /*morsel*/) override {
    return [this] { return merge_next(); };
  }

 private:
  struct Cursor {
    const Batch* rows;
    Rows remaining;
  };

  void consume(const Batch& batch, const Origin& origin) override {
    Batch numbered = batch;
    auto* numbers = numbered.columns.emplace_back(Vector::flat(kBigInt, batch.row_count))
                        .mutable_values<int64_t>();
    std::iota(numbers, numbers + batch.row_count,
              static_cast<int64_t>((origin.morsel << 32) + origin.first_row));
    runs_[origin.lane]->add(numbered);
  }

  std::optional<Batch> merge_next() {
    if (cursors_.empty()) {
      return std::nullopt;
    }
    std::vector<VectorBuilder> builders;
    builders.reserve(input_.columns.size());
    for (const Variable& column : input_.columns) {
      builders.emplace_back(column.type);
    }

    Batch batch;
    for (; batch.row_count < kBatchRows && !cursors_.empty(); ++batch.row_count) {
      const auto first =
          std::ranges::min_element(cursors_, [this](const Cursor& a, const Cursor& b) {
            return order_.precedes(*a.rows, a.remaining.front(), *b.rows, b.remaining.front());
          });
      for (size_t column = 0; column < builders.size(); ++column) {
        builders[column].append_row(first->rows->columns[column], first->remaining.front());
      }
      first->remaining = first->remaining.subspan(1);
      if (first->remaining.empty()) {
        cursors_.erase(first);
      }
    }
    for (VectorBuilder& builder : builders) {
      batch.columns.push_back(builder.finish());
    }
    return batch;
  }

  Input input_;
  const ExecutionContext& context_;
  RowOrder order_;
  std::vector<std::unique_ptr<Run>> runs_;
  std::vector<Cursor> cursors_;
};

}  // namespace

std::unique_ptr<Source> make_sort(const plan::Sort& sort, Input input,
                                  const ExecutionContext& context) {
  return std::make_unique<Sort>(sort, std::move(input), context);
}

}  // namespace winnow

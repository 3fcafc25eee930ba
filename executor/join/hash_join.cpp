#include "executor/join/hash_join.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <utility>

#include "executor/filters/filter_stages.h"
#include "executor/join/join_index.h"
#include "executor/join/spilled_join.h"
#include "executor/rows/collection.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

using Kind = plan::Join::Kind;

/// A table for one key of several may have this many entries, and one more for every so many rows
/// that it could filter. Making a larger one could cost more than it saves.
constexpr double kFewKeys = 4096;
constexpr double kRowsWorthAKey = 32;

/// Conditions under which a mark join's test is NULL for a pair. Where the test is equalities, as
/// that of IN is, or searches, one of the sides must have a NULL, and saying so spares trying all
/// the pairs.
std::vector<Expressions> conditions_for_unknown(const plan::Join& join, const JoinSides& sides) {
  const auto when = [&](Expressions conditions) {
    conditions.insert(conditions.end(), join.conditions.begin(), join.conditions.end());
    conditions.push_back(make_call("is null", {join.test}));
    return conditions;
  };
  Expressions null_on_left;
  Expressions null_on_right;
  for (const ExpressionPointer& conjunct : conjuncts_of(join.test)) {
    const std::optional<JoinKey> key = JoinKey::of(*conjunct, sides);
    const std::vector<JoinSearch> searches = JoinSearch::readings_of(*conjunct, sides);
    if (!key && searches.empty()) {
      return {when({})};
    }
    null_on_left.push_back(make_call("is null", {key ? key->left : searches.front().left()}));
    null_on_right.push_back(make_call("is null", {key ? key->right : searches.front().right()}));
  }
  return {when({connect(Expression::Kind::kOr, null_on_left)}),
          when({connect(Expression::Kind::kOr, null_on_right)})};
}

/// Holds the right side, and lets the left stream past it. Rows leave in the order of the left, and
/// those of one left row in the order of the right, unless a search pairs them.
///
/// If the right side is too large to hold it lets no row through, and hands both to a SpilledJoin.
class HashJoin final : public Stage {
 public:
  HashJoin(const plan::Join& join, std::vector<KeySlot> slots, std::vector<Variable> left,
           Input right, JoinSpilling spilling, const ExecutionContext& context)
      : join_(join),
        spilling_(spilling),
        slots_(std::move(slots)),
        sides_{std::move(left), std::move(right.columns)},
        right_input_(std::move(right.pipeline)),
        context_(context),
        memory_(context.memory) {}

  bool prepare() override {
    if (!index_ && !spilled_) {
      build();
    }
    return !spilled_ && (!index_->is_empty() || join_.preserves_left());
  }

  void decline(const Leg& feed) override {
    if (spilled_) {
      left_input_.legs.push_back(feed);
    }
  }

  std::unique_ptr<Transform> make_transform() override;

  /// What is left to give once all the left side has passed, or been declined.
  Pipeline finish() {
    if (!join_.follows_left()) {
      prepare();
    }
    if (spilled_) {
      return make_serial(spilled_->join_with(std::exchange(left_input_, {})));
    }
    return join_.follows_left() ? Pipeline()
                                : make_slices([this] { return remaining_rows(); }, context_);
  }

 private:
  class Pairing;

  Batch remaining_rows() const {
    Selection rows = select_all(was_matched_.size());
    keep_rows(rows, [this](uint32_t row) {
      return was_matched_[row] == (join_.kind == Kind::kRightSemi);
    });
    const Batch right = gather_right(rows);
    return join_.yields_left() ? side_by_side(null_rows(sides_.left, rows.size()), right) : right;
  }

  bool pads_right() const {
    return join_.kind == Kind::kLeft || join_.kind == Kind::kFull || join_.kind == Kind::kSingle;
  }

  void build() {
    const std::vector<Type> types = types_of(sides_.right);
    std::once_flag first_lot;
    const Overflow overflow = [&](const Batch& numbered, size_t lane) {
      std::call_once(first_lot, [this] { spilled_.emplace(join_, sides_, spilling_, context_); });
      spilled_->add_right(numbered, lane);
    };
    std::optional<CollectedRows> collected =
        collect_rows(std::exchange(right_input_, {}), types,
                     spilling_.is_allowed ? overflow : nullptr, context_);
    if (!collected) {
      return;
    }

    memory_ = std::move(collected->memory);
    const size_t row_count = collected->batch.row_count;
    right_ = pads_right()
                 ? concatenate({{collected->batch, null_rows(sides_.right, 1)}}, types, context_)
                 : std::move(collected->batch);
    const Batch real_rows = right_.slice(0, row_count);

    Expressions conditions = join_.conditions;
    if (join_.test) {
      conditions.push_back(join_.test);
      for (const Expressions& unknown : conditions_for_unknown(join_, sides_)) {
        unknown_indexes_.emplace_back(unknown, sides_, real_rows, context_);
      }
    }
    index_.emplace(conditions, sides_, real_rows, context_);
    if (!join_.follows_left()) {
      was_matched_ = std::vector<std::atomic<bool>>(row_count);
    }
    for (size_t filter = 0; filter < slots_.size(); ++filter) {
      const plan::RuntimeFilter& wanted = join_.filters[filter];
      if (auto keys = wanted.search ? sought_for(wanted, real_rows) : keys_for(wanted)) {
        slots_[filter]->emplace(std::move(keys), context_);
      }
    }
  }

  /// One key of several needs a table of its own, which is not made where it would be large.
  std::shared_ptr<GroupTable> keys_for(const plan::RuntimeFilter& filter) const {
    const Batch all = index_->keys()->keys();
    if (all.columns.size() == 1) {
      return index_->keys();
    }
    if (static_cast<double>(all.row_count) > kFewKeys + filter.target_rows / kRowsWorthAKey) {
      return nullptr;
    }
    const size_t key = index_->position_of_key(*resolve_columns(filter.source, sides_.right));
    KeyCollector collector(filter.source->type, context_);
    for_each_slice(all, context_, [&](const Batch& slice, size_t /*first*/) {
      collector.add(slice.columns[key], select_all(slice.row_count));
    });
    return collector.table();
  }

  std::shared_ptr<GroupTable> sought_for(const plan::RuntimeFilter& filter,
                                         const Batch& rows) const {
    if (static_cast<double>(rows.row_count) > kFewKeys + filter.target_rows) {
      return nullptr;
    }
    std::vector<Batch> slices;
    for_each_slice(rows, context_,
                   [&](const Batch& slice, size_t /*first*/) { slices.push_back(slice); });
    return collect_keys(filter, slices, sides_.right, context_);
  }

  /// A small right side goes out as a dictionary, so what is computed from it is computed once.
  Batch gather_right(Rows rows) const {
    if (right_.row_count > rows.size()) {
      return right_.take(rows);
    }
    const auto codes = allocate_array<uint32_t>(rows.size());
    std::ranges::copy(rows, codes.get());
    Batch gathered{{}, rows.size()};
    for (const Vector& column : right_.columns) {
      gathered.columns.push_back(Vector::dictionary(column, codes, rows.size()));
    }
    return gathered;
  }

  void note_matched(Rows right_rows) {
    for (const uint32_t row : right_rows) {
      // Threads that only read the flag do not fight over its cache line.
      if (!was_matched_[row].load(std::memory_order_relaxed)) {
        was_matched_[row].store(true, std::memory_order_relaxed);
      }
    }
  }

  /// For the kinds that give no pairs.
  Batch test_rows(const Batch& left) {
    Selection rows = select_all(left.row_count);
    if (!join_.yields_left()) {
      note_all_matched(left, std::move(rows));
      return {};
    }
    Vector marks = Vector::flat(kBoolean, left.row_count);
    bool* is_matched = marks.mutable_values<bool>();
    std::fill_n(is_matched, left.row_count, false);
    for (const uint32_t row : index_->find_matched(left, rows)) {
      is_matched[row] = true;
    }
    keep_rows(rows, [&](uint32_t row) { return is_matched[row] == (join_.kind == Kind::kSemi); });
    if (join_.kind != Kind::kMark) {
      return left.take(rows);
    }

    for (const JoinIndex& unknown : unknown_indexes_) {
      for (const uint32_t row : unknown.find_matched(left, rows)) {
        marks.set_null(row);
      }
    }
    return side_by_side(left, {{marks}, left.row_count});
  }

  void note_all_matched(const Batch& left, Selection rows) {
    std::vector<JoinIndex::Candidates> candidates = index_->find_candidates(left, std::move(rows));
    if (index_->is_exact()) {
      // The rows of a key are noted together, so one that is noted stands for all.
      for (const JoinIndex::Candidates& each : candidates) {
        if (!was_matched_[each.remaining.front()].load(std::memory_order_relaxed)) {
          note_matched(each.remaining);
        }
      }
      return;
    }
    for (std::span remaining(candidates); !remaining.empty();) {
      note_matched(index_->next_matches(left, remaining).right);
    }
  }

  const plan::Join& join_;
  JoinSpilling spilling_;
  std::vector<KeySlot> slots_;
  JoinSides sides_;
  Pipeline right_input_;
  const ExecutionContext& context_;
  const BatchFunction test_rows_ = [this](const Batch& left) { return test_rows(left); };

  Batch right_;  ///< If it pads, with a last row of NULLs.
  MemoryReservation memory_;
  std::optional<JoinIndex> index_;
  std::deque<JoinIndex> unknown_indexes_;
  std::vector<std::atomic<bool>> was_matched_;  ///< Only if the right's rows may be given alone.

  std::optional<SpilledJoin> spilled_;  ///< In place of those.
  Pipeline left_input_;
};

class HashJoin::Pairing final : public Transform {
 public:
  explicit Pairing(HashJoin& join) : join_(join) {}

  void push(Batch input) override {
    left_ = std::move(input);
    candidates_ = join_.index_->find_candidates(left_, select_all(left_.row_count));
    remaining_ = candidates_;
    first_ungiven_ = join_.pads_right() ? 0 : static_cast<uint32_t>(left_.row_count);
  }

  std::optional<Batch> next() override {
    while (!remaining_.empty() || first_ungiven_ < left_.row_count) {
      JoinIndex::Pairs pairs = join_.index_->next_matches(left_, remaining_);
      if (!join_.join_.follows_left()) {
        join_.note_matched(pairs.right);
      }
      if (join_.pads_right()) {
        pairs = with_unmatched(pairs);
      }
      if (!pairs.left.empty()) {
        const bool is_each_once = pairs.left.size() == left_.row_count &&
                                  std::ranges::adjacent_find(pairs.left) == pairs.left.end();
        return side_by_side(is_each_once ? left_ : left_.take(pairs.left),
                            join_.gather_right(pairs.right));
      }
    }
    return std::nullopt;
  }

 private:
  /// Puts in the left rows that are now known to have no match, each with the row of NULLs.
  JoinIndex::Pairs with_unmatched(const JoinIndex::Pairs& matches) {
    JoinIndex::Pairs all;
    const auto pad_until = [&](size_t end) {
      for (; first_ungiven_ < end; ++first_ungiven_) {
        all.left.push_back(first_ungiven_);
        all.right.push_back(static_cast<uint32_t>(join_.right_.row_count - 1));
      }
    };
    for (size_t pair = 0; pair < matches.left.size(); ++pair) {
      const uint32_t row = matches.left[pair];
      if (row < first_ungiven_ && join_.join_.kind == Kind::kSingle) {
        throw more_than_one_row();
      }
      pad_until(row);
      all.left.push_back(row);
      all.right.push_back(matches.right[pair]);
      first_ungiven_ = row + 1;
    }
    pad_until(remaining_.empty() ? left_.row_count : 0);
    return all;
  }

  HashJoin& join_;
  Batch left_;
  std::vector<JoinIndex::Candidates> candidates_;
  std::span<JoinIndex::Candidates> remaining_;
  uint32_t first_ungiven_ = 0;
};

std::unique_ptr<Transform> HashJoin::make_transform() {
  if (join_.yields_left() && join_.yields_right()) {
    return std::make_unique<Pairing>(*this);
  }
  return make_mapping(test_rows_);
}

}  // namespace

Batch null_rows(std::span<const Variable> columns, size_t row_count) {
  Batch nulls{{}, row_count};
  for (const Variable& column : columns) {
    nulls.columns.push_back(Vector::constant(Value(column.type), row_count));
  }
  return nulls;
}

Batch side_by_side(Batch left, Batch right) {
  std::ranges::move(right.columns, std::back_inserter(left.columns));
  return left;
}

Error more_than_one_row() {
  return Error(sqlstate::kCardinalityViolation,
               "more than one row returned by a subquery used as an expression");
}

Pipeline add_join(const plan::Join& join, std::vector<KeySlot> slots, Input left, Input right,
                  JoinSpilling spilling, const ExecutionContext& context) {
  WINNOW_CHECK(!join.is_lateral);
  if (join.left_leads) {
    lead_with_left(join, std::exchange(slots, {}), left, right, context);
  }
  const auto stage = std::make_shared<HashJoin>(join, std::move(slots), std::move(left.columns),
                                                std::move(right), spilling, context);
  left.pipeline.add_stage(stage);
  left.pipeline.append(make_deferred([stage] { return stage->finish(); }));
  return std::move(left.pipeline);
}

}  // namespace winnow

#include "executor/join/chunked_join.h"

#include <algorithm>
#include <utility>

#include "executor/join/hash_join.h"

namespace winnow {
namespace {

// Neither a plan nor a SpilledJoin has these.
constexpr uint32_t kIdOfLeftCount = UINT32_MAX - 2;
constexpr uint32_t kIdOfMark = UINT32_MAX - 3;

/// The join that gives the same pairs and right rows, but only tells of the left rows' matches.
plan::Join without_lone_left_rows(plan::Join join) {
  using enum plan::Join::Kind;
  if (!join.yields_right()) {
    join.kind = kMark;
    join.mark = {kIdOfMark, kBoolean, {}};
  } else {
    join.kind = join.kind == kFull ? kRight : kInner;
  }
  return join;
}

}  // namespace

ChunkedJoin::ChunkedJoin(const plan::Join& join, SpilledInput left, SpilledInput right,
                         const ExecutionContext& context)
    : join_(join),
      step_(without_lone_left_rows(join)),
      left_(std::move(left)),
      right_(std::move(right)),
      context_(context),
      memory_(context.memory) {}

std::optional<Pipeline> ChunkedJoin::next_pass() {
  if (right_.rows.row_count() == 0) {
    if (!std::exchange(has_last_pass_, false)) {
      return std::nullopt;
    }
    return add_mapping(left_.rows.read_counted(context_),
                       [this](const Batch& left) { return conclude(left); });
  }

  const SpilledInput chunk{right_.rows.split_off(context_.spill.share_bytes()), right_.columns};
  if (!std::exchange(has_begun_, true) && right_.rows.row_count() > 0 &&
      (join_.preserves_left() || !join_.yields_right())) {
    has_last_pass_ = true;
    memory_.resize(left_.rows.row_count() * sizeof(Match));
    matches_.resize(left_.rows.row_count());
  }
  constexpr JoinSpilling kInMemory = {.is_allowed = false};
  if (!has_last_pass_) {
    return add_join(join_, {}, left_.read(context_), chunk.read(context_), kInMemory, context_);
  }

  Input left{left_.rows.read_counted(context_), left_.columns};
  left.columns.push_back({kIdOfLeftCount, kBigInt, {}});
  return add_mapping(
      add_join(step_, {}, std::move(left), chunk.read(context_), kInMemory, context_),
      [this](const Batch& batch) {
        return join_.yields_right() ? note_pairs(batch) : note_marks(batch);
      });
}

Batch ChunkedJoin::note_pairs(Batch pairs) {
  const auto column = pairs.columns.begin() + std::ssize(left_.columns);
  const VectorReader<int64_t> counts = column->reader<int64_t>();
  for (size_t row = 0; row < pairs.row_count; ++row) {
    if (!counts.is_null(row) &&
        std::exchange(matches_[counts[row]], Match::kFound) == Match::kFound &&
        join_.kind == plan::Join::Kind::kSingle) {
      throw more_than_one_row();
    }
  }
  pairs.columns.erase(column);
  return pairs;
}

Batch ChunkedJoin::note_marks(const Batch& marked) {
  const VectorReader<int64_t> counts = marked.columns[left_.columns.size()].reader<int64_t>();
  const VectorReader<bool> marks = marked.columns.back().reader<bool>();
  for (size_t row = 0; row < marked.row_count; ++row) {
    if (Match& match = matches_[counts[row]]; marks.is_null(row)) {
      match = std::max(match, Match::kMaybe);
    } else if (marks[row]) {
      match = Match::kFound;
    }
  }
  return {};
}

Batch ChunkedJoin::conclude(Batch left) const {
  const Match* const matches = &matches_[left.columns.back().reader<int64_t>()[0]];
  left.columns.pop_back();
  if (join_.kind == plan::Join::Kind::kMark) {
    Vector& marks = left.columns.emplace_back(Vector::flat(kBoolean, left.row_count));
    for (size_t row = 0; row < left.row_count; ++row) {
      marks.set(row, matches[row] == Match::kFound);
      if (matches[row] == Match::kMaybe) {
        marks.set_null(row);
      }
    }
    return left;
  }

  Selection rows = select_all(left.row_count);
  keep_rows(rows, [&](uint32_t row) {
    return (matches[row] == Match::kFound) == (join_.kind == plan::Join::Kind::kSemi);
  });
  return join_.yields_right()
             ? side_by_side(left.take(rows), null_rows(right_.columns, rows.size()))
             : left.take(rows);
}

}  // namespace winnow

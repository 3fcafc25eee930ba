#include "executor/join/spilled_join.h"

#include <algorithm>
#include <utility>

#include "executor/ordered_stream.h"
#include "executor/rows/row_store.h"
#include "planner/rewriting.h"

namespace winnow {
namespace {

// No plan has so many variables.
constexpr uint32_t kIdOfLeftNumber = UINT32_MAX;
constexpr uint32_t kIdOfRightNumber = UINT32_MAX - 1;

}  // namespace

class SpilledJoin::LeftSink final : public Sink {
 public:
  explicit LeftSink(SpilledJoin& join) : join_(join) {}

  void consume(const Batch& batch, const Origin& origin) override {
    Batch numbered = batch;
    numbered.columns.push_back(count_from(origin.first_number(), batch.row_count));
    join_.deal(std::move(numbered), join_.left_, origin.lane);
  }

 private:
  SpilledJoin& join_;
};

// A mark join's test gives no keys: a NULL in it makes a pair matter whatever the other side has.
SpilledJoin::SpilledJoin(const plan::Join& join, const JoinSides& sides, JoinSpilling spilling,
                         const ExecutionContext& context)
    : join_{join.kind, join.conditions, join.mark, join.test},
      spilling_(spilling),
      context_(context),
      conditions_(join.conditions, sides),
      left_(make_side(sides.left, kIdOfLeftNumber, conditions_.left, join.preserves_left())),
      right_(make_side(sides.right, kIdOfRightNumber, conditions_.right, join.preserves_right())) {}

SpilledJoin::Side SpilledJoin::make_side(std::vector<Variable> columns, uint32_t id_of_number,
                                         const JoinConditions::Side& conditions,
                                         bool is_preserved) const {
  if (spilling_.keeps_order) {
    columns.push_back({id_of_number, kBigInt, {}});
  }
  return {columns, conditions, is_preserved, {types_of(columns), context_}};
}

void SpilledJoin::add_right(const Batch& numbered, size_t lane) {
  for_each_slice(numbered, context_,
                 [&](Batch slice, size_t /*first*/) { deal(std::move(slice), right_, lane); });
}

void SpilledJoin::deal(Batch numbered, Side& side, size_t lane) const {
  numbered.columns.resize(side.columns.size());
  const Selection all = select_all(numbered.row_count);
  Selection rows = all;
  const std::vector<Vector> keys =
      conditions_.evaluate_keys(side.conditions, numbered, rows, context_.functions);
  side.dealt.add(numbered, rows, HashPartitions::choose(keys, rows, spilling_.level), lane);

  // The others can have no match, so any partition will do.
  if (side.is_preserved && rows.size() < all.size()) {
    Selection others;
    std::ranges::set_difference(all, rows, std::back_inserter(others));
    side.dealt.add(numbered, others, std::vector<uint8_t>(others.size()), lane);
  }
}

MorselReader SpilledJoin::join_with(const Pipeline& left) {
  right_.partitions = right_.dealt.finish();
  for (const SpilledRows& rows : right_.partitions) {
    right_row_count_ += rows.row_count();
  }
  if (right_row_count_ > 0 || left_.is_preserved) {
    LeftSink sink(*this);
    left.run(sink, context_);
  }
  left_.partitions = left_.dealt.finish();

  MorselReader joined = read_in_turn([this] { return join_next_partition(); }, context_);
  if (!spilling_.keeps_order) {
    return joined;
  }
  return [stream = std::make_shared<OrderedStream>(put_in_order(make_serial(std::move(joined))),
                                                   context_, OrderedStream::Appetite::kAll)] {
    return stream->next();
  };
}

std::optional<Pipeline> SpilledJoin::join_next_partition() {
  if (std::optional<Pipeline> pass = chunked_ ? chunked_->next_pass() : std::nullopt) {
    return pass;
  }
  chunked_.reset();
  if (next_partition_ == HashPartitions::kCount) {
    return std::nullopt;
  }

  SpilledInput left{std::move(left_.partitions[next_partition_]), left_.columns};
  SpilledInput right{std::move(right_.partitions[next_partition_]), right_.columns};
  ++next_partition_;
  if ((left.rows.row_count() == 0 && !right_.is_preserved) ||
      (right.rows.row_count() == 0 && !left_.is_preserved)) {
    return Pipeline();
  }
  if (2 * right.rows.row_count() > right_row_count_) {
    return chunked_.emplace(join_, std::move(left), std::move(right), context_).next_pass();
  }
  return add_join(join_, {}, left.read(context_), right.read(context_),
                  {.level = spilling_.level + 1}, context_);
}

// Right rows that have no match have no left number, and so come last, as they would have.
Pipeline SpilledJoin::put_in_order(Pipeline joined) const {
  std::vector<Variable> columns;
  plan::Sort sort;
  for (const Side* side : {&left_, &right_}) {
    if (side == &left_ ? join_.yields_left() : join_.yields_right()) {
      columns.insert(columns.end(), side->columns.begin(), side->columns.end());
      sort.keys.push_back({make_column(side->columns.back())});
    }
  }
  if (join_.kind == plan::Join::Kind::kMark) {
    columns.push_back(join_.mark);
  }

  Input sorted{make_sort(sort, {std::move(joined), columns}, nullptr, context_), columns};
  std::erase_if(columns, [](const Variable& column) { return column.id >= kIdOfRightNumber; });
  return select_columns(columns_of(columns), std::move(sorted), context_);
}

}  // namespace winnow

#include <algorithm>
#include <optional>

#include "core/error.h"
#include "functions/topics.h"
#include "functions/window/window_call.h"

namespace winnow {
namespace {

/// `compute(row)` for each row.
template <typename T, typename Compute>
Vector for_all(const WindowCall& call, Compute compute) {
  Vector results = Vector::flat(call.result_type, call.size());
  for (uint32_t row = 0; row < call.size(); ++row) {
    if (const std::optional<T> result = compute(row)) {
      results.set(row, *result);
    } else {
      results.set_null(row);
    }
  }
  return results;
}

Vector row_number(const WindowCall& call) {
  return for_all<int64_t>(call, [&](uint32_t row) { return row - call.partitions[row].first + 1; });
}

uint32_t rows_before_peers(const WindowCall& call, uint32_t row) {
  return call.peers[row].first - call.partitions[row].first;
}

Vector rank(const WindowCall& call) {
  return for_all<int64_t>(call, [&](uint32_t row) { return rows_before_peers(call, row) + 1; });
}

Vector dense_rank(const WindowCall& call) {
  int64_t last = 0;
  return for_all<int64_t>(call, [&](uint32_t row) {
    return last = row == call.partitions[row].first ? 1
                                                    : last + (row == call.peers[row].first ? 1 : 0);
  });
}

Vector percent_rank(const WindowCall& call) {
  return for_all<double>(call, [&](uint32_t row) {
    return rows_before_peers(call, row) / std::max(call.partitions[row].size() - 1.0, 1.0);
  });
}

Vector cume_dist(const WindowCall& call) {
  return for_all<double>(call, [&](uint32_t row) {
    const RowRange partition = call.partitions[row];
    return static_cast<double>(call.peers[row].end - partition.first) / partition.size();
  });
}

Vector ntile(const WindowCall& call) {
  const VectorReader<int64_t> counts = call.arguments[0].reader<int64_t>();
  // The first row of a partition that has a count is where its buckets begin.
  std::optional<uint32_t> start;
  return for_all<int64_t>(call, [&](uint32_t row) -> std::optional<int64_t> {
    if (!start || *start < call.partitions[row].first) {
      if (counts.is_null(row)) {
        return std::nullopt;
      }
      start = row;
    }
    const int64_t buckets = counts[*start];
    if (buckets <= 0) {
      throw Error(sqlstate::kInvalidArgumentForNtile,
                  "argument of ntile must be greater than zero");
    }
    const int64_t rows_in_small = call.partitions[row].size() / buckets;
    const int64_t large_buckets = call.partitions[row].size() % buckets;
    const int64_t place = row - *start;
    return 1 + (place < large_buckets * (rows_in_small + 1)
                    ? place / (rows_in_small + 1)
                    : (place - large_buckets) / rows_in_small);
  });
}

/// Which row of which argument a result is taken from.
struct Pick {
  size_t argument;
  int64_t row;
};

using Picker = std::optional<Pick> (*)(const WindowCall& call, uint32_t row);

Vector pick_values(const WindowCall& call, Picker picker) {
  Vector results = Vector::flat(call.result_type, call.size());
  with_physical(call.result_type, [&]<typename T>() {
    for (uint32_t row = 0; row < call.size(); ++row) {
      const std::optional<Pick> pick = picker(call, row);
      if (!pick || call.arguments[pick->argument].is_null(pick->row)) {
        results.set_null(row);
      } else {
        results.set(row, call.arguments[pick->argument].reader<T>()[pick->row]);
      }
    }
  });
  return results;
}

template <Picker Choose>
Vector picking(const WindowCall& call) {
  return pick_values(call, Choose);
}

std::optional<Pick> pick_within(RowRange range, int64_t row) {
  return row >= range.first && row < range.end ? std::optional(Pick{0, row}) : std::nullopt;
}

template <int Direction>
std::optional<Pick> neighbour(const WindowCall& call, uint32_t row) {
  const size_t count = call.arguments.size();
  if (count > 1 && call.arguments[1].is_null(row)) {
    return std::nullopt;
  }
  const int64_t distance = count > 1 ? call.arguments[1].reader<int64_t>()[row] : 1;
  const std::optional<Pick> found = pick_within(call.partitions[row], row + Direction * distance);
  return found || count < 3 ? found : Pick{2, row};
}

std::optional<Pick> first_in_frame(const WindowCall& call, uint32_t row) {
  return pick_within(call.frames[row], call.frames[row].first);
}

std::optional<Pick> last_in_frame(const WindowCall& call, uint32_t row) {
  return pick_within(call.frames[row], int64_t{call.frames[row].end} - 1);
}

std::optional<Pick> nth_in_frame(const WindowCall& call, uint32_t row) {
  const VectorReader<int64_t> places = call.arguments[1].reader<int64_t>();
  if (places.is_null(row)) {
    return std::nullopt;
  }
  if (places[row] <= 0) {
    throw Error(sqlstate::kInvalidArgumentForNthValue,
                "argument of nth_value must be greater than zero");
  }
  return pick_within(call.frames[row], call.frames[row].first + places[row] - 1);
}

}  // namespace

void add_window_functions(FunctionList& table) {
  table.begin_topic("Window functions");
  table.define("row_number", "The row's place in its partition, from 1.")
      .window({}, kBigInt, row_number);
  table.define("rank", "The place of the first of the row's peers.").window({}, kBigInt, rank);
  table.define("dense_rank", "The place of the row's group of peers.")
      .window({}, kBigInt, dense_rank);
  table.define("percent_rank", "The rank, scaled to run from 0 to 1.")
      .window({}, kDouble, percent_rank);
  table
      .define("cume_dist",
              "The fraction of the partition that comes before the row or ties with it.")
      .window({}, kDouble, cume_dist);
  table.define("ntile", "Which of so many near-equal buckets the row is in.")
      .window({kInteger}, kInteger, ntile);

  const auto add_neighbour = [&](std::string_view name, std::string_view summary,
                                 Function::WindowKernel kernel) {
    table.define(name, summary)
        .window({kAnyElement}, kAnyElement, kernel)
        .window({kAnyElement, kInteger}, kAnyElement, kernel)
        .window({kAnyElement, kInteger, kAnyElement}, kAnyElement, kernel);
  };
  add_neighbour("lag",
                "The value one row earlier, or so many; past the start, NULL or the default.",
                picking<neighbour<-1>>);
  add_neighbour("lead", "The value one row later, or so many; past the end, NULL or the default.",
                picking<neighbour<1>>);

  table.define("first_value", "The value in the first row of the frame.")
      .window({kAnyElement}, kAnyElement, picking<first_in_frame>);
  table.define("last_value", "The value in the last row of the frame.")
      .window({kAnyElement}, kAnyElement, picking<last_in_frame>);
  table.define("nth_value", "The value in that row of the frame, from 1.")
      .window({kAnyElement, kInteger}, kAnyElement, picking<nth_in_frame>);
}

}  // namespace winnow

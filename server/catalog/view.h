#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.h"
#include "core/vector/vector_builder.h"
#include "planner/plan.h"
#include "server/access/rights.h"
#include "server/catalog/system_state.h"

namespace winnow {

/// Collects a view's rows from plain C++ values.
class RowWriter {
 public:
  explicit RowWriter(std::span<const Variable> columns) {
    for (const Variable& column : columns) {
      builders_.emplace_back(column.type);
    }
  }

  template <typename... Cells>
  void add(const Cells&... cells) {
    WINNOW_CHECK(sizeof...(cells) == builders_.size());
    auto builder = builders_.begin();
    (put(*builder++, cells), ...);
  }

  Batch finish() {
    Batch rows{.columns = {}, .row_count = builders_.front().size()};
    for (VectorBuilder& builder : builders_) {
      rows.columns.push_back(builder.finish());
    }
    return rows;
  }

 private:
  template <typename T>
  static void put(VectorBuilder& builder, const T& cell) {
    if constexpr (requires { cell.has_value(); }) {
      cell ? put(builder, *cell) : builder.append_null();
    } else if constexpr (std::is_same_v<T, std::nullopt_t>) {
      builder.append_null();
    } else if constexpr (std::is_same_v<T, Value>) {
      builder.append_value(cell);
    } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double>) {
      builder.append(cell);
    } else if constexpr (std::is_integral_v<T>) {
      builder.append(static_cast<int64_t>(cell));
    } else {
      builder.append(std::string_view(cell));
    }
  }

  std::vector<VectorBuilder> builders_;
};

/// A table whose rows are listed from the server's state whenever it is read.
struct View {
  std::string_view name;
  std::vector<std::pair<const char*, Type>> columns;
  void (*list)(const SystemState&, RowWriter&);
};

}  // namespace winnow

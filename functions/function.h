#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/sketch/runtime_filter_settings.h"
#include "core/time/time_zone.h"
#include "core/vector/vector.h"
#include "core/vector/vector_builder.h"

namespace winnow {

struct CatalogObjects;
class SessionControl;

/// What a function may know of the statement that calls it. The same throughout the statement.
struct FunctionContext {
  TimeZone time_zone;
  int64_t transaction_start = 0;
  int64_t statement_start = 0;
  std::string user_name;
  /// Throws if the statement must end. For functions that may take long over one row.
  std::function<void()> check_interruption = [] {};
  /// The value of a setting, as SHOW gives it, if there is one of that name.
  std::function<std::optional<std::string>(std::string_view name)> find_setting = nullptr;
  /// The result of the statement's subquery with this number, which runs when it is first wanted.
  std::function<const Value&(uint32_t number)> subquery_value = nullptr;
  RuntimeFilterSettings runtime_filter = {};
  SessionControl* session = nullptr;  ///< Null in a load.
  /// Null unless the binder has met something that reads it.
  std::shared_ptr<const CatalogObjects> catalog = nullptr;
};

/// One application of a scalar function to a batch.
struct Call {
  std::span<const Vector> arguments;
  Rows rows;    ///< Those that are wanted. The arguments may be undefined in the others.
  size_t size;  ///< Of the arguments, and of the result.
  Type result_type;
  const FunctionContext& context;
};

using Kernel = Vector (*)(const Call&);

/// One use of an aggregate in a statement.
struct AggregateSetup {
  std::vector<Type> arguments;
  Type result_type;
  bool descending = false;  ///< The direction in WITHIN GROUP.
  const FunctionContext& context;
};

/// The running values of one aggregate for many groups. A new group has seen no rows.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// The number of groups only grows.
  virtual void resize(size_t group_count) = 0;
  /// `groups` has the group of every row of the batch. Any bytes that are kept are copied.
  virtual void add(std::span<const Vector> arguments, Rows rows,
                   std::span<const uint32_t> groups) = 0;
  /// For each i in turn, gives group to[i] the rows that group from[i] of `other` has seen, after
  /// its own. `other` is of the same kind and is left as it was. It may be this one, which is how
  /// window frames are built, but then from[i] is not to[i].
  virtual void merge(const Accumulator& other, std::span<const uint32_t> from,
                     std::span<const uint32_t> to) = 0;
  /// A result for each of `groups`, which may come in any order and may repeat. It consumes
  /// nothing: a group may be finished again, with more rows or without. Threads may finish
  /// different groups at once. The result owns its bytes.
  virtual Vector finish(std::span<const uint32_t> groups) = 0;

  /// What it holds now, roughly. Asked after every batch, so it must be quick.
  virtual size_t allocated_bytes() const = 0;
};

/// Makes the rows of a set-returning function, for one row of arguments after another.
class RowGenerator {
 public:
  virtual ~RowGenerator() = default;

  /// The arguments stay as they are until the next start. A NULL among them usually means no rows.
  virtual void start(std::span<const Vector> arguments, size_t row) = 0;
  /// Appends the next row, a value to each column, or returns false if there is none left.
  virtual bool append_row(std::span<VectorBuilder> columns) = 0;
};

struct WindowCall;

/// One signature of a function or an operator. Exactly one of the implementations is set.
struct Function {
  /// Of a set-returning function that names its results, as jsonb_each does.
  struct Column {
    std::string_view name;
    Type type;
  };

  using MakeAccumulator = std::unique_ptr<Accumulator> (*)(const AggregateSetup&);
  using MakeGenerator = std::unique_ptr<RowGenerator> (*)(const FunctionContext&);
  using WindowKernel = Vector (*)(const WindowCall&);

  std::string_view name;
  std::vector<Type> parameters;
  Type result;  ///< Of the first column, if there are several.
  Kernel kernel = nullptr;
  MakeAccumulator make_accumulator = nullptr;
  MakeGenerator make_generator = nullptr;
  WindowKernel window_kernel = nullptr;

  /// It must be called once for each row, and never ahead of time.
  bool is_volatile = false;
  /// It needs FunctionContext::catalog.
  bool reads_catalog = false;
  /// Its last parameter stands for one or more.
  bool is_variadic = false;
  /// An aggregate whose last argument is written in WITHIN GROUP. It orders the values itself. The
  /// arguments before that are the same throughout a group.
  bool is_ordered_set = false;
  /// An aggregate that lists its inputs, as string_agg does, and so must see them in order.
  bool is_order_sensitive = false;
  std::vector<Column> columns = {};

  // For the reference page.
  std::string_view topic = {};
  std::string_view summary = {};

  bool is_aggregate() const { return make_accumulator != nullptr; }
  bool returns_set() const { return make_generator != nullptr; }
  bool is_window() const { return window_kernel != nullptr; }
};

}  // namespace winnow

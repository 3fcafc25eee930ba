#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/types/time_zone.h"
#include "core/vector/vector.h"

namespace winnow {

/// What a function may know of the statement that calls it. The same throughout the statement.
struct FunctionContext {
  TimeZone time_zone;
  int64_t transaction_start = 0;
  std::string user_name;
  /// Throws if the statement must end. For functions that may take long over one row.
  std::function<void()> check_interruption = [] {};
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

/// The running values of one aggregate for all the groups that one thread has met.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  /// The number of groups only grows.
  virtual void resize(size_t group_count) = 0;
  /// `groups` has the group of every row of the batch.
  virtual void add(std::span<const Vector> arguments, Rows rows,
                   std::span<const uint32_t> groups) = 0;
  /// Takes in another thread's accumulator, whose group i is this one's groups[i].
  virtual void merge(const Accumulator& other, std::span<const uint32_t> groups) = 0;
  virtual Vector finish(Rows groups, Type result_type) const = 0;

  virtual size_t bytes_per_group() const = 0;
};

/// One signature of a function or an operator. Exactly one of the two implementations is set.
struct Function {
  std::string_view name;
  std::vector<Type> parameters;
  Type result;
  Kernel kernel = nullptr;
  std::unique_ptr<Accumulator> (*make_accumulator)() = nullptr;
  /// It must be called once for each row, and never ahead of time.
  bool is_volatile = false;

  bool is_aggregate() const { return make_accumulator != nullptr; }
};

using FunctionList = std::vector<Function>;

/// The types that can be compared and sorted.
inline constexpr Type kScalarTypes[] = {kBoolean, kSmallInt,  kInteger,    kBigInt,
                                        kNumeric, kDouble,    kText,       kUuid,
                                        kInet,    kTimestamp, kTimestampTz};

}  // namespace winnow

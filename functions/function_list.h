#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "functions/function.h"

namespace winnow {

/// The table of functions while it is being written. An entry reads:
///
///   table.define("abs", "The absolute value.")
///       .scalar({kBigInt}, kBigInt, vectorize<integer_abs>)
///       .scalar({kDouble}, kDouble, vectorize<double_abs>);
class FunctionList {
 public:
  /// The heading in the reference page of the entries that follow.
  void begin_topic(std::string_view topic) { topic_ = topic; }

  /// Begins an entry. One with no summary serves some syntax, and is left out of the reference.
  FunctionList& define(std::string_view name, std::string_view summary);
  /// The same for a function that has several names.
  FunctionList& define_names(std::initializer_list<std::string_view> names,
                             std::string_view summary);

  // Each adds a signature to the entry.
  FunctionList& scalar(std::initializer_list<Type> parameters, Type result, Kernel kernel);
  FunctionList& aggregate(std::initializer_list<Type> parameters, Type result,
                          Function::MakeAccumulator make);
  FunctionList& row_set(std::initializer_list<Type> parameters, Type result,
                        Function::MakeGenerator make);
  FunctionList& window(std::initializer_list<Type> parameters, Type result,
                       Function::WindowKernel kernel);

  // Each qualifies the last signature. Function says what they mean.
  FunctionList& as_volatile();
  FunctionList& as_reading_catalog();
  FunctionList& as_variadic();
  FunctionList& as_ordered_set();
  FunctionList& as_order_sensitive();
  FunctionList& with_columns(std::initializer_list<Function::Column> columns);
  /// Adds the signatures that lack one to `count` of the last one's final parameters.
  FunctionList& with_omissible(size_t count);

  std::vector<Function> functions;

 private:
  FunctionList& add(Function signature);
  template <typename Change>
  FunctionList& qualify(Change change);

  std::string_view topic_;
  std::vector<std::string_view> names_;
  std::string_view summary_;
};

/// The scalar types that have comparisons of their own. varchar and cidr use those of text and
/// inet.
inline constexpr Type kScalarTypes[] = {
    kBoolean, kSmallInt, kInteger, kBigInt, kNumeric,   kReal,        kDouble,   kText,
    kBytea,   kUuid,     kInet,    kDate,   kTimestamp, kTimestampTz, kInterval, kJsonb};

/// The catalog's types, but for name, which goes as text does.
inline constexpr Type kCatalogTypes[] = {kPgChar,   kOid,         kXid,          kOidVector,
                                         kRegClass, kRegType,     kRegProc,      kRegProcedure,
                                         kRegOper,  kRegOperator, kRegNamespace, kRegRole};

}  // namespace winnow

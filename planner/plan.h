#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "functions/expression/expression.h"
#include "storage/pruning/pruning_condition.h"
#include "storage/snapshot.h"

namespace winnow {

/// What the nodes of a plan do. Expressions name their input's columns by variable, so a rule may
/// add, drop or reorder columns without renumbering anything.
namespace plan {

/// Reads a table through the funnel.
struct Scan {
  struct Column {
    Variable variable;
    ColumnSchema schema;
    bool is_output = true;  ///< If not, only the filters need it.
  };

  /// Why a part of the filters cannot use the partition filters and the index.
  struct Obstacle {
    ExpressionPointer predicate;
    std::string reason;
  };

  std::shared_ptr<const Table> table;
  std::vector<Column> columns;
  Expressions filters;         ///< All must be true of a row.
  PruningCondition condition;  ///< Implied by the filters.
  std::vector<Obstacle> obstacles;
};

/// Rows that are written out in the statement. One row of no columns stands for no FROM.
struct Values {
  std::vector<Variable> columns;
  std::vector<Expressions> rows;
};

/// Rows that the server makes when they are asked for.
struct SystemView {
  std::string name;
  std::vector<Variable> columns;
  std::function<Batch()> produce;
};

struct Filter {
  ExpressionPointer condition;
};

/// A column that is computed from each input row.
struct Computed {
  Variable variable;
  ExpressionPointer expression;
};

struct Project {
  std::vector<Computed> columns;
};

struct AggregateCall {
  Variable variable;
  const Function* function = nullptr;
  Expressions arguments;
  bool distinct = false;
  ExpressionPointer filter;  ///< May be null.
};

/// Yields the keys and then the aggregates. Without keys it yields one row, even of no input.
struct Aggregate {
  std::vector<Computed> keys;
  std::vector<AggregateCall> calls;
};

struct SortKey {
  Variable variable;
  bool descending = false;
  bool nulls_first = false;
};

/// Ties stay in the order of the input.
struct Sort {
  std::vector<SortKey> keys;
  std::optional<uint64_t> top;  ///< No row after this many is needed.
};

struct Limit {
  uint64_t offset = 0;
  std::optional<uint64_t> count;
};

}  // namespace plan

struct PlanNode {
  std::variant<plan::Scan, plan::Values, plan::SystemView, plan::Filter, plan::Project,
               plan::Aggregate, plan::Sort, plan::Limit>
      operation;
  std::vector<PlanNode> inputs;

  /// Null unless the node is of that kind.
  template <typename Operation>
  Operation* as() {
    return std::get_if<Operation>(&operation);
  }

  /// Puts `parent` in this node's place, with this node as its input.
  void wrap(decltype(operation) parent);

  std::vector<Variable> outputs() const;
  /// Visits the node's own expressions, which may be replaced, and not those of its inputs.
  void for_each_expression(const std::function<void(ExpressionPointer&)>& visit);
  /// Visits the inputs, recursively, and then the node.
  void for_each_node(const std::function<void(PlanNode&)>& visit);
};

}  // namespace winnow

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "functions/expression/expression.h"
#include "parser/query_ast.h"
#include "planner/search_target.h"
#include "storage/pruning/pruning_condition.h"
#include "storage/snapshot.h"

namespace winnow {

/// What the nodes of a plan do. Expressions name their input's columns by variable, so a rule may
/// add, drop or reorder columns without renumbering anything.
namespace plan {

/// A column that is computed from each input row. One that only passes through keeps its variable.
struct Computed {
  Variable variable;
  ExpressionPointer expression;
};

struct SortKey {
  ExpressionPointer expression;
  bool descending = false;
  bool nulls_first = false;
};

/// The keys that one side of a join turns out to have. Scans on its other side skip what has none.
struct RuntimeFilter {
  /// What a NULL key matches.
  enum class Nulls : uint8_t {
    kNothing,
    kNull,
    kAnything,  ///< As far as it matters: IN must tell unknown from false.
  };

  uint32_t id = 0;           ///< Counts from 1 through the plan.
  ExpressionPointer source;  ///< On the columns of the side that it is made from.
  Nulls nulls = Nulls::kNothing;
  double target_rows = 0;  ///< A guess at how many it will be asked about.
  /// If set, the keys are sought in the other side's values, and need not equal them.
  std::optional<SearchKind> search = std::nullopt;
};

/// Reads a table through the funnel.
struct Scan {
  struct Column {
    Variable variable;
    ColumnSchema schema;
    bool is_output = true;  ///< If not, only the filters need it.
    /// If there is one, the values of a jsonb column are narrowed to the member that it leads to.
    std::vector<std::string> member_path = {};
  };

  /// Why a part of the filters cannot use the partition filters and the index.
  struct Obstacle {
    ExpressionPointer predicate;
    std::string reason;
  };

  /// Any of the rows whose key the filter lacks may be left out.
  struct JoinFilter {
    RuntimeFilter filter;
    ExpressionPointer key;
    /// It can prune by one of these: the column that the key is, or that it is a part of.
    std::optional<ColumnSchema> column = std::nullopt;
    std::optional<SearchTarget> target = std::nullopt;
  };

  std::shared_ptr<const Table> table;
  std::vector<Column> columns;
  Expressions filters;         ///< All must be true of a row.
  PruningCondition condition;  ///< Implied by the filters.
  std::vector<Obstacle> obstacles;
  /// Those of the filters that are true of a text exactly if they are of its stored template.
  Expressions blind_to_digits;
  /// The condition is to be worked out again when the filters' subqueries have their values.
  bool awaits_subqueries = false;
  /// A sort above wants only the first few rows in this order of the time column.
  std::optional<SortKey> time_order;
  std::vector<JoinFilter> join_filters;
};

/// Rows that are written out in the statement, and read no column. One row of no columns stands for
/// no FROM.
struct Values {
  std::vector<Variable> columns;
  std::vector<Expressions> rows;
};

/// Rows that the server makes when they are asked for.
struct SystemView {
  std::string name;  ///< With its schema.
  std::vector<Variable> columns;
  std::function<Batch()> produce;
  size_t hidden_columns = 0;  ///< So many of the last are left out of a star.
};

/// Reads the rows of a subplan, which runs once however many read them.
struct SharedScan {
  struct Column {
    Variable variable;
    Variable source;  ///< One of the subplan's columns.
  };

  uint32_t subplan = 0;
  std::vector<Column> columns;
};

struct Filter {
  ExpressionPointer condition;
};

/// Drops exactly the rows whose key a runtime filter lacks. A scan drops only some of them, which
/// leaves their groups with false counts. Nothing above may compute with those, since it could
/// fail.
struct Sieve {
  uint32_t filter = 0;
  ExpressionPointer key;
};

struct Project {
  std::vector<Computed> columns;
};

/// Pairs the rows of its two inputs for which all the conditions are true. The right input is held
/// in memory, and the left streams past it.
struct Join {
  enum class Kind : uint8_t {
    kInner,
    kLeft,
    kRight,
    kFull,
    kSingle,     ///< A left join in which a second match is an error.
    kSemi,       ///< The left rows that have a match.
    kAnti,       ///< Those that have none.
    kRightSemi,  ///< The same two of the right rows.
    kRightAnti,
    kMark,  ///< Each left row, with `mark`: the OR of `test` over its matches.
  };

  Kind kind = Kind::kInner;
  Expressions conditions = {};
  Variable mark = {};
  ExpressionPointer test = nullptr;  ///< Null stands for true.

  /// The right input may read the left's columns. Only until the plan is decorrelated.
  bool is_lateral = false;
  /// If set, the right input need not run for a left row of which this is not true, and may fail.
  ExpressionPointer guard = nullptr;

  double estimated_left_rows = std::numeric_limits<double>::infinity();
  std::vector<RuntimeFilter> filters = {};
  /// The filters are made from the left input, which runs ahead for that, and not from the right.
  bool left_leads = false;

  bool yields_left() const { return kind != Kind::kRightSemi && kind != Kind::kRightAnti; }
  bool yields_right() const {
    return kind != Kind::kSemi && kind != Kind::kAnti && kind != Kind::kMark;
  }
  /// Whether what it yields for a left row depends on that row alone, and it yields nothing else.
  bool follows_left() const { return yields_left() && kind != Kind::kRight && kind != Kind::kFull; }
  /// Whether it yields the rows of that side that have no match.
  bool preserves_left() const {
    return yields_left() && kind != Kind::kInner && kind != Kind::kRight && kind != Kind::kSemi;
  }
  bool preserves_right() const {
    return kind == Kind::kRight || kind == Kind::kFull || kind == Kind::kRightAnti;
  }
};

struct AggregateCall {
  Variable variable;
  const Function* function = nullptr;
  Expressions arguments = {};
  bool distinct = false;
  ExpressionPointer filter = nullptr;
  std::vector<SortKey> order_by = {};  ///< With `distinct`, each is one of the arguments.
  bool descending = false;             ///< The direction in WITHIN GROUP.
};

/// Yields the keys and then the aggregates. Without keys it yields one row, even of no input.
struct Aggregate {
  std::vector<Computed> keys;
  std::vector<AggregateCall> calls;
};

struct Frame {
  using Unit = ast::Frame::Unit;

  struct Bound {
    using Kind = ast::FrameBound::Kind;

    Kind kind = Kind::kCurrentRow;
    uint64_t distance = 0;              ///< In rows or in groups.
    ExpressionPointer key = nullptr;    ///< For a distance in RANGE: the sort key,
    ExpressionPointer limit = nullptr;  ///< and the value of it at which the frame is cut.
  };

  Unit unit = Unit::kRange;
  Bound start = {Bound::Kind::kFirstRow};
  Bound end;
};

/// Adds a column for each call. Rows leave in the order of the keys, ties in that of the input.
struct Window {
  struct Call {
    Variable variable;
    const Function* function = nullptr;  ///< A window function or an aggregate.
    Expressions arguments = {};
    ExpressionPointer filter = nullptr;
    Frame frame = {};
  };

  Expressions partition_by;
  std::vector<SortKey> order_by;
  std::vector<Call> calls;
  std::optional<uint64_t> top = std::nullopt;  ///< No row after this many of a partition is needed.
};

/// Repeats each row beside the rows that set-returning functions make of it. They run in step, and
/// those that end early give NULLs.
struct Expand {
  struct Call {
    std::vector<Variable> columns;
    const Function* function = nullptr;
    Expressions arguments;
  };

  std::vector<Call> calls;
  std::optional<Variable> ordinality = std::nullopt;
  bool keeps_empty = false;  ///< A row of which they make nothing is given once, with NULLs.
};

/// The rows of each input in turn.
struct Append {
  std::vector<Variable> columns;
  std::vector<Expressions> sources;  ///< For each input, the columns in its terms.
};

/// The rows of the first input, and then those of the second, again and again until it gives none.
struct Recursion : Append {
  uint32_t id = 0;  ///< Unique among the ids of variables too.
  bool distinct = false;
  std::vector<uint32_t> subplans_to_rerun = {};  ///< In each round.
};

/// The rows that a recursion's last round gave.
struct WorkTable {
  uint32_t recursion = 0;
  std::vector<Variable> columns;
};

/// Ties stay in the order of the input.
struct Sort {
  std::vector<SortKey> keys;
  std::optional<uint64_t> top = std::nullopt;  ///< No row after this many is needed.
  /// The scan below has a time_order, and is to be told when it may stop.
  bool guides_scan = false;
};

/// Both are bigints that read no column, and may be NULL.
struct Limit {
  struct Range {
    uint64_t offset = 0;
    std::optional<uint64_t> count;
  };

  ExpressionPointer offset;
  ExpressionPointer count;

  /// Throws if either is negative.
  Range evaluate(const FunctionContext& context) const;
};

}  // namespace plan

struct PlanNode {
  using Operation = std::variant<plan::Scan, plan::Values, plan::SystemView, plan::SharedScan,
                                 plan::WorkTable, plan::Filter, plan::Sieve, plan::Project,
                                 plan::Join, plan::Aggregate, plan::Window, plan::Expand,
                                 plan::Append, plan::Recursion, plan::Sort, plan::Limit>;

  // Out of line, since every file that moves a node would compile them for all the operations.
  /// One row of no columns.
  PlanNode();
  explicit PlanNode(Operation own);
  PlanNode(const PlanNode& other);
  PlanNode(PlanNode&& other) noexcept;
  /// `other` may be one of this node's inputs.
  PlanNode& operator=(PlanNode other) noexcept;
  ~PlanNode();

  Operation operation;
  std::vector<PlanNode> inputs;

  /// Null unless the node is of that kind.
  template <typename Kind>
  Kind* as() {
    return std::get_if<Kind>(&operation);
  }
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&operation);
  }
  bool is_one_empty_row() const;

  /// Puts `parent` in this node's place, with this node as its first input.
  void wrap(Operation parent);
  void join_with(PlanNode right, plan::Join join);

  std::vector<Variable> outputs() const;
  /// These two visit what is the node's own, and not its inputs'. Either may be replaced.
  void for_each_expression(const std::function<void(ExpressionPointer&)>& visit);
  void for_each_definition(const std::function<void(Variable&)>& visit);
  /// Visits the inputs, recursively, and then the node.
  void for_each_node(const std::function<void(PlanNode&)>& visit);
};

/// A tree, and those of its outputs that are wanted, in order.
struct Query {
  PlanNode root;
  std::vector<Variable> columns;
};

/// A query that reads nothing of those that use it, so one run serves them all.
struct Subplan : Query {
  bool is_fenced = false;  ///< It must not be merged into a query that reads it.
  size_t height = 0;
};

/// A column of a table or of a view.
struct ColumnOrigin {
  TableId table = 0;
  ColumnId column = 0;
};

struct Plan {
  Query main;
  std::deque<Subplan> subplans;
  uint32_t variable_count = 0;
  /// The variables that stand for the columns of views, which have no node of their own.
  std::vector<std::pair<uint32_t, ColumnOrigin>> view_columns = {};

  Variable make_variable(Type type, std::string name);
  uint32_t add_subplan(Query query, bool is_fenced = false);
  /// A node that reads all the subplan's columns, as new variables.
  PlanNode scan_subplan(uint32_t subplan);

  /// The subplans that the main query needs, each before those that it uses.
  std::vector<uint32_t> subplans_in_use();
  /// Visits the main query and then those.
  void for_each_query(const std::function<void(Query&)>& visit);
  /// Visits every query, in use or not, each after those that it reads.
  void for_each_written_query(const std::function<void(Query&)>& visit);
  /// The longest path down from `node`, through subplans too. Throws 54001 if it is too long.
  size_t check_height(PlanNode& node);
};

}  // namespace winnow

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Queries and expressions as they were written. Unquoted names are in lower case, and offsets
/// count bytes from the start of the text that was parsed.
namespace winnow::ast {

struct Name {
  std::string text;
  bool quoted = false;
  size_t offset = 0;
};

/// Its parts, such as schema and table, outermost first.
using QualifiedName = std::vector<Name>;

struct TypeName {
  std::string text;
  std::string schema = {};
  bool is_array = false;
  std::vector<int32_t> modifiers = {};  ///< As in numeric(10, 2).
  size_t offset = 0;
};

struct CallClauses;
struct Query;

/// Negated forms such as NOT IN and IS NOT NULL are a kNot around the plain one. Syntax that stands
/// for a function, such as EXTRACT, is a call of it.
struct Expression {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,    ///< `text` is "true" or "false".
    kNumber,     ///< `text` is the digits, with any minus sign.
    kString,     ///< `text` is the value.
    kParameter,  ///< `text` is its number.
    kDefault,
    kColumn,    ///< `name`
    kOperator,  ///< `text`, on the arguments. LIKE is ~~, IS NULL "is null", and a subscript [].
    kAnd,
    kOr,
    kNot,
    kBetween,  ///< The operand, and the two ends. `text` is "symmetric" or empty.
    kIn,       ///< The operand, and then the list.
    kAny,  ///< The operator `text`, between the first argument and an array's or kSubquery's rows.
    kAll,
    kCast,  ///< To `type`.
    kArray,
    kRow,
    kField,       ///< `text`, of the row that is its argument.
    kCase,        ///< Conditions and results by turns, and then the ELSE.
    kSimpleCase,  ///< The same after an operand, with values for conditions.
    kCall,        ///< `name`, with `clauses` if it has any.
    kSubquery,    ///< `query`, with its source in `text`. So are the next two.
    kExists,
    kArraySubquery,
  };

  Kind kind = Kind::kNull;
  size_t offset = 0;
  std::string text;
  std::vector<Expression> arguments;
  QualifiedName name;
  std::optional<TypeName> type;
  std::shared_ptr<const CallClauses> clauses;
  std::shared_ptr<Query> query;
  uint32_t height = 1;
};

struct SortKey {
  Expression expression;
  bool descending = false;
  bool nulls_first = false;
};

struct FrameBound {
  /// In the order of the rows.
  enum class Kind : uint8_t { kFirstRow, kPreceding, kCurrentRow, kFollowing, kLastRow };

  Kind kind = Kind::kCurrentRow;
  std::optional<Expression> distance = std::nullopt;
};

struct Frame {
  enum class Unit : uint8_t { kRows, kRange, kGroups };

  Unit unit = Unit::kRange;
  FrameBound start = {FrameBound::Kind::kFirstRow};
  FrameBound end;
};

struct Window {
  std::optional<Name> base;   ///< The named window that it adds to.
  bool is_bare_name = false;  ///< OVER w, which unlike OVER (w) takes that window's frame.
  std::vector<Expression> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
};

/// What only the call of an aggregate or a window function may have.
struct CallClauses {
  bool star = false;
  bool distinct = false;
  bool within_group = false;  ///< `order_by` was written after the arguments' bracket.
  std::vector<SortKey> order_by;
  std::optional<Expression> filter;
  std::optional<Window> over;
};

struct FromItem;

struct TableName {
  QualifiedName name;
};

struct TableFunction {
  Expression call;
  bool with_ordinality = false;
};

struct DerivedTable {
  std::shared_ptr<Query> query;
  bool is_lateral = false;
};

struct Join {
  enum class Kind : uint8_t { kInner, kLeft, kRight, kFull };

  Kind kind = Kind::kInner;
  std::vector<FromItem> sides;
  // With none of these three it is a cross join.
  bool is_natural = false;
  std::vector<Name> using_columns;
  std::optional<Expression> condition;
};

struct FromItem {
  std::variant<TableName, TableFunction, DerivedTable, Join> source;
  std::optional<Name> alias;
  std::vector<Name> column_aliases;
  size_t offset = 0;
};

struct SelectItem {
  std::optional<Expression> expression;  ///< Absent for a star.
  std::optional<Name> label;             ///< The alias or, for a star, the table before it.
  size_t offset = 0;
};

struct NamedWindow {
  Name name;
  Window window;
};

struct Select {
  bool distinct = false;  ///< Without ON.
  std::vector<Expression> distinct_on;
  std::vector<SelectItem> items;
  std::vector<FromItem> from;
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  std::optional<Expression> having;
  std::vector<NamedWindow> windows;
};

struct Values {
  std::vector<std::vector<Expression>> rows;
};

struct SetOperation {
  enum class Kind : uint8_t { kUnion, kIntersect, kExcept };

  Kind kind = Kind::kUnion;
  bool all = false;
  std::vector<Query> operands;  ///< Two, but for a chain of like UNIONs.
};

struct CommonTable {
  Name name;
  std::vector<Name> columns;
  bool materialized = false;
  std::shared_ptr<Query> query;
};

struct Query {
  std::vector<CommonTable> with;
  bool is_recursive = false;
  std::variant<Select, Values, SetOperation> body;
  std::vector<SortKey> order_by;
  std::optional<Expression> limit;
  std::optional<Expression> skip;  ///< OFFSET.
  size_t offset = 0;

  /// Whether it is its body and no more.
  bool is_bare() const { return with.empty() && order_by.empty() && !limit && !skip; }
};

}  // namespace winnow::ast

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

/// Statements as they were written. Unquoted names are in lower case, and offsets count bytes from
/// the start of the text that was parsed.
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
  bool is_array = false;
  std::vector<int32_t> modifiers = {};  ///< As in numeric(10, 2).
  size_t offset = 0;
};

/// Negated forms such as NOT IN and IS NOT NULL are a kNot around the plain one.
struct Expression {
  enum class Kind : uint8_t {
    kNull,
    kBoolean,    ///< `text` is "true" or "false".
    kNumber,     ///< `text` is the digits, with any minus sign.
    kString,     ///< `text` is the value.
    kParameter,  ///< `text` is its number.
    kDefault,
    kColumn,    ///< `name`
    kOperator,  ///< `text`, on one argument or two. LIKE is ~~, and IS NULL is "is null".
    kAnd,
    kOr,
    kNot,
    kBetween,  ///< The operand, and the two ends.
    kIn,       ///< The operand, and then the list.
    kAny,      ///< The operator `text`, between the first argument and elements of the second.
    kAll,
    kCast,  ///< To `type`.
    kArray,
    kCase,        ///< Conditions and results by turns, and then the ELSE.
    kSimpleCase,  ///< The same after an operand, with values for conditions.
    kCall,        ///< `name`, with the flags below. The condition of FILTER is the last argument.
  };

  Kind kind = Kind::kNull;
  size_t offset = 0;
  std::string text;
  std::vector<Expression> arguments;
  QualifiedName name;
  std::optional<TypeName> type;
  bool distinct = false;
  bool star = false;
  bool filtered = false;
  uint32_t height = 1;
};

struct SelectItem {
  std::optional<Expression> expression;  ///< Absent for a star.
  std::optional<Name> label;             ///< The alias or, for a star, the table before it.
  size_t offset = 0;
};

struct TableReference {
  QualifiedName name;
  std::optional<Name> alias;
};

struct SortKey {
  Expression expression;
  bool descending = false;
  bool nulls_first = false;
};

struct Select {
  bool distinct = false;
  std::vector<SelectItem> items;
  std::optional<TableReference> from;
  std::optional<Expression> where;
  std::vector<Expression> group_by;
  std::optional<Expression> having;
  std::vector<SortKey> order_by;
  std::optional<Expression> limit;
  std::optional<Expression> offset;
};

struct Explain {
  Select query;
  bool analyze = false;
};

struct Insert {
  QualifiedName table;
  std::vector<Name> columns;
  std::vector<std::vector<Expression>> rows;
};

struct ColumnDefinition {
  Name name;
  TypeName type;
  bool not_null = false;
  bool not_indexed = false;
};

struct Option {
  Name name;
  std::string value;
};

struct CreateTable {
  QualifiedName name;
  bool if_not_exists = false;
  std::vector<ColumnDefinition> columns;
  std::vector<Option> options;
};

struct DropTable {
  std::vector<QualifiedName> names;
  bool if_exists = false;
};

/// SET, and RESET, which has no value.
struct Set {
  std::optional<std::string> name;   ///< Absent for ALL.
  std::optional<std::string> value;  ///< Absent for the default.
  bool is_reset = false;
};

struct Show {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct Begin {
  std::optional<bool> read_only;
  std::optional<bool> repeatable_read;
  bool is_start_transaction = false;
};

struct Commit {};
struct Rollback {};

struct Deallocate {
  std::optional<std::string> name;  ///< Absent for ALL.
};

struct Statement {
  std::variant<Select, Explain, Insert, CreateTable, DropTable, Set, Show, Begin, Commit, Rollback,
               Deallocate>
      body;
};

}  // namespace winnow::ast

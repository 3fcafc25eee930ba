#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/error.h"
#include "planner/plan.h"

namespace winnow {

/// Decides which tables and views of the schema `public` a statement may read.
class ReadCheck {
 public:
  virtual bool may_read(std::string_view table_name) const = 0;
  /// Throws 42501 unless it may.
  virtual void require_readable(std::string_view table_name) const = 0;

 protected:
  ~ReadCheck() = default;
};

/// All that one statement is bound against.
struct BindContext {
  const Snapshot& snapshot;
  const FunctionContext& functions;
  /// The table or view with this name in `system`, `pg_catalog` or `information_schema`. The binder
  /// gives its columns their ids.
  std::function<std::optional<plan::SystemView>(std::string_view schema, std::string_view name)>
      find_system_view;

  /// Absent while the statement is only described. Otherwise they enter the plan as constants, so
  /// whatever a literal can prune, a parameter can.
  std::optional<std::span<const Value>> parameter_values;
  /// While describing: as declared, and then as inferred from use.
  std::vector<Type> parameter_types;

  /// Gathers the subplans, and numbers the variables. Its main query is set last.
  Plan plan = {};
  size_t repeated_parts = 0;
  std::vector<TableId> scanned_tables = {};

  /// The view's query or the default that is being bound, if any.
  const StoredSql* stored_sql = nullptr;
  /// The views that are being bound, outermost first.
  std::vector<const ViewDefinition*> open_views = {};
  /// Gathers the inputs of a view that is being made. The views among them are then not opened.
  ViewDefinition* new_view = nullptr;

  /// Null where every table and view may be read.
  const ReadCheck* read_check = nullptr;

  /// Sets the catalog of `functions`, which costs too much to do for every statement.
  std::function<void()> open_catalog = [] {};

  bool may_read(std::string_view table_name) const {
    return !read_check || read_check->may_read(table_name);
  }

  Variable make_variable(Type type, std::string name) {
    return plan.make_variable(type, std::move(name));
  }
};

/// Calls `function`, and points any error that has no position yet at `offset`.
template <typename Function>
auto at_offset(size_t offset, Function function) {
  try {
    return function();
  } catch (Error& error) {
    throw std::move(error).at(offset);
  }
}

}  // namespace winnow

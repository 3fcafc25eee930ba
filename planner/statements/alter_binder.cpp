// ALTER TABLE: works out the new schema and, where it takes one, the plan of the rewrite.

#include <algorithm>
#include <map>

#include "core/types/modifier.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/binder.h"
#include "planner/binder/names.h"
#include "planner/binder/stored_sql.h"
#include "planner/binder/type_names.h"
#include "planner/statements/table_options.h"
#include "storage/partition/partition.h"

namespace winnow {
namespace {

using Kind = ast::Alteration::Kind;

class AlterBinder {
 public:
  AlterBinder(std::shared_ptr<const Table> table, BindContext& context)
      : context_(context),
        table_(std::move(table)),
        bound_{*table_->schema},
        schema_(bound_.after) {
    Relation scan = scan_table(table_, schema_.columns, context);
    old_rows_ = std::move(scan.plan);
    old_columns_.names = {{{schema_.name, scan.columns}}, scan.columns};
  }

  BoundAlter bind(const ast::AlterTable& alter) {
    if (schema_.view && !(alter.set_options.empty() && alter.reset_options.empty())) {
      throw not_supported("an option of a view");
    }
    alter_table_options(alter, schema_);
    std::vector<ast::Alteration> alterations = alter.alterations;
    std::ranges::stable_sort(alterations, {}, [](const ast::Alteration& alteration) {
      return std::max(alteration.kind, Kind::kDropNotNull);
    });
    for (const ast::Alteration& alteration : alterations) {
      at_offset(alteration.column.name.offset, [&] { apply(alteration); });
    }
    if (schema_.columns.empty()) {
      throw not_supported("a table without columns");
    }
    require_valid_options(schema_);
    if (!computed_.empty()) {
      plan_rewrite();
    }
    return std::move(bound_);
  }

 private:
  void apply(const ast::Alteration& alteration) {
    require_allowed(alteration.kind);
    const ast::ColumnDefinition& syntax = alteration.column;
    switch (alteration.kind) {
      case Kind::kDrop:
        return drop(alteration);
      case Kind::kRetype:
        return retype(alteration);
      case Kind::kAdd:
        return add(alteration);
      case Kind::kDropNotNull:
      case Kind::kSetNotNull:
        require_column(syntax.name).not_null = alteration.kind == Kind::kSetNotNull;
        return;
      case Kind::kDropDefault:
      case Kind::kSetDefault: {
        ColumnSchema& column = require_column(syntax.name);
        column.default_value = syntax.default_value
                                   ? define_default(*syntax.default_value, column, context_)
                                   : std::nullopt;
        return;
      }
      case Kind::kRenameColumn:
        return rename(require_column(syntax.name), alteration.new_name.text);
      case Kind::kRenameTable:
        return rename_table(alteration.new_name.text);
    }
  }

  void require_allowed(Kind kind) const {
    if (!schema_.view || kind == Kind::kRenameColumn || kind == Kind::kRenameTable) {
      return;
    }
    if (kind == Kind::kSetDefault || kind == Kind::kDropDefault) {
      throw not_supported("a default for a column of a view");
    }
    throw wrong_kind(schema_);
  }

  void add(const ast::Alteration& alteration) {
    const std::string& name = alteration.column.name.text;
    if (has_column(name)) {
      return excuse(alteration, column_exists(name));
    }
    ColumnSchema& column = add_column(define_column(alteration.column, context_), schema_);
    const ExpressionPointer value = bind_default(column, context_);
    if (value->is_volatile) {
      computed_[column.id] = value;
    } else if (Value constant = evaluate_constant(*value, context_.functions);
               !constant.is_null()) {
      column.absent_value = std::move(constant);
    }
  }

  void drop(const ast::Alteration& alteration) {
    // IF EXISTS is for scripts that run again, and must not then take a column of another case.
    ast::Name name = alteration.column.name;
    name.quoted = name.quoted || alteration.may_skip;
    const ColumnSchema* column = find(name);
    if (!column) {
      return excuse(alteration, no_such_column(name));
    }
    const ColumnId id = column->id;
    for (const auto& view : context_.snapshot.dependent_views(schema_.id, id)) {
      if (!alteration.cascade) {
        throw still_needed("column " + quote_for_message(column->name), *view);
      }
      if (std::ranges::count(bound_.dropped_views, view) == 0) {
        bound_.dropped_views.push_back(view);
      }
    }
    if (schema_.time_column == id) {
      schema_.time_column.reset();
      // Another column, retyped in the same statement, must not inherit it.
      require_valid_options(schema_);
    }
    note_drop();
    std::erase_if(schema_.columns, [&](const ColumnSchema& each) { return each.id == id; });
  }

  /// The time of an earlier drop stands for as long as its column is on the disk.
  void note_drop() {
    for (const ListedPartition& listed : table_->partitions) {
      if (listed.partition->has_dropped_column(*table_->schema)) {
        return;
      }
    }
    schema_.columns_dropped_at = context_.functions.statement_start;
  }

  void retype(const ast::Alteration& alteration) {
    ColumnSchema& column = require_column(alteration.column.name);
    if (computed_.contains(column.id)) {
      throw Error(sqlstate::kFeatureNotSupported, "cannot alter type of column {} twice",
                  quote_for_message(column.name));
    }
    const DeclaredType declared = resolve_column_type(alteration.column.type);
    const ExpressionPointer converted = convert(column, alteration.conversion, declared);
    for (const auto& view : context_.snapshot.dependent_views(schema_.id, column.id)) {
      if (std::ranges::count(bound_.dropped_views, view) == 0) {
        throw Error(sqlstate::kFeatureNotSupported, "cannot alter type of a column used by view {}",
                    quote_for_message(view->name));
      }
    }
    if (!alteration.conversion && column.type == declared.type &&
        column.modifier == declared.modifier) {
      return;
    }

    computed_[column.id] = converted;
    column.indexed = is_indexable(declared.type) && (column.indexed || !is_indexable(column.type));
    column.type = declared.type;
    column.modifier = declared.modifier;
    try {
      bind_default(column, context_);
    } catch (const Error& error) {
      throw Error(error.state(), "default for column {} cannot be cast automatically to type {}",
                  quote_for_message(column.name), column.type.name());
    }
    if (schema_.time_column.value_or(column.id) == column.id) {
      schema_.time_column = column.type.is_time() ? std::optional(column.id) : std::nullopt;
    }
  }

  ExpressionPointer convert(const ColumnSchema& column,
                            const std::optional<ast::Expression>& conversion,
                            const DeclaredType& declared) {
    const ExpressionPointer value =
        conversion ? bind_plain(*conversion, old_columns_, "transform expressions", context_)
                   : kept_value(column);
    ExpressionPointer converted = try_convert(value, declared, CastContext::kAssignment, context_);
    if (!converted) {
      const std::string type = declared_name(declared.type, declared.modifier);
      throw Error(
          sqlstate::kDatatypeMismatch, "{}column {} cannot be cast automatically to type {}",
          conversion ? "result of USING clause for " : "", quote_for_message(column.name), type)
          .with_hint(fmt::format("You might need a cast, as in USING {}::{}.",
                                 quote_for_message(column.name), type));
    }
    return converted;
  }

  void rename(ColumnSchema& column, const std::string& name) {
    if (has_column(name)) {
      throw column_exists(name);
    }
    require_free_name(name, schema_);
    column.name = name;
  }

  void rename_table(const std::string& name) {
    if (context_.snapshot.find(name)) {
      throw Error(sqlstate::kDuplicateTable, "relation {} already exists", quote_for_message(name));
    }
    schema_.name = name;
  }

  void plan_rewrite() {
    plan::Project project;
    for (ColumnSchema& column : schema_.columns) {
      const auto computed = computed_.find(column.id);
      project.columns.push_back(
          {context_.make_variable(column.type, column.name),
           computed == computed_.end() ? kept_value(column) : computed->second});
      column.absent_value.reset();
    }
    old_rows_.wrap(std::move(project));
    std::vector<Variable> columns = old_rows_.outputs();
    context_.plan.main = {std::move(old_rows_), std::move(columns)};
    bound_.rows = std::move(context_.plan);
    ++schema_.rewrite_count;
  }

  /// What the column has in the rows as they are stored now.
  ExpressionPointer kept_value(const ColumnSchema& column) const {
    const auto position = table_->schema->position_of(column.id);
    return position ? make_column(old_columns_.names.unqualified.listed[*position])
                    : make_constant(column.absent_value.value_or(Value(column.type)));
  }

  bool has_column(const std::string& name) const {
    return std::ranges::count(schema_.columns, name, &ColumnSchema::name) > 0;
  }

  /// Null if there is none. A name that matches only in another case means that column only if it
  /// did before the statement: a second DROP of one name must not take a second column.
  ColumnSchema* find(const ast::Name& name) {
    if (name.text == kPartitionIdColumn) {
      throw Error(sqlstate::kFeatureNotSupported, "cannot alter system column {}",
                  quote_for_message(name.text));
    }
    if (has_column(name.text)) {
      return &*std::ranges::find(schema_.columns, name.text, &ColumnSchema::name);
    }
    const auto old = find_column(name, old_columns_.names.unqualified.listed);
    const auto position =
        old ? schema_.position_of(table_->schema->columns[*old].id) : std::nullopt;
    return position ? &schema_.columns[*position] : nullptr;
  }

  ColumnSchema& require_column(const ast::Name& name) {
    ColumnSchema* column = find(name);
    if (!column) {
      throw no_such_column(name);
    }
    return *column;
  }

  void excuse(const ast::Alteration& alteration, Error error) {
    if (!alteration.may_skip) {
      throw std::move(error);
    }
    bound_.skipped.push_back(std::move(error));
  }

  Error no_such_column(const ast::Name& name) const {
    return Error(sqlstate::kUndefinedColumn, "column {} of relation {} does not exist",
                 quote_for_message(name.text), quote_for_message(schema_.name));
  }

  Error column_exists(const std::string& name) const {
    return Error(sqlstate::kDuplicateColumn, "column {} of relation {} already exists",
                 quote_for_message(name), quote_for_message(schema_.name));
  }

  BindContext& context_;
  std::shared_ptr<const Table> table_;
  BoundAlter bound_;
  TableSchema& schema_;  ///< As altered so far.

  PlanNode old_rows_;
  Scope old_columns_;
  /// The columns that need new values, in terms of the old.
  std::map<ColumnId, ExpressionPointer> computed_;
};

}  // namespace

BoundAlter bind_alter_table(const ast::AlterTable& alter, std::shared_ptr<const Table> table,
                            BindContext& context) {
  if (alter.is_view && !table->schema->view) {
    throw wrong_kind(*table->schema);
  }
  return AlterBinder(std::move(table), context).bind(alter);
}

}  // namespace winnow

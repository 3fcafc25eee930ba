#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/types/number.h"
#include "functions/expression/evaluator.h"
#include "planner/binder/binder.h"
#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

using Syntax = ast::Expression::Kind;

/// The name that PostgreSQL gives a column without an alias.
std::string default_label(const ast::Expression& syntax, const Scope& scope) {
  const ast::Expression* inner = &syntax;
  while (inner->kind == Syntax::kCast || inner->kind == Syntax::kCase ||
         inner->kind == Syntax::kSimpleCase) {
    inner = &inner->arguments.back();
  }
  if (inner->kind == Syntax::kColumn) {
    const std::optional<size_t> column = find_column(inner->name.back(), scope.columns);
    return column ? scope.columns[*column].name : inner->name.back().text;
  }
  if (inner->kind == Syntax::kCall || inner->kind == Syntax::kArray) {
    return inner->kind == Syntax::kCall ? inner->name.back().text : "array";
  }
  if (syntax.kind == Syntax::kCast) {
    return std::string(resolve_type(*syntax.type).type.short_name());
  }
  return inner == &syntax ? "?column?" : "case";
}

void require_comparable(const Expression& expression, std::string_view clause) {
  if (expression.type.is_array) {
    throw not_supported(fmt::format("an array in {}", clause));
  }
}

/// Builds the plan from the bottom up, in the order in which SQL's clauses take effect.
class SelectBinder {
 public:
  SelectBinder(const ast::Select& select, BindContext& context)
      : select_(select),
        context_(context),
        binder_(context, scope_, "the select list", &aggregate_.calls) {}

  PlanNode bind() {
    bind_from();
    if (select_.where) {
      plan_.wrap(plan::Filter{
          ExpressionBinder(context_, scope_, "WHERE").bind_condition(*select_.where, "WHERE")});
    }

    // These three may all hold aggregates, so all are bound before the grouping is known.
    bind_items();
    const ExpressionPointer having =
        select_.having ? binder_.bind_condition(*select_.having, "HAVING") : nullptr;
    const std::vector<plan::SortKey> sort_keys = bind_order_by();
    if (having || !select_.group_by.empty() || !aggregate_.calls.empty()) {
      add_grouping(having);
    }

    plan_.wrap(plan::Project{columns_});
    if (select_.distinct) {
      plan_.wrap(plan::Aggregate{pass_through_results(), {}});
    }
    if (!sort_keys.empty()) {
      plan_.wrap(plan::Sort{sort_keys, std::nullopt});
    }
    if (select_.limit || select_.offset) {
      plan_.wrap(plan::Limit{
          bind_count(select_.offset, "OFFSET", sqlstate::kInvalidRowCountInOffset).value_or(0),
          bind_count(select_.limit, "LIMIT", sqlstate::kInvalidRowCountInLimit)});
    }
    if (columns_.size() > result_count_) {
      plan_.wrap(plan::Project{pass_through_results()});
    }
    return std::move(plan_);
  }

 private:
  void bind_from() {
    if (!select_.from) {
      plan_.operation = plan::Values{{}, {Expressions()}};
      return;
    }
    const ast::QualifiedName& name = select_.from->name;
    scope_.table_name = select_.from->alias.value_or(name.back()).text;
    if (is_in_system_schema(name)) {
      bind_system_view(name);
    } else {
      bind_table(resolve_table(name, context_.snapshot));
    }
    scope_.columns = plan_.outputs();
  }

  void bind_system_view(const ast::QualifiedName& name) {
    std::optional<plan::SystemView> view = context_.find_system_view(name.back().text);
    if (!view) {
      throw no_such_table(name);
    }
    for (Variable& column : view->columns) {
      column = context_.make_variable(column.type, column.name);
    }
    scope_.visible_count = view->columns.size();
    plan_.operation = *std::move(view);
  }

  void bind_table(const std::shared_ptr<const Table>& table) {
    plan::Scan& scan = plan_.operation.emplace<plan::Scan>();
    scan.table = table;
    const auto add = [&](const ColumnSchema& column) {
      scan.columns.push_back({context_.make_variable(column.type, column.name), column});
    };
    std::ranges::for_each(table->schema->columns, add);
    scope_.visible_count = scan.columns.size();
    add({.id = kPartitionIdColumnId, .name = std::string(kPartitionIdColumn), .type = kBigInt});
  }

  void bind_items() {
    for (const ast::SelectItem& item : select_.items) {
      if (item.expression) {
        const ExpressionPointer bound = settle_type(binder_.bind(*item.expression), context_);
        add_column(bound, item.label ? item.label->text : default_label(*item.expression, scope_),
                   item.offset);
        continue;
      }
      if (item.label) {
        scope_.require_table(*item.label);
      } else if (!select_.from) {
        throw Error(sqlstate::kSyntaxError, "SELECT * with no tables specified is not valid")
            .at(item.offset);
      }
      for (const Variable& column : std::span(scope_.columns).first(scope_.visible_count)) {
        add_column(make_column(column), column.name, item.offset);
      }
    }
    result_count_ = columns_.size();
  }

  size_t add_column(const ExpressionPointer& expression, std::string name, size_t offset) {
    if (columns_.size() == limits::kMaxResultColumns) {
      throw Error(sqlstate::kTooManyColumns, "target lists can have at most {} entries",
                  limits::kMaxResultColumns);
    }
    columns_.push_back({context_.make_variable(expression->type, std::move(name)), expression});
    offsets_.push_back(offset);
    return columns_.size() - 1;
  }

  /// The column of the result that a bare number or name stands for, if `syntax` is one.
  std::optional<size_t> find_result(const ast::Expression& syntax, std::string_view clause) const {
    if (syntax.kind == Syntax::kNumber || syntax.kind == Syntax::kString ||
        syntax.kind == Syntax::kNull || syntax.kind == Syntax::kBoolean) {
      const auto number =
          syntax.kind == Syntax::kNumber ? try_parse_integer(syntax.text) : std::nullopt;
      if (!number) {
        throw Error(sqlstate::kSyntaxError, "non-integer constant in {}", clause);
      }
      if (*number < 1 || std::cmp_greater(*number, result_count_)) {
        throw Error(sqlstate::kInvalidColumnReference, "{} position {} is not in select list",
                    clause, *number);
      }
      return *number - 1;
    }
    if (syntax.kind != Syntax::kColumn || syntax.name.size() > 1) {
      return std::nullopt;
    }

    std::optional<size_t> found;
    for (size_t position = 0; position < result_count_; ++position) {
      if (columns_[position].variable.name != syntax.name.front().text) {
        continue;
      }
      if (found && !same_expression(*columns_[*found].expression, *columns_[position].expression)) {
        throw Error(sqlstate::kAmbiguousColumn, "{} {} is ambiguous", clause,
                    quote_for_message(syntax.name.front().text));
      }
      found = position;
    }
    return found;
  }

  std::vector<plan::SortKey> bind_order_by() {
    std::vector<plan::SortKey> keys;
    for (const ast::SortKey& key : select_.order_by) {
      at_offset(key.expression.offset, [&] {
        const std::optional<size_t> named = find_result(key.expression, "ORDER BY");
        const plan::Computed& column = columns_[named ? *named : bind_sort_column(key.expression)];
        require_comparable(*column.expression, "ORDER BY");
        keys.push_back({column.variable, key.descending, key.nulls_first});
      });
    }
    return keys;
  }

  size_t bind_sort_column(const ast::Expression& syntax) {
    context_.functions.check_interruption();
    const ExpressionPointer bound = settle_type(binder_.bind(syntax), context_);
    for (size_t position = 0; position < columns_.size(); ++position) {
      if (same_expression(*columns_[position].expression, *bound)) {
        return position;
      }
    }
    if (select_.distinct) {
      throw Error(sqlstate::kInvalidColumnReference,
                  "for SELECT DISTINCT, ORDER BY expressions must appear in select list");
    }
    return add_column(bound, default_label(syntax, scope_), syntax.offset);
  }

  void add_grouping(ExpressionPointer having) {
    for (const ast::Expression& syntax : select_.group_by) {
      at_offset(syntax.offset, [&] { aggregate_.keys.push_back(bind_group_key(syntax)); });
    }
    for (size_t position = 0; position < columns_.size(); ++position) {
      ExpressionPointer& expression = columns_[position].expression;
      expression = at_offset(offsets_[position], [&] { return regroup(expression); });
    }
    if (having) {
      having = at_offset(select_.having->offset, [&] { return regroup(having); });
    }

    plan_.wrap(std::move(aggregate_));
    if (having) {
      plan_.wrap(plan::Filter{having});
    }
  }

  /// Unlike in ORDER BY, a column of the table wins over an alias.
  plan::Computed bind_group_key(const ast::Expression& syntax) {
    const bool names_input =
        syntax.kind == Syntax::kColumn && find_column(syntax.name.back(), scope_.columns);
    const std::optional<size_t> named =
        names_input ? std::nullopt : find_result(syntax, "GROUP BY");
    const ExpressionPointer key =
        named ? columns_[*named].expression
              : settle_type(ExpressionBinder(context_, scope_, "GROUP BY").bind(syntax), context_);
    require_comparable(*key, "GROUP BY");
    for_each_column(*key, [&](uint32_t variable) {
      if (is_aggregate(variable)) {
        throw Error(sqlstate::kGroupingError, "aggregate functions are not allowed in GROUP BY");
      }
    });
    std::string name = named ? columns_[*named].variable.name : default_label(syntax, scope_);
    return {context_.make_variable(key->type, std::move(name)), key};
  }

  bool is_aggregate(uint32_t variable) const {
    return std::ranges::any_of(aggregate_.calls, [&](const plan::AggregateCall& call) {
      return call.variable.id == variable;
    });
  }

  /// The same expression in terms of the keys and the aggregates.
  ExpressionPointer regroup(const ExpressionPointer& expression) const {
    context_.functions.check_interruption();
    for (const plan::Computed& key : aggregate_.keys) {
      if (same_expression(*key.expression, *expression)) {
        return make_column(key.variable);
      }
    }
    if (expression->kind == Expression::Kind::kColumn && !is_aggregate(expression->number)) {
      throw Error(
          sqlstate::kGroupingError,
          "column {} must appear in the GROUP BY clause or be used in an aggregate function",
          quote_for_message(scope_.table_name + '.' + expression->name));
    }
    return rewrite_arguments(expression,
                             [this](const auto& argument) { return regroup(argument); });
  }

  /// The result's columns, as themselves and under the same ids.
  std::vector<plan::Computed> pass_through_results() const {
    std::vector<plan::Computed> results;
    for (const plan::Computed& column : std::span(columns_).first(result_count_)) {
      if (select_.distinct) {
        require_comparable(*column.expression, "DISTINCT");
      }
      results.push_back({column.variable, make_column(column.variable)});
    }
    return results;
  }

  /// Nothing for NULL, and while the statement is only described.
  std::optional<uint64_t> bind_count(const std::optional<ast::Expression>& syntax,
                                     std::string_view clause, SqlState if_negative) {
    if (!syntax) {
      return std::nullopt;
    }
    return at_offset(syntax->offset, [&]() -> std::optional<uint64_t> {
      const ExpressionPointer bound = ExpressionBinder(context_, scope_, clause).bind(*syntax);
      const ExpressionPointer count =
          try_coerce(bound, kBigInt, CastContext::kAssignment, context_);
      if (!count) {
        throw Error(sqlstate::kDatatypeMismatch, "argument of {} must be type bigint, not type {}",
                    clause, bound->type.name());
      }
      if (count->reads_columns) {
        throw Error(sqlstate::kInvalidColumnReference, "argument of {} must not contain variables",
                    clause);
      }
      const Value value =
          context_.parameter_values ? evaluate_constant(*count, context_.functions) : Value();
      if (!value.is_null() && value.as<int64_t>() < 0) {
        throw Error(if_negative, "{} must not be negative", clause);
      }
      return value.is_null() ? std::nullopt : std::optional(value.as<int64_t>());
    });
  }

  const ast::Select& select_;
  BindContext& context_;
  PlanNode plan_;
  Scope scope_;
  plan::Aggregate aggregate_;
  ExpressionBinder binder_;

  /// The result's columns, and then those that only ORDER BY needs.
  std::vector<plan::Computed> columns_;
  std::vector<size_t> offsets_;
  size_t result_count_ = 0;
};

}  // namespace

PlanNode bind_select(const ast::Select& select, BindContext& context) {
  return SelectBinder(select, context).bind();
}

}  // namespace winnow

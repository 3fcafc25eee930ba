#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/numeric/number.h"
#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/grouping.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/type_names.h"

namespace winnow {
namespace {

using Syntax = ast::Expression::Kind;

std::string default_label(const ast::Expression& syntax, const Scope& scope);

std::string label_of_subquery(const ast::Query& query) {
  if (const auto* operation = std::get_if<ast::SetOperation>(&query.body)) {
    return label_of_subquery(operation->operands.front());
  }
  const auto* select = std::get_if<ast::Select>(&query.body);
  if (!select) {
    return "column1";
  }
  const ast::SelectItem& item = select->items.front();
  if (!item.expression) {
    return "?column?";
  }
  return item.label ? item.label->text : default_label(*item.expression, {});
}

/// The name that PostgreSQL gives a column without an alias.
std::string default_label(const ast::Expression& syntax, const Scope& scope) {
  if (syntax.kind == Syntax::kOperator && syntax.text.starts_with('[')) {
    return default_label(syntax.arguments.front(), scope);
  }
  const ast::Expression* inner = &syntax;
  while (inner->kind == Syntax::kCast || inner->kind == Syntax::kCase ||
         inner->kind == Syntax::kSimpleCase ||
         (inner->kind == Syntax::kOperator && inner->text.starts_with('['))) {
    inner = inner->kind == Syntax::kOperator ? &inner->arguments.front() : &inner->arguments.back();
  }
  switch (inner->kind) {
    case Syntax::kColumn: {
      const Variable* column =
          scope.names.unqualified.listed.empty() ? nullptr : scope.find(inner->name);
      return column ? column->name : inner->name.back().text;
    }
    case Syntax::kCall:
      return inner->name.back().text;
    case Syntax::kField:
      return inner->text;
    case Syntax::kArray:
    case Syntax::kArraySubquery:
      return "array";
    case Syntax::kExists:
      return "exists";
    case Syntax::kSubquery:
      return label_of_subquery(*inner->query);
    default:
      break;
  }
  if (syntax.kind == Syntax::kCast) {
    return std::string(resolve_type(*syntax.type).type.short_name());
  }
  return syntax.kind == Syntax::kCase || syntax.kind == Syntax::kSimpleCase ? "case" : "?column?";
}

/// In GROUP BY and ORDER BY, a row stands for its fields.
std::span<const ast::Expression> fields_of(const ast::Expression& syntax) {
  return syntax.kind == Syntax::kRow ? syntax.arguments : std::span(&syntax, 1);
}

/// Builds the plan from the bottom up, in the order in which SQL's clauses take effect.
class SelectBinder {
 public:
  SelectBinder(const ast::Query& query, const Scope* outer, BindContext& context)
      : query_(query),
        select_(std::get<ast::Select>(query.body)),
        context_(context),
        scope_{outer},
        binder_(context, scope_, hoisted_,
                {.name = "the select list",
                 .allows_aggregates = true,
                 .allows_windows = true,
                 .allows_sets = true,
                 .sharing = Clause::Sharing::kResults,
                 .windows = select_.windows}) {}

  OpenQuery bind() {
    PlanNode& plan = result_.root;
    BoundFrom from = bind_from(select_.from, scope_.outer, context_);
    plan = std::move(from.plan);
    scope_.names = std::move(from.names);
    if (select_.where) {
      add_condition(*select_.where, "WHERE", scope_, plan, context_);
    }

    // These may all hold aggregates, so all are bound before the grouping is known.
    check_window_names();
    bind_items();
    const ExpressionPointer having = bind_having();
    std::vector<plan::SortKey> order = bind_order_by();
    const Expressions distinct_on = bind_distinct_on(order);
    if (having || !select_.group_by.empty() || !hoisted_.aggregates().empty()) {
      add_grouping(having);
    }

    const std::vector<plan::Computed> late = take_late_columns(order, distinct_on);
    add_projection(columns_, !late.empty());
    if (select_.distinct) {
      plan.wrap(plan::Aggregate{pass_through(result_.columns), {}});
    } else if (!distinct_on.empty()) {
      const ExpressionPointer number = add_row_number(plan, distinct_on, order, context_.plan);
      add_filter(plan, {make_call("=", {number, make_constant(Value::bigint(1))})});
    }
    if (!order.empty()) {
      plan.wrap(plan::Sort{std::move(order)});
    }
    add_limit(query_, scope_, plan, context_);
    if (!late.empty()) {
      add_projection(late, true);
    }
    return std::move(result_);
  }

 private:
  void check_window_names() const {
    if (select_.windows.size() > limits::kMaxJoinedTables) {
      throw Error(sqlstate::kStatementTooComplex, "a query can name at most {} windows",
                  limits::kMaxJoinedTables);
    }
    std::set<std::string_view> seen;
    for (const auto& [name, window] : select_.windows) {
      if (!seen.insert(name.text).second) {
        throw Error(sqlstate::kWindowingError, "window {} is already defined",
                    quote_for_message(name.text))
            .at(name.offset);
      }
    }
  }

  void bind_items() {
    for (const ast::SelectItem& item : select_.items) {
      if (item.expression) {
        ExpressionPointer bound = binder_.bind(*item.expression);
        if (bound->type == kUnknown) {
          result_.untyped[columns_.size()] = std::exchange(bound, make_null(kText));
        }
        add_column(bound, item.label ? item.label->text : default_label(*item.expression, scope_),
                   item.offset);
        continue;
      }
      if (!item.label && select_.from.empty()) {
        throw Error(sqlstate::kSyntaxError, "SELECT * with no tables specified is not valid")
            .at(item.offset);
      }
      const Columns& starred =
          item.label ? scope_.resolve_table(*item.label).columns : scope_.names.unqualified;
      columns_.reserve(columns_.size() + starred.listed.size());
      for (const Variable& column : starred.listed) {
        add_column(make_column(column), column.name, item.offset);
      }
    }
    result_.columns.resize(columns_.size());
    std::ranges::transform(columns_, result_.columns.begin(), &plan::Computed::variable);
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

  /// Takes out of columns_ the subqueries that can wait until LIMIT has dropped its rows.
  std::vector<plan::Computed> take_late_columns(const std::vector<plan::SortKey>& order,
                                                const Expressions& distinct_on) {
    VariableSet keys;
    for (const plan::SortKey& key : order) {
      keys.insert(key.expression->number);
    }
    for (const ExpressionPointer& key : distinct_on) {
      keys.insert(key->number);
    }
    std::vector<plan::Computed> late;
    std::erase_if(columns_, [&](const plan::Computed& column) {
      const Expression& value = *column.expression;
      if (keys.contains(column.variable.id) || !hoisted_.needs_step(value)) {
        return false;
      }
      if (hoisted_.needs_set(value) && !distinct_on.empty()) {
        throw not_supported("a set-returning function beside DISTINCT ON")
            .with_hint("Move the call to FROM.");
      }
      const bool can_wait = query_.limit && !select_.distinct && !hoisted_.needs_set(value) &&
                            !hoisted_.needs_window(value);
      if (can_wait) {
        late.push_back(column);
      }
      return can_wait;
    });
    return late;
  }

  void add_projection(const std::vector<plan::Computed>& columns, bool keeps_input) {
    Expressions expressions(columns.size());
    std::ranges::transform(columns, expressions.begin(), &plan::Computed::expression);
    attach_steps(expressions);
    if (keeps_input) {
      add_columns(result_.root, columns);
    } else {
      result_.root.wrap(plan::Project{columns});
    }
  }

  void attach_steps(const Expressions& expressions) {
    const Hoisted::Adapter regroup = [this](PlanNode& step) { grouping_->regroup(step); };
    hoisted_.attach(result_.root, expressions, grouping_ ? regroup : nullptr);
  }

  ExpressionPointer bind_having() {
    if (!select_.having) {
      return nullptr;
    }
    const Clause clause{
        .name = "HAVING", .allows_aggregates = true, .sharing = Clause::Sharing::kResults};
    return ExpressionBinder(context_, scope_, hoisted_, clause)
        .bind_condition(*select_.having, "HAVING");
  }

  /// The column of the result that a bare number or name stands for, if `syntax` is one.
  std::optional<size_t> find_result(const ast::Expression& syntax, std::string_view clause) const {
    if (syntax.kind != Syntax::kColumn || syntax.name.size() > 1) {
      return find_position(syntax, result_.columns.size(), clause);
    }
    std::optional<size_t> found;
    for (size_t position = 0; position < result_.columns.size(); ++position) {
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
    for (const ast::SortKey& key : query_.order_by) {
      const bool is_row = key.expression.kind == Syntax::kRow;
      for (const ast::Expression& field : fields_of(key.expression)) {
        keys.push_back({bind_sort_column(field, is_row ? "" : "ORDER BY"), key.descending,
                        is_row ? key.descending : key.nulls_first});
      }
    }
    return keys;
  }

  Expressions bind_distinct_on(const std::vector<plan::SortKey>& order) {
    Expressions keys;
    VariableSet unsorted;
    for (const ast::Expression& syntax : select_.distinct_on) {
      keys.push_back(bind_sort_column(syntax, "DISTINCT ON"));
      unsorted.insert(keys.back()->number);
    }
    const VariableSet all = unsorted;
    for (const plan::SortKey& key : order) {
      if (!unsorted.empty() && !all.contains(key.expression->number)) {
        throw Error(sqlstate::kInvalidColumnReference,
                    "SELECT DISTINCT ON expressions must match initial ORDER BY expressions")
            .at(select_.distinct_on.front().offset);
      }
      unsorted.erase(key.expression->number);
    }
    return keys;
  }

  /// One of columns_, which it adds to if need be. Without a `clause` it takes no aliases.
  ExpressionPointer bind_sort_column(const ast::Expression& syntax, std::string_view clause) {
    context_.functions.check_interruption();
    const size_t found = at_offset(syntax.offset, [&] {
      if (const auto named = clause.empty() ? std::nullopt : find_result(syntax, clause)) {
        return *named;
      }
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
    });
    return make_column(columns_[found].variable);
  }

  void add_grouping(const ExpressionPointer& having) {
    Grouping& grouping = grouping_.emplace(scope_.names, hoisted_, context_);
    for (const ast::Expression& key : select_.group_by) {
      for (const ast::Expression& field : fields_of(key)) {
        at_offset(field.offset, [&] { add_group_key(field, grouping); });
      }
    }
    grouping.add_to(result_.root);

    if (having) {
      at_offset(select_.having->offset, [&] {
        const ExpressionPointer condition = grouping.regroup(having);
        attach_steps({condition});
        add_filter(result_.root, {condition});
      });
    }
    for (size_t position = 0; position < columns_.size(); ++position) {
      ExpressionPointer& expression = columns_[position].expression;
      expression = at_offset(offsets_[position], [&] { return grouping.regroup(expression); });
    }
  }

  /// Unlike in ORDER BY, a column of the table wins over an alias.
  void add_group_key(const ast::Expression& syntax, Grouping& grouping) {
    const bool names_input = syntax.kind == Syntax::kColumn && syntax.name.size() == 1 &&
                             find_column(syntax.name.back(), scope_.names.unqualified.listed);
    if (const auto named = names_input ? std::nullopt : find_result(syntax, "GROUP BY")) {
      grouping.add_key(columns_[*named].expression, columns_[*named].variable.name);
      return;
    }
    if (syntax.kind == Syntax::kCall &&
        (syntax.name.back().text == "rollup" || syntax.name.back().text == "cube")) {
      throw not_supported("ROLLUP or CUBE");
    }
    const Clause clause{
        .name = "GROUP BY", .allows_sets = true, .sharing = Clause::Sharing::kResults};
    const ExpressionPointer key = ExpressionBinder(context_, scope_, hoisted_, clause).bind(syntax);
    grouping.add_key(settle_type(key, context_), default_label(syntax, scope_));
  }

  const ast::Query& query_;
  const ast::Select& select_;
  BindContext& context_;
  Scope scope_;
  Hoisted hoisted_;
  ExpressionBinder binder_;
  std::optional<Grouping> grouping_;
  OpenQuery result_;

  /// The result's columns, and then those that only ORDER BY and DISTINCT ON need.
  std::vector<plan::Computed> columns_;
  std::vector<size_t> offsets_;
};

}  // namespace

std::optional<size_t> find_position(const ast::Expression& syntax, size_t column_count,
                                    std::string_view clause) {
  if (syntax.kind != Syntax::kNumber && syntax.kind != Syntax::kString &&
      syntax.kind != Syntax::kNull && syntax.kind != Syntax::kBoolean) {
    return std::nullopt;
  }
  const auto number =
      syntax.kind == Syntax::kNumber ? try_parse_integer(syntax.text) : std::nullopt;
  if (!number) {
    throw Error(sqlstate::kSyntaxError, "non-integer constant in {}", clause);
  }
  if (*number < 1 || std::cmp_greater(*number, column_count)) {
    throw Error(sqlstate::kInvalidColumnReference, "{} position {} is not in select list", clause,
                *number);
  }
  return *number - 1;
}

OpenQuery bind_select_query(const ast::Query& syntax, const Scope* outer, BindContext& context) {
  return SelectBinder(syntax, outer, context).bind();
}

}  // namespace winnow

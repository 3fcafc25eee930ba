// The items of FROM, and the conditions on them.

#include <algorithm>

#include "core/limits.h"
#include "planner/binder/coercion.h"
#include "planner/binder/expression_binder.h"
#include "planner/binder/find_id.h"
#include "planner/binder/names.h"
#include "planner/binder/query_binder.h"
#include "planner/binder/stored_sql.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;
using JoinKind = plan::Join::Kind;

/// Filters by the conjuncts that need no subquery first, so that the others have fewer rows.
void add_conjuncts(const Expressions& conjuncts, Hoisted& hoisted, PlanNode& plan) {
  const auto needs_step = [&](const ExpressionPointer& each) { return hoisted.needs_step(*each); };
  Expressions plain;
  Expressions others;
  std::ranges::partition_copy(conjuncts, std::back_inserter(others), std::back_inserter(plain),
                              needs_step);
  add_filter(plan, std::move(plain));
  for (const ExpressionPointer& conjunct : others) {
    hoisted.attach(plan, {conjunct});
    add_filter(plan, {conjunct});
  }
}

/// Each is bound on its own, since none is then a guard for the next.
Expressions bind_conjuncts(const ast::Expression& condition, std::string_view construct,
                           ExpressionBinder& binder) {
  if (condition.kind != ast::Expression::Kind::kAnd) {
    return {binder.bind_condition(condition, construct)};
  }
  Expressions conjuncts;
  for (const ast::Expression& operand : condition.arguments) {
    std::ranges::move(bind_conjuncts(operand, "AND", binder), std::back_inserter(conjuncts));
  }
  return conjuncts;
}

bool reads_any_of(const VariableSet& read, const PlanNode& node) {
  return std::ranges::any_of(node.outputs(),
                             [&](const Variable& column) { return read.contains(column.id); });
}

/// Gives each side of a join the subqueries in `condition` that do not read the other.
void attach_to_one_side(const Expression& condition, Hoisted& hoisted, PlanNode& left,
                        PlanNode& right) {
  for_each_column(condition, [&](uint32_t variable) {
    const ExpressionPointer column = make_column({variable, kUnknown, {}});
    const VariableSet read = hoisted.inputs_of(*column);
    if (!reads_any_of(read, left)) {
      hoisted.attach(right, {column});
    } else if (!reads_any_of(read, right)) {
      hoisted.attach(left, {column});
    }
  });
}

BoundFrom make_table(PlanNode plan, std::optional<std::string> name, Columns columns,
                     const ast::FromItem& item) {
  name = item.alias ? item.alias->text : name;
  rename_columns(columns.listed, item.column_aliases, name.value_or(""));
  BoundFrom from{std::move(plan), {{}, columns}};
  if (name) {
    from.names.tables.push_back({*std::move(name), std::move(columns)});
  }
  return from;
}

class FromBinder {
 public:
  FromBinder(const Scope* outer, BindContext& context) : outer_(outer), context_(context) {}

  /// `earlier` has the items that a lateral one may read.
  BoundFrom bind(const ast::FromItem& item, const Scope& earlier) {
    if (++item_count_ >= 2 * limits::kMaxJoinedTables) {
      throw_too_many_tables();
    }
    return at_offset(item.offset, [&] {
      return std::visit([&](const auto& source) { return bind(source, item, earlier); },
                        item.source);
    });
  }

  [[noreturn]] static void throw_too_many_tables() {
    throw Error(sqlstate::kStatementTooComplex, "a query can join at most {} tables",
                limits::kMaxJoinedTables);
  }

 private:
  BoundFrom bind(const ast::TableName& table, const ast::FromItem& item, const Scope& /*earlier*/) {
    const std::string& name = table.name.back().text;
    if (const CommonTable* common = table.name.size() == 1 ? find_common_table(name) : nullptr) {
      Query query = use_common_table(*common, context_);
      return make_table(std::move(query.root), name, {std::move(query.columns)}, item);
    }
    if (std::optional<plan::SystemView> view = resolve_system_view(table.name, context_)) {
      for (Variable& column : view->columns) {
        column = context_.make_variable(column.type, column.name);
      }
      const auto hidden = view->columns.end() - static_cast<ptrdiff_t>(view->hidden_columns);
      return make_table(PlanNode(*view), name,
                        {{view->columns.begin(), hidden}, {hidden, view->columns.end()}}, item);
    }

    Relation relation = bind_relation(table.name, context_);
    return make_table(std::move(relation.plan), name, std::move(relation.columns), item);
  }

  const CommonTable* find_common_table(std::string_view name) const {
    for (const Scope* scope = outer_; scope; scope = scope->outer) {
      for (const CommonTable* table : scope->common_tables) {
        if (table->syntax->name.text == name) {
          return table;
        }
      }
    }
    return nullptr;
  }

  BoundFrom bind(const ast::DerivedTable& table, const ast::FromItem& item, const Scope& earlier) {
    Query query =
        bind_query(*table.query, table.is_lateral ? &earlier : outer_, context_).settle(context_);
    return make_table(std::move(query.root), std::nullopt, {std::move(query.columns)}, item);
  }

  BoundFrom bind(const ast::TableFunction& function, const ast::FromItem& item,
                 const Scope& earlier) {
    const std::string& name = function.call.name.back().text;
    if (name == kFindIdName) {
      Query query = bind_find_id(function, earlier, context_);
      return make_table(std::move(query.root), name, {std::move(query.columns)}, item);
    }
    Hoisted hoisted;
    ExpressionBinder binder(context_, earlier, hoisted, {"functions in FROM"});
    std::optional<Variable> ordinality;
    if (function.with_ordinality) {
      ordinality = context_.make_variable(kBigInt, "ordinality");
    }

    PlanNode plan;
    std::vector<Variable> columns;
    if (returns_set(function.call)) {
      plan::Expand expand{binder.bind_table_function(function.call), ordinality};
      for (const plan::Expand::Call& call : expand.calls) {
        hoisted.attach(plan, call.arguments);
        columns.insert(columns.end(), call.columns.begin(), call.columns.end());
      }
      plan.wrap(std::move(expand));
    } else {
      const ExpressionPointer value = settle_type(binder.bind(function.call), context_);
      columns.push_back(context_.make_variable(value->type, name));
      plan::Project project{{{columns.front(), value}}};
      if (ordinality) {
        project.columns.push_back({*ordinality, make_constant(Value::bigint(1))});
      }
      hoisted.attach(plan, {value});
      plan.wrap(std::move(project));
    }

    // A lone column takes the table's alias, unless the function names it. Then both will do.
    std::vector<Variable> hidden;
    if (columns.size() == 1 && item.alias && item.column_aliases.empty()) {
      const bool is_named =
          columns.front().name != name && columns.front().name != item.alias->text;
      (is_named ? hidden.emplace_back(columns.front()) : columns.front()).name = item.alias->text;
    }
    if (ordinality) {
      columns.push_back(*ordinality);
    }
    return make_table(std::move(plan), name, {std::move(columns), std::move(hidden)}, item);
  }

  BoundFrom bind(const ast::Join& syntax, const ast::FromItem& item, const Scope& earlier) {
    using Written = ast::Join::Kind;
    BoundFrom left = bind(syntax.sides[0], earlier);
    Scope beside = earlier;
    beside.names.add(left.names);
    BoundFrom right = bind(syntax.sides[1], beside);

    plan::Join join{syntax.kind == Written::kInner  ? JoinKind::kInner
                    : syntax.kind == Written::kFull ? JoinKind::kFull
                                                    : JoinKind::kLeft};
    join.is_lateral = reads_any_of(free_variables(right.plan), left.plan);
    if (join.is_lateral && (syntax.kind == Written::kRight || syntax.kind == Written::kFull)) {
      throw Error(sqlstate::kInvalidColumnReference,
                  "the combining JOIN type must be INNER or LEFT for a LATERAL reference");
    }

    Merged merged = merge_columns(syntax, left.names, right.names, join);
    Scope scope{outer_, {{}, {std::move(merged.columns)}}};
    scope.names.add(std::move(left.names));
    scope.names.add(std::move(right.names));
    if (syntax.kind == Written::kRight) {
      std::swap(left.plan, right.plan);
    }
    PlanNode plan = join_on(syntax.condition ? &*syntax.condition : nullptr, std::move(join),
                            std::move(left.plan), std::move(right.plan), scope, context_);
    if (!merged.computed.empty()) {
      add_columns(plan, std::move(merged.computed));
    }
    if (item.alias) {
      return make_table(std::move(plan), std::nullopt, {scope.names.unqualified.listed}, item);
    }
    return {std::move(plan), std::move(scope.names)};
  }

  struct Merged {
    std::vector<Variable> columns;
    std::vector<plan::Computed> computed;  ///< Those of them that neither side has as they are.
  };

  /// For USING and NATURAL: moves the columns out of both sides' lists, and equates them.
  Merged merge_columns(const ast::Join& syntax, Names& left, Names& right, plan::Join& join) {
    std::vector<ast::Name> names = syntax.using_columns;
    for (const Variable& column : left.unqualified.listed) {
      if (syntax.is_natural &&
          std::ranges::count(right.unqualified.listed, column.name, &Variable::name) > 0) {
        names.push_back({column.name, true});
      }
    }

    Merged merged;
    for (const ast::Name& name : names) {
      if (std::ranges::count(names, name.text, &ast::Name::text) > 1) {
        throw Error(syntax.is_natural ? sqlstate::kAmbiguousColumn : sqlstate::kDuplicateColumn,
                    "column name {} appears more than once in the join",
                    quote_for_message(name.text));
      }
      const Variable own = take_column(name, left, "left");
      Expressions pair = {make_column(own), make_column(take_column(name, right, "right"))};
      const Type type = unify(pair, "JOIN/USING", context_);
      join.conditions.push_back(make_call("=", pair));

      const bool takes_right = syntax.kind == ast::Join::Kind::kRight ||
                               (syntax.kind == ast::Join::Kind::kInner && own.type != type &&
                                pair[1]->kind == Kind::kColumn);
      const ExpressionPointer value = syntax.kind == ast::Join::Kind::kFull
                                          ? make_expression(Kind::kCoalesce, type, pair)
                                          : pair[takes_right ? 1 : 0];
      if (value->kind == Kind::kColumn) {
        merged.columns.push_back({value->number, type, own.name});
      } else {
        merged.columns.push_back(context_.make_variable(type, own.name));
        merged.computed.push_back({merged.columns.back(), value});
      }
    }
    return merged;
  }

  static Variable take_column(const ast::Name& name, Names& names, std::string_view side) {
    std::vector<Variable>& columns = names.unqualified.listed;
    const std::optional<size_t> position = find_column(name, columns);
    if (!position) {
      throw Error(sqlstate::kUndefinedColumn,
                  "column {} specified in USING clause does not exist in {} table",
                  quote_for_message(name.text), side)
          .at(name.offset);
    }
    Variable column = std::move(columns[*position]);
    columns.erase(columns.begin() + static_cast<ptrdiff_t>(*position));
    return column;
  }

  const Scope* outer_;
  BindContext& context_;
  size_t item_count_ = 0;  ///< Joins are items too.
};

}  // namespace

BoundFrom bind_from(std::span<const ast::FromItem> items, const Scope* outer,
                    BindContext& context) {
  if (items.size() > limits::kMaxJoinedTables) {
    FromBinder::throw_too_many_tables();
  }
  FromBinder binder(outer, context);
  Scope earlier{outer};
  PlanNode plan;
  for (const ast::FromItem& item : items) {
    BoundFrom next = binder.bind(item, earlier);
    at_offset(item.offset, [&] { earlier.names.add(std::move(next.names)); });
    if (&item == items.data()) {
      plan = std::move(next.plan);
    } else {
      const bool is_lateral = !free_variables(next.plan).empty();
      plan.join_with(std::move(next.plan), {.is_lateral = is_lateral});
    }
  }
  return {std::move(plan), std::move(earlier.names)};
}

void rename_columns(std::vector<Variable>& columns, std::span<const ast::Name> aliases,
                    std::string_view table) {
  if (aliases.size() > columns.size()) {
    throw Error(sqlstate::kInvalidColumnReference,
                "table {} has {} columns available but {} columns specified",
                quote_for_message(table), columns.size(), aliases.size());
  }
  for (size_t position = 0; position < aliases.size(); ++position) {
    columns[position].name = aliases[position].text;
  }
}

PlanNode join_on(const ast::Expression* condition, plan::Join join, PlanNode left, PlanNode right,
                 const Scope& scope, BindContext& context) {
  Hoisted hoisted;
  ExpressionBinder binder(context, scope, hoisted, {"JOIN conditions"});
  Expressions with_subqueries;
  for (const ExpressionPointer& conjunct :
       condition ? bind_conjuncts(*condition, "JOIN/ON", binder) : Expressions()) {
    if (hoisted.needs_step(*conjunct) && join.kind != JoinKind::kInner) {
      attach_to_one_side(*conjunct, hoisted, left, right);
    }
    (hoisted.needs_step(*conjunct) ? with_subqueries : join.conditions).push_back(conjunct);
  }

  if (join.kind != JoinKind::kInner && !with_subqueries.empty()) {
    if (join.kind == JoinKind::kFull) {
      throw not_supported("a subquery that reads both sides of a FULL JOIN, in its condition");
    }
    join.is_lateral = true;
    add_filter(right, std::exchange(join.conditions, {}));
    add_conjuncts(std::exchange(with_subqueries, {}), hoisted, right);
  }
  left.join_with(std::move(right), std::move(join));
  add_conjuncts(with_subqueries, hoisted, left);
  return left;
}

void add_condition(const ast::Expression& condition, std::string_view clause, const Scope& scope,
                   PlanNode& plan, BindContext& context) {
  Hoisted hoisted;
  ExpressionBinder binder(context, scope, hoisted, {clause});
  add_conjuncts(bind_conjuncts(condition, clause, binder), hoisted, plan);
}

}  // namespace winnow

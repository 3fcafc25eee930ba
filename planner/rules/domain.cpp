#include "planner/rules/domain.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace winnow {
namespace {

using Kind = Expression::Kind;
using JoinKind = plan::Join::Kind;
/// The variables under which some node yields the domain's columns.
using Carried = std::vector<Variable>;

/// Values that are equal but can be told apart, as 7.5 and 7.50 can, also get their text as a key.
Expressions keys_of(std::span<const Variable> outer) {
  Expressions keys = columns_of(outer);
  for (const Variable& variable : outer) {
    if (!is_canonical(variable.type)) {
      keys.push_back(make_cast(make_column(variable), kText));
    }
  }
  return keys;
}

void equate(const Expressions& left, const Carried& right, plan::Join& join) {
  Expressions conditions;
  for (size_t key = 0; key < left.size(); ++key) {
    conditions.push_back(make_call("is not distinct from", {left[key], make_column(right[key])}));
  }
  join.conditions.insert(join.conditions.begin(), conditions.begin(), conditions.end());
}

/// The lowest node that has the same values of `needed` as `node`.
PlanNode& find_source(PlanNode& node, const VariableSet& needed) {
  const auto* join = node.as<plan::Join>();
  const bool keeps_rows = node.as<plan::Project>() || (join && (join->kind == JoinKind::kLeft ||
                                                                join->kind == JoinKind::kSingle ||
                                                                join->kind == JoinKind::kMark));
  return keeps_rows && std::ranges::includes(ids_of(node.inputs.front().outputs()), needed)
             ? find_source(node.inputs.front(), needed)
             : node;
}

/// Whether a copy is sure to give the same rows, and has no subquery of its own to copy.
bool is_worth_copying(PlanNode& root) {
  bool is_plain = !has_volatile_expression(root);
  root.for_each_node([&](const PlanNode& node) {
    const auto* join = node.as<plan::Join>();
    is_plain = is_plain && !node.as<plan::Aggregate>() && !node.as<plan::Window>() &&
               !node.as<plan::Limit>() && !node.as<plan::SystemView>() &&
               !node.as<plan::Recursion>() &&
               !(join && (join->kind == JoinKind::kMark || join->kind == JoinKind::kSingle));
  });
  return is_plain;
}

/// Another node with the same rows as `source`, and its columns in the same order. A copy holds
/// nothing in memory; failing that, both read one subplan.
Query read_again(PlanNode& source, Plan& plan) {
  const std::vector<Variable> columns = source.outputs();
  if (is_worth_copying(source)) {
    return copy_query({source, columns}, plan);
  }
  const uint32_t subplan = plan.add_subplan({std::move(source), columns}, /*is_fenced=*/true);
  plan::SharedScan in_place{subplan, {}};
  for (const Variable& column : columns) {
    in_place.columns.push_back({column, column});
  }
  source = PlanNode(std::move(in_place));

  PlanNode other = plan.scan_subplan(subplan);
  std::vector<Variable> other_columns = other.outputs();
  return {std::move(other), std::move(other_columns)};
}

uint32_t make_domain(PlanNode& left, const Expressions& keys, const ExpressionPointer& guard,
                     Plan& plan) {
  VariableSet needed;
  for (const ExpressionPointer& key : keys) {
    add_variables_read(*key, needed);
  }
  if (guard) {
    add_variables_read(*guard, needed);
  }
  PlanNode& source = find_source(left, needed);
  const std::vector<Variable> originals = source.outputs();
  Query domain = read_again(source, plan);
  Substitution renamed;
  for (size_t position = 0; position < originals.size(); ++position) {
    renamed[originals[position].id] = make_column(domain.columns[position]);
  }

  if (guard) {
    add_filter(domain.root, {substitute(guard, renamed)});
  }
  plan::Aggregate distinct;
  domain.columns.clear();
  for (const ExpressionPointer& key : keys) {
    domain.columns.push_back(plan.make_variable(key->type, key->name.empty() ? "text" : key->name));
    distinct.keys.push_back({domain.columns.back(), substitute(key, renamed)});
  }
  domain.root.wrap(std::move(distinct));
  return plan.add_subplan(std::move(domain));
}

class DomainPusher {
 public:
  DomainPusher(const std::vector<Variable>& outer, uint32_t domain, Plan& plan)
      : outer_(outer), dependencies_(ids_of(outer)), domain_(domain), plan_(plan) {}

  /// Has the node yield, for each row of the domain, that row beside what it would yield for it.
  Carried push(PlanNode& node) {
    if (varies(node)) {
      return std::visit([&](auto& operation) { return push(node, operation); }, node.operation);
    }
    PlanNode domain = plan_.scan_subplan(domain_);
    Carried carried = domain.outputs();
    if (node.is_one_empty_row()) {
      node = std::move(domain);
    } else {
      node.join_with(std::move(domain), {});
    }
    return carried;
  }

 private:
  /// Whether it may give other rows for each row of the domain.
  bool varies(PlanNode& node) const {
    return depends_on(node, dependencies_) ||
           (!node.inputs.empty() && has_volatile_expression(node));
  }

  Substitution renaming_to(const Carried& carried) const {
    Substitution renaming;
    for (size_t key = 0; key < outer_.size(); ++key) {
      renaming[outer_[key].id] = make_column(carried[key]);
    }
    return renaming;
  }

  Carried make_carried() {
    Carried carried = plan_.subplans[domain_].columns;
    for (Variable& column : carried) {
      column = plan_.make_variable(column.type, column.name);
    }
    return carried;
  }

  /// All that a filter, a sort and a set-returning function need, and the start of the others.
  Carried push_below(PlanNode& node) {
    WINNOW_CHECK(node.inputs.size() == 1);
    Carried carried = push(node.inputs.front());
    substitute_in(node, renaming_to(carried));
    return carried;
  }

  template <typename Other>
  Carried push(PlanNode& node, Other& /*operation*/) {
    return push_below(node);
  }

  Carried push(PlanNode& node, plan::Project& project) {
    Carried carried = push_below(node);
    std::ranges::move(pass_through(carried), std::back_inserter(project.columns));
    return carried;
  }

  Carried push(PlanNode& node, plan::Window& window) {
    Carried carried = push_below(node);
    const Expressions keys = columns_of(carried);
    window.partition_by.insert(window.partition_by.begin(), keys.begin(), keys.end());
    return carried;
  }

  Carried push(PlanNode& node, plan::Aggregate& aggregate) {
    Carried carried = push_below(node);
    if (aggregate.keys.empty()) {
      // It owes a row even where it has no input, so it is given one there, and told to skip it.
      PlanNode& input = node.inputs.front();
      const ExpressionPointer is_real = add_marker(input, plan_);
      PlanNode all = plan_.scan_subplan(domain_);
      const Carried matched = std::exchange(carried, all.outputs());
      plan::Join join{JoinKind::kLeft};
      equate(columns_of(carried), matched, join);
      all.join_with(std::move(input), std::move(join));
      input = std::move(all);
      for (plan::AggregateCall& call : aggregate.calls) {
        call.filter = call.filter ? only_if(is_real, call.filter) : is_real;
      }
    }
    std::ranges::move(pass_through(carried), std::back_inserter(aggregate.keys));
    return carried;
  }

  Carried push(PlanNode& node, plan::Limit& operation) {
    Carried carried = push_below(node);
    const plan::Limit limit = std::move(operation);
    node = std::move(node.inputs.front());
    std::vector<plan::SortKey> order;
    if (auto* sort = node.as<plan::Sort>()) {
      order = std::move(sort->keys);
      node = std::move(node.inputs.front());
    }

    // LEAST skips a NULL, and keeps the sum from overflowing.
    const auto capped = [](const ExpressionPointer& number) {
      return make_call("least", {number, make_constant(Value::bigint(INT64_MAX / 2))});
    };
    const ExpressionPointer skipped = capped(
        make_expression(Kind::kCoalesce, kBigInt, {limit.offset, make_constant(Value::bigint(0))}));
    const ExpressionPointer place =
        add_row_number(node, columns_of(carried), std::move(order), plan_);
    add_filter(node, {make_call(">", {place, skipped}),
                      make_call("<=", {place, make_call("+", {skipped, capped(limit.count)})})});
    return carried;
  }

  Carried push(PlanNode& node, plan::Append& append) {
    for (size_t input = 0; input < node.inputs.size(); ++input) {
      const Carried carried = push(node.inputs[input]);
      const Substitution renaming = renaming_to(carried);
      for (ExpressionPointer& source : append.sources[input]) {
        source = substitute(source, renaming);
      }
      std::ranges::move(columns_of(carried), std::back_inserter(append.sources[input]));
    }
    Carried carried = make_carried();
    append.columns.insert(append.columns.end(), carried.begin(), carried.end());
    return carried;
  }

  // The domain's columns go round with the others, so the work table has them too.
  Carried push(PlanNode& node, plan::Recursion& recursion) {
    dependencies_.insert(recursion.id);
    return push(node, static_cast<plan::Append&>(recursion));
  }

  Carried push(PlanNode& /*node*/, plan::WorkTable& table) {
    Carried carried = make_carried();
    table.columns.insert(table.columns.end(), carried.begin(), carried.end());
    return carried;
  }

  Carried push(PlanNode& node, plan::Join& join) {
    PlanNode& left = node.inputs[0];
    PlanNode& right = node.inputs[1];
    join.is_lateral = join.is_lateral && (join.guard || depends_on(right, ids_of(left.outputs())));
    if (join.kind == JoinKind::kInner && !join.is_lateral && !varies(left)) {
      Carried carried = push(right);
      substitute_in(node, renaming_to(carried));
      return carried;
    }

    Carried carried = push(left);
    if (join.is_lateral) {
      // From now on the right side finds these values in the left, and its turn comes later.
      right.for_each_node(
          [renaming = renaming_to(carried)](PlanNode& each) { substitute_in(each, renaming); });
    }
    substitute_in(node, renaming_to(carried));
    if (join.is_lateral ? !depends_on(right, dependencies_)
                        : join.kind != JoinKind::kFull && !varies(right)) {
      return carried;
    }
    const Carried on_right = push(right);
    equate(columns_of(carried), on_right, join);
    return join.kind == JoinKind::kFull ? merge_sides(node, carried, on_right) : carried;
  }

  Carried merge_sides(PlanNode& full_join, const Carried& left, const Carried& right) {
    Carried merged = make_carried();
    std::vector<plan::Computed> columns;
    columns.reserve(merged.size());
    for (size_t key = 0; key < merged.size(); ++key) {
      columns.push_back(
          {merged[key], make_expression(Kind::kCoalesce, merged[key].type,
                                        {make_column(left[key]), make_column(right[key])})});
    }
    add_columns(full_join, std::move(columns));
    return merged;
  }

  const std::vector<Variable>& outer_;
  VariableSet dependencies_;
  uint32_t domain_;
  Plan& plan_;
};

}  // namespace

bool depends_on(PlanNode& node, const VariableSet& outer) {
  return std::ranges::any_of(free_variables(node),
                             [&](uint32_t variable) { return outer.contains(variable); });
}

void join_through_domain(PlanNode& join, std::vector<Variable> outer, Plan& plan) {
  if (has_volatile_expression(join.inputs[1])) {
    const ExpressionPointer number = add_row_number(join.inputs[0], {}, {}, plan);
    outer.push_back({number->number, number->type, number->name});
  }
  plan::Join& operation = *join.as<plan::Join>();
  const Expressions keys = keys_of(outer);
  const uint32_t domain =
      make_domain(join.inputs[0], keys, std::exchange(operation.guard, nullptr), plan);
  equate(keys, DomainPusher(outer, domain, plan).push(join.inputs[1]), operation);
}

}  // namespace winnow

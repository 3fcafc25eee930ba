#include <algorithm>
#include <utility>

#include "core/jsonb/jsonb.h"
#include "core/limits.h"
#include "planner/column_keys.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using Names = std::vector<std::string>;

bool is_known(const Expression& expression) {
  return expression.kind == Expression::Kind::kConstant && !expression.value.is_null();
}

/// Adds the names that a step of -> or #> takes. False if they are not the whole of it.
bool add_names(const Expression& step, Names& path) {
  if (!is_known(step)) {
    return false;
  }
  for (const Value& name : step.type.is_array ? step.value.elements() : std::vector{step.value}) {
    if (name.is_null() || !name.type().is_string()) {
      return false;
    }
    path.emplace_back(name.as<std::string_view>());
  }
  return true;
}

/// As far as it is objects of one member, that is all that @> compares it with.
Names path_through(Jsonb contained) {
  Names path;
  for (; contained.is_object() && contained.size() == 1; contained = contained[0]) {
    path.emplace_back(contained.key(0));
  }
  return path;
}

/// The member of its first argument that is all that a call needs, if `wanted` is all that is
/// needed of its result. An empty path stands for the whole.
Names member_needed_by(const Expression& call, const Names& wanted) {
  if (call.kind != Expression::Kind::kCall || call.arguments.size() < 2 ||
      call.arguments.front()->type != kJsonb) {
    return {};
  }
  const Expression& second = *call.arguments[1];
  Names path;
  if (takes_jsonb_steps(call)) {
    if (std::all_of(call.arguments.begin() + 1, call.arguments.end(),
                    [&](const ExpressionPointer& step) { return add_names(*step, path); })) {
      path.insert(path.end(), wanted.begin(), wanted.end());
    }
  } else if (call.calls("?")) {
    add_names(second, path);
  } else if (call.calls("@>") && is_known(second)) {
    path = path_through(Jsonb(second.value.as<Composite>()));
  }
  return path;
}

/// A member's column has whole documents where they are not stored in parts. So it is not led
/// through a node that keeps its rows, which would keep those once for each member.
bool streams_first_input(const PlanNode& node) {
  const auto* sort = node.as<plan::Sort>();
  return (sort && sort->top) || node.as<plan::Filter>() || node.as<plan::Join>() ||
         node.as<plan::Expand>() || node.as<plan::Limit>();
}

class MemberReader {
 public:
  explicit MemberReader(Plan& plan) : plan_(plan) {}

  void rewrite(PlanNode& node) {
    if (node.as<plan::Window>() || (node.as<plan::Sort>() && !streams_first_input(node))) {
      return;
    }
    PlanNode& source = node.inputs.empty() ? node : node.inputs.front();
    node.for_each_expression([&](ExpressionPointer& each) { each = rewrite(each, {}, source); });
  }

 private:
  ExpressionPointer rewrite(const ExpressionPointer& expression, const Names& wanted,
                            PlanNode& source) {
    if (expression->kind == Expression::Kind::kColumn) {
      const std::optional<Variable> member =
          wanted.empty() ? std::nullopt : provide(source, expression->number, wanted);
      return member ? make_column({member->id, kJsonb, expression->name}) : expression;
    }
    if (!expression->reads_columns) {
      return expression;
    }
    Names needed = member_needed_by(*expression, wanted);
    return rewrite_arguments(expression, [&](const ExpressionPointer& argument) {
      return rewrite(argument, std::exchange(needed, {}), source);
    });
  }

  /// Has the node yield a member of one of its columns, if that comes unchanged from a scan.
  std::optional<Variable> provide(PlanNode& node, uint32_t column, const Names& path) {
    if (auto* scan = node.as<plan::Scan>()) {
      return provide(*scan, column, path);
    }
    auto* project = node.as<plan::Project>();
    if (!project) {
      return streams_first_input(node) ? provide(node.inputs.front(), column, path) : std::nullopt;
    }
    const auto find = [&](uint32_t id) {
      return std::ranges::find(project->columns, id, [](auto& each) { return each.variable.id; });
    };
    const auto whole = find(column);
    if (whole == project->columns.end() || whole->expression->kind != Expression::Kind::kColumn) {
      return std::nullopt;
    }
    std::optional<Variable> member = provide(node.inputs.front(), whole->expression->number, path);
    if (member && find(member->id) == project->columns.end()) {
      project->columns.push_back({*member, make_column(*member)});
    }
    return member;
  }

  std::optional<Variable> provide(plan::Scan& scan, uint32_t column, const Names& path) {
    const auto whole =
        std::ranges::find(scan.columns, column, [](auto& each) { return each.variable.id; });
    if (whole == scan.columns.end() || plan_.variable_count >= limits::kMaxPlanColumns) {
      return std::nullopt;
    }
    const auto known = std::ranges::find_if(scan.columns, [&](const plan::Scan::Column& each) {
      return each.schema.id == whole->schema.id && each.member_path == path;
    });
    if (known != scan.columns.end()) {
      return known->variable;
    }
    scan.columns.push_back({.variable = plan_.make_variable(kJsonb, whole->variable.name),
                            .schema = whole->schema,
                            .member_path = path});
    return scan.columns.back().variable;
  }

  Plan& plan_;
};

}  // namespace

void read_members(Plan& plan, const FunctionContext& /*context*/) {
  MemberReader reader(plan);
  plan.for_each_query([&](Query& query) {
    query.root.for_each_node([&](PlanNode& node) { reader.rewrite(node); });
  });
}

}  // namespace winnow::rules

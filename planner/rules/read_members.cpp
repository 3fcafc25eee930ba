#include <algorithm>

#include "core/jsonb/jsonb.h"
#include "core/keys/json_path.h"
#include "core/limits.h"
#include "planner/column_keys.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

using Names = std::vector<std::string>;

bool is_known(const Expression& expression) {
  return expression.kind == Expression::Kind::kConstant && !expression.value.is_null();
}

/// Adds the names that a step of -> or #> takes, up to one that could be an index. False if they
/// are not the whole of it.
bool add_names(const Expression& step, Names& path) {
  if (!is_known(step)) {
    return false;
  }
  for (const Value& name : step.type.is_array ? step.value.elements() : std::vector{step.value}) {
    if (name.is_null() || !name.type().is_string() ||
        JsonPath::skips(name.as<std::string_view>())) {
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

/// Whether it yields whatever columns its inputs are given.
bool passes_columns_on(const PlanNode& node) {
  return node.as<plan::Filter>() || node.as<plan::Join>() || node.as<plan::Expand>() ||
         node.as<plan::Window>() || node.as<plan::Sort>() || node.as<plan::Limit>();
}

class MemberReader {
 public:
  explicit MemberReader(Plan& plan) : plan_(plan) {}

  void rewrite(PlanNode& node) {
    node.for_each_expression([&](ExpressionPointer& each) { each = rewrite(each, {}, node); });
  }

 private:
  ExpressionPointer rewrite(const ExpressionPointer& expression, const Names& wanted,
                            PlanNode& reader) {
    if (expression->kind == Expression::Kind::kColumn) {
      const std::optional<Variable> member =
          wanted.empty() ? std::nullopt : provide_to(reader, expression->number, wanted);
      return member ? make_column({member->id, kJsonb, expression->name}) : expression;
    }
    if (!expression->reads_columns) {
      return expression;
    }
    const Names of_first = member_needed_by(*expression, wanted);
    return rewrite_arguments(expression, [&](const ExpressionPointer& argument) {
      const bool is_first = &argument == expression->arguments.data();
      return rewrite(argument, is_first ? of_first : Names(), reader);
    });
  }

  /// Lets the node read a member of a column, if that comes unchanged from a scan.
  std::optional<Variable> provide_to(PlanNode& node, uint32_t column, const Names& path) {
    if (auto* scan = node.as<plan::Scan>()) {
      return provide_in(*scan, column, path);
    }
    for (PlanNode& input : node.inputs) {
      if (std::optional<Variable> member = provide_from(input, column, path)) {
        return member;
      }
    }
    return std::nullopt;
  }

  /// The same, and has the node yield it.
  std::optional<Variable> provide_from(PlanNode& node, uint32_t column, const Names& path) {
    auto* project = node.as<plan::Project>();
    if (!project) {
      return node.as<plan::Scan>() || passes_columns_on(node) ? provide_to(node, column, path)
                                                              : std::nullopt;
    }
    const auto find = [&](uint32_t id) {
      return std::ranges::find(project->columns, id, [](auto& each) { return each.variable.id; });
    };
    const auto whole = find(column);
    if (whole == project->columns.end() || whole->expression->kind != Expression::Kind::kColumn) {
      return std::nullopt;
    }
    std::optional<Variable> member = provide_to(node, whole->expression->number, path);
    if (member && find(member->id) == project->columns.end()) {
      project->columns.push_back({*member, make_column(*member)});
    }
    return member;
  }

  std::optional<Variable> provide_in(plan::Scan& scan, uint32_t column, const Names& path) {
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

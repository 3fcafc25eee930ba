#include <algorithm>

#include "planner/rewriting.h"
#include "planner/rules/rules.h"

namespace winnow::rules {
namespace {

/// Ids are unique in a query, so what the nodes above read need never shrink on the way down.
class ColumnPruner {
 public:
  /// `shared` gathers, for each subplan, the columns that its readers need.
  ColumnPruner(const Query& query, std::map<uint32_t, VariableSet>& shared)
      : needed_(ids_of(query.columns)), shared_(shared) {}

  void prune(PlanNode& node) {
    std::visit([this](auto& operation) { drop_unneeded(operation); }, node.operation);
    if (adds_nothing_needed(node)) {
      node = std::move(node.inputs.front());
      return prune(node);
    }

    node.for_each_expression([this](const auto& each) { add_variables_read(*each, needed_); });
    if (auto* scan = node.as<plan::Scan>()) {
      drop_from(scan->columns);
    }
    const bool copies_rows =
        node.as<plan::Join>() || node.as<plan::Sort>() || node.as<plan::Window>();
    for (PlanNode& input : node.inputs) {
      copies_rows ? prune_and_narrow(input) : prune(input);
    }
  }

 private:
  /// Whether it is a node that only adds columns to its first input's rows, and none is read.
  bool adds_nothing_needed(const PlanNode& node) const {
    const auto* window = node.as<plan::Window>();
    const auto* join = node.as<plan::Join>();
    if (join && join->kind == plan::Join::Kind::kSingle) {
      return std::ranges::none_of(node.inputs[1].outputs(), [this](const Variable& each) {
        return needed_.contains(each.id);
      });
    }
    return (window && window->calls.empty()) ||
           (join && join->kind == plan::Join::Kind::kMark && !needed_.contains(join->mark.id));
  }

  /// Also leaves behind the columns that only the node itself needs.
  void prune_and_narrow(PlanNode& node) {
    std::vector<Variable> wanted = node.outputs();
    std::erase_if(wanted, [this](const Variable& each) { return !needed_.contains(each.id); });
    prune(node);
    if (node.outputs().size() > wanted.size()) {
      node.wrap(plan::Project{pass_through(wanted)});
    }
  }

  template <typename Column>
  void drop_from(std::vector<Column>& columns) const {
    std::erase_if(columns,
                  [this](const Column& each) { return !needed_.contains(each.variable.id); });
  }

  void drop_unneeded(plan::Scan& scan) const {
    for (plan::Scan::Column& column : scan.columns) {
      column.is_output = needed_.contains(column.variable.id);
    }
  }

  void drop_unneeded(plan::SharedScan& scan) const {
    drop_from(scan.columns);
    VariableSet& sources = shared_[scan.subplan];
    for (const plan::SharedScan::Column& column : scan.columns) {
      sources.insert(column.source.id);
    }
  }

  void drop_unneeded(plan::Append& append) const {
    for (auto position = std::ssize(append.columns); position-- > 0;) {
      if (!needed_.contains(append.columns[position].id)) {
        append.columns.erase(append.columns.begin() + position);
        for (Expressions& source : append.sources) {
          source.erase(source.begin() + position);
        }
      }
    }
  }

  /// A volatile call is made even if nobody reads its result, since it may act.
  void drop_unneeded(plan::Project& project) const {
    std::erase_if(project.columns, [this](const plan::Computed& each) {
      return !needed_.contains(each.variable.id) && !each.expression->is_volatile;
    });
  }

  void drop_unneeded(plan::Aggregate& aggregate) const { drop_from(aggregate.calls); }
  void drop_unneeded(plan::Window& window) const { drop_from(window.calls); }
  template <typename Other>
  void drop_unneeded(Other& /*keeps_all*/) const {}

  VariableSet needed_;
  std::map<uint32_t, VariableSet>& shared_;
};

}  // namespace

void prune_columns(Plan& plan, const FunctionContext& /*context*/) {
  std::map<uint32_t, VariableSet> shared;
  const std::vector<uint32_t> in_use = plan.subplans_in_use();
  ColumnPruner(plan.main, shared).prune(plan.main.root);
  for (const uint32_t number : in_use) {
    Subplan& subplan = plan.subplans[number];
    if (const auto read = shared.find(number); read != shared.end()) {
      std::erase_if(subplan.columns,
                    [&](const Variable& column) { return !read->second.contains(column.id); });
    }
    ColumnPruner(subplan, shared).prune(subplan.root);
  }
}

}  // namespace winnow::rules

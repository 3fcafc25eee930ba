#include "server/catalog/system_catalog.h"

#include "server/catalog/system_views.h"

namespace winnow {
namespace {

plan::SystemView plan_view(const View& view, SystemState state) {
  std::vector<Variable> columns;
  columns.reserve(view.columns.size());
  for (const auto& [name, type] : view.columns) {
    columns.push_back({0, type, name});
  }
  return {std::string(view.name), columns, [columns, &view, state = std::move(state)] {
            RowWriter rows(columns);
            view.list(state, rows);
            return rows.finish();
          }};
}

}  // namespace

void attach_system_catalog(std::function<SystemState()> find_state, FunctionContext& /*functions*/,
                           BindContext& context) {
  context.find_system_view = [find_state = std::move(find_state)](
                                 std::string_view name) -> std::optional<plan::SystemView> {
    const View* view = find_system_view(name);
    if (!view) {
      return std::nullopt;
    }
    SystemState state = find_state();
    require_system_view(state.user, name);
    return plan_view(*view, std::move(state));
  };
}

std::vector<ResultColumn> describe_result(const Plan& plan) {
  std::vector<ResultColumn> columns;
  columns.reserve(plan.main.columns.size());
  for (const Variable& output : plan.main.columns) {
    columns.push_back({output.name, output.type});
  }
  return columns;
}

}  // namespace winnow

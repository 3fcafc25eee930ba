#include "executor/execution.h"

#include "core/overloaded.h"
#include "executor/operators/operators.h"
#include "executor/operators/table_scan.h"

namespace winnow {
namespace {

Pipeline begin_with(std::unique_ptr<Source> source) {
  return {std::move(source), {}};
}

Pipeline build(const PlanNode& node, const ExecutionContext& context,
               std::vector<const TableScan*>& scans) {
  Input input;
  if (!node.inputs.empty()) {
    input = {build(node.inputs.front(), context, scans), node.inputs.front().outputs()};
  }
  return std::visit(
      Overloaded{
          [&](const plan::Scan& scan) {
            auto source = std::make_unique<TableScan>(scan, context);
            scans.push_back(source.get());
            return begin_with(std::move(source));
          },
          [&](const plan::Values& values) { return begin_with(make_values(values, context)); },
          [&](const plan::SystemView& view) { return begin_with(make_view(view)); },
          [&](const plan::Filter& filter) { return add_filter(filter, std::move(input), context); },
          [&](const plan::Project& project) {
            return add_project(project, std::move(input), context);
          },
          [&](const plan::Aggregate& aggregate) {
            return begin_with(make_aggregate(aggregate, std::move(input), context));
          },
          [&](const plan::Sort& sort) {
            return begin_with(make_sort(sort, std::move(input), context));
          },
          [&](const plan::Limit& limit) {
            return begin_with(make_limit(limit, std::move(input), context));
          },
      },
      node.operation);
}

}  // namespace

Execution::Execution(const PlanNode& plan, const ExecutionContext& context)
    : stream_(build(plan, context, scans_), context, OrderedStream::Appetite::kAll) {}

std::vector<ScanStatistics> Execution::scan_statistics() const {
  std::vector<ScanStatistics> statistics;
  statistics.reserve(scans_.size());
  for (const TableScan* scan : scans_) {
    statistics.push_back(scan->statistics());
  }
  return statistics;
}

}  // namespace winnow

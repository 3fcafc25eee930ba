#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/types/time_zone.h"
#include "planner/plan.h"
#include "storage/pruning/funnel_counters.h"

namespace winnow {

/// The lines of EXPLAIN. For ANALYZE, `funnels` has what each scan did, from the left of the plan
/// to its right; otherwise it is empty.
std::vector<std::string> explain_plan(const PlanNode& plan, std::span<const FunnelCounters> funnels,
                                      const TimeZone& zone);

}  // namespace winnow

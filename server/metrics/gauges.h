#pragma once

#include "server/metrics/series.h"

namespace winnow {
class Engine;
}  // namespace winnow

namespace winnow::metric {

/// Adds to an empty registry what is read off the engine and the machine as they are now. It is
/// done anew for each scrape, so that the gauges of a dropped table go.
void read_gauges(Engine& engine, Registry& registry);

}  // namespace winnow::metric

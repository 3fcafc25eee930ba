#pragma once

#include "server/metrics.h"
#include "server/session/engine.h"
#include "server/session_registry.h"

namespace winnow {

/// What the conversations of both protocols share. All of it is thread-safe and outlives them.
struct Services {
  Engine& engine;
  SessionRegistry& sessions;
  Metrics& metrics;
};

}  // namespace winnow

#pragma once

#include "server/access/admission.h"
#include "server/metrics.h"
#include "server/session/engine.h"
#include "server/session/session.h"

namespace winnow {

/// What the conversations of both protocols share. All of it is thread-safe and outlives them.
struct Services {
  Engine& engine;
  Metrics& metrics;
  Seats& seats;
  PasswordChecker& passwords;
};

}  // namespace winnow

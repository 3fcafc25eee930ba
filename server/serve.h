#pragma once

#include "config/loader.h"

namespace winnow {

/// Runs the server until SIGTERM or SIGINT, and returns once it has drained. Throws Error where it
/// cannot start. It blocks those signals, so call it before the process has other threads.
void serve(const SettingSources& sources);

}  // namespace winnow

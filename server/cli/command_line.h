#pragma once

namespace winnow {

/// Runs the command that the arguments name, and returns the exit status: 1 if the command
/// failed, and 2 if the arguments make no sense.
int run_command_line(int argument_count, const char* const* arguments) noexcept;

}  // namespace winnow

#pragma once

#include <string_view>

#include "core/error.h"

/// The log is spdlog's default logger. No message may hold a statement's text or a table's values.
namespace winnow {

/// Sends the log to standard error, each message as one printable line. Call it before any other
/// thread starts.
void start_log();
/// Takes a value of the setting log_level.
void set_log_level(std::string_view level);

/// Records an error that a client is being sent. A fault of the server or its disk is logged in
/// full. Any other may quote the client's values, so only its code is logged, at the debug level.
void log_failure(const Error& error);

}  // namespace winnow

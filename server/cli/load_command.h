#pragma once

#include <string>
#include <vector>

#include "server/cli/http_client.h"

namespace winnow {

struct LoadOptions {
  std::string table_name;
  std::vector<std::string> paths;  ///< "-" is standard input.
  std::string format;              ///< Empty to have it detected.
  bool replace = false;
};

/// Streams files to a server: each in its own commit or, to replace the table's rows, all in one.
/// Throws at the first that fails, and sends none after it.
void run_load(const ServerAddress& server, const LoadOptions& options);

}  // namespace winnow

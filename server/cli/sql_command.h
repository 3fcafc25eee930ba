#pragma once

#include <string>

#include "server/cli/http_client.h"

namespace winnow {

struct SqlOptions {
  std::string sql;
  std::string format = "table";  ///< Or a format of /query.
};

/// Runs one statement and prints its answer. Throws if it fails, perhaps after printing some rows.
void run_sql(const ServerAddress& server, const SqlOptions& options);

}  // namespace winnow

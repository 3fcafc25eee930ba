#pragma once

#include <string>

#include "server/cli/http_client.h"

namespace winnow {

struct BackupListing;

void run_backup(const ServerAddress& server, const std::string& folder);
void run_restore(const std::string& backup, const std::string& data_dir);

/// As a timestamptz in UTC.
std::string time_of(const BackupListing& backup);

}  // namespace winnow

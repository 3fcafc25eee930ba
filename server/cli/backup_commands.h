#pragma once

#include <string>

#include "config/settings.h"
#include "server/cli/http_client.h"

namespace winnow {

struct BackupListing;

void run_backup(const ServerAddress& server, const std::string& folder);
void run_restore(const std::string& backup, const std::string& data_dir);
void run_migrate(const std::string& data_dir, const Settings& settings);

/// As a timestamptz in UTC.
std::string time_of(const BackupListing& backup);

}  // namespace winnow

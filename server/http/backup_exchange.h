#pragma once

#include <memory>
#include <string_view>

#include "server/http/exchange.h"
#include "server/services.h"

namespace winnow::http {

/// Names a last file of the answer, which holds the error that broke it off.
inline constexpr std::string_view kBackupErrorFile = "error";

/// POST /backup. The body is a BackupListing of what the client has. The answer is file frames:
/// the files that it lacks, and then the new listing.
std::unique_ptr<Exchange> start_backup(const Request& request, const Services& services);

}  // namespace winnow::http

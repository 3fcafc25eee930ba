#pragma once

#include <memory>
#include <string>

#include "storage/files/file_store.h"

namespace winnow {

/// Files under the folder `root`, of which at most `max_open_files` are kept open for reading.
std::unique_ptr<FileStore> open_local_file_store(const std::string& root, size_t max_open_files);

}  // namespace winnow

#pragma once

#include <memory>
#include <string>

#include "storage/files/file_store.h"
#include "storage/s3/client.h"

namespace winnow::s3 {

/// The object appears, whole and durable, when the writer finishes. One that is larger than
/// s3.part_bytes goes in parts, side by side.
std::unique_ptr<FileWriter> start_upload(Client& client, std::string key);

}  // namespace winnow::s3

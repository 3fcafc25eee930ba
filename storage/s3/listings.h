#pragma once

#include <string>
#include <vector>

#include "storage/s3/client.h"

/// What a bucket holds under a prefix, from as many pages as that takes.
namespace winnow::s3 {

std::vector<std::string> list_keys(Client& client, const std::string& prefix);

/// One that has begun, and has been neither completed nor aborted. Its parts are stored.
struct OpenUpload {
  std::string key;
  std::string id;
};

std::vector<OpenUpload> list_open_uploads(Client& client, const std::string& prefix);

}  // namespace winnow::s3

#pragma once

#include <memory>
#include <string>

#include "config/settings.h"
#include "storage/files/file_store.h"

namespace winnow {

/// Files as objects under a bucket's prefix. What is read in ranges is cached in `cache_folder`.
/// An upload in parts that was never ended is listed, and removed, as its file would be.
std::unique_ptr<FileStore> open_s3_file_store(const S3Settings& settings,
                                              const std::string& cache_folder);
/// For a command that reads each file once.
std::unique_ptr<FileStore> open_uncached_s3_file_store(S3Settings settings);

/// For a message: s3://bucket/prefix.
std::string name_of_bucket(const S3Settings& settings);

}  // namespace winnow

#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/settings.h"
#include "storage/files/file_store.h"
#include "storage/s3/signature.h"

namespace winnow::s3 {

/// It may be sent more than once.
struct Request {
  const char* method = "GET";
  std::string key;  ///< Empty for the bucket itself.
  Fields query = {};
  Fields headers = {};
  std::string_view body = {};
};

struct Response {
  int status = 0;  ///< 0 if none came.
  std::string body;
  std::string etag;
  uint64_t content_length = 0;
  // Both empty unless it failed. The code may be empty then too.
  std::string error_code;
  std::string error_message;

  bool failed() const { return !error_message.empty(); }
};

/// Sends signed requests to one bucket, over connections that it keeps. Thread-safe.
class Client {
 public:
  explicit Client(S3Settings settings);
  ~Client();

  const S3Settings& settings() const { return settings_; }

  /// Sends them side by side, and again after a pause where the failure may pass. Throws 57P03 once
  /// one is out of attempts. The caller judges any other failure.
  std::vector<Response> send(std::span<const Request> requests);
  /// Throws 58P01 for an object that is missing, and otherwise 58030.
  void require_success(const Request& request, const Response& response) const;
  /// Both of those.
  std::vector<Response> demand(std::span<const Request> requests);
  Response demand(const Request& request) { return std::move(demand({&request, 1}).front()); }

  /// For a message: s3://bucket/key.
  std::string name_of(std::string_view key) const;
  RemoteCounters counters() const;

 private:
  class Connections;
  class Transfer;
  class Batch;

  const S3Settings settings_;
  std::string scheme_;
  std::string host_;
  std::string bucket_path_;  ///< Empty if the host names the bucket.

  std::mutex mutex_;
  std::vector<std::unique_ptr<Connections>> idle_;  ///< Guarded by mutex_.

  std::atomic<uint64_t> requests_ = 0;
  std::atomic<uint64_t> retries_ = 0;
  std::atomic<uint64_t> received_bytes_ = 0;
  std::atomic<uint64_t> sent_bytes_ = 0;
};

}  // namespace winnow::s3

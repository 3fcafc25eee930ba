#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/user.h"
#include "core/sketch/runtime_filter_settings.h"
#include "core/time/retention.h"

namespace winnow {

struct PartitionBloomSettings {
  bool enabled = true;
  double false_rate_pct = 10;
  size_t max_bytes_per_column = 131'072;
  size_t max_inner_bytes_per_column = 1'048'576;
  size_t max_hash_funcs = 7;
  /// The filters of all partitions together. A partition past it is answered by its index.
  size_t max_memory_bytes = size_t{1} << 30;
};

struct MergeSettings {
  bool enabled = true;  ///< Of those in the background. OPTIMIZE, VACUUM and purges go on.
  std::chrono::milliseconds purge_deleted_after = std::chrono::hours(24);
  size_t max_backlog = 1000;
};

struct StorageSettings {
  size_t block_rows = 1024;
  size_t max_partition_rows = 1'000'000;
  size_t max_open_files = 4096;
  size_t dictionary_cache_bytes = size_t{256} << 20;
  size_t block_cache_bytes = size_t{512} << 20;
};

struct S3Settings {
  std::string bucket;  ///< Empty for files in the data folder.
  std::string prefix;
  std::string endpoint;  ///< Empty for Amazon's, in that region.
  std::string region = "us-east-1";
  std::string addressing = "auto";  ///< Or "path" or "host".
  // Without a key, requests are not signed. The last two go into no message.
  std::string access_key_id;
  std::string secret_access_key;
  std::string session_token;
  std::string ca_file;
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
  size_t max_attempts = 8;
  size_t max_parallel_requests = 64;
  size_t part_bytes = size_t{8} << 20;
  size_t cache_bytes = size_t{4} << 30;
};

struct CatalogSettings {
  std::string url;  ///< Empty for SQLite, in the data folder. It goes into no message.
  std::string schema = "winnow";
  std::chrono::milliseconds lease = std::chrono::seconds(15);
};

/// An entry of the setting `users`.
struct Account {
  User user;
  // Verifiers, either of which may be empty. They go into no message.
  std::string password;
  std::string token;
};

struct TlsSettings {
  std::string cert_file;  ///< Empty for no TLS.
  std::string key_file;
  /// Who may still do without it: "loopback", "all" or "none".
  std::string plain_clients = "loopback";
};

/// Each that is 0 is no limit, but for the queue's.
struct LimitSettings {
  size_t max_connections = 1000;  ///< On each port.
  size_t max_connections_per_user = 0;
  size_t max_running_queries = 16;
  size_t max_queued_queries = 256;
  std::chrono::milliseconds queue_queries_after{100};
  std::chrono::milliseconds login_timeout = std::chrono::seconds(10);
  std::chrono::milliseconds receive_timeout = std::chrono::minutes(5);
  std::chrono::milliseconds send_timeout = std::chrono::minutes(5);
  size_t max_query_spill = size_t{64} << 30;
  size_t max_message_bytes = size_t{64} << 20;
  size_t max_body_bytes = 0;
};

/// One line of system.settings.
struct SettingInForce {
  std::string name;
  std::string value;
  std::string source;  ///< "default", "file", "environment" or "flag".
  std::string description;
};

/// The server's settings. A default-constructed one is valid, and holds every default.
struct Settings {
  std::string data_dir = "./winnow-data";
  std::string listen = "127.0.0.1";
  uint16_t pg_port = 5477;
  uint16_t http_port = 8477;
  std::string log_level = "info";
  /// How many threads share the work of statements; 0 for one a core, or more in a cluster.
  size_t threads = 0;
  size_t max_server_memory = size_t{8} << 30;
  std::string spill_dir;  ///< Empty for the data folder.
  std::chrono::milliseconds drain_timeout{30'000};

  // What each connection starts with, and may change with SET.
  std::chrono::milliseconds statement_timeout{0};  ///< 0 for none.
  size_t max_query_memory = size_t{4} << 30;
  std::chrono::milliseconds idle_in_transaction_session_timeout = std::chrono::hours(1);

  std::vector<Account> users;
  TlsSettings tls;
  LimitSettings limits;

  size_t query_history_size = 1000;
  std::chrono::milliseconds slow_query_threshold = std::chrono::seconds(10);  ///< 0 for no log.
  std::chrono::milliseconds audit_retention{0};                               ///< 0 for ever.

  std::optional<Retention> ingest_default_retention;
  std::chrono::milliseconds ingest_idempotency_window = std::chrono::hours(24);

  MergeSettings merge;
  PartitionBloomSettings partition_bloom;
  RuntimeFilterSettings runtime_filter;
  StorageSettings storage;
  S3Settings s3;
  CatalogSettings catalog;

  /// Whether it shares its tables with other servers. The loader has seen that there is a bucket.
  bool is_in_cluster() const { return !catalog.url.empty(); }

  /// Every setting, as the loader found it.
  std::vector<SettingInForce> in_force;
};

}  // namespace winnow

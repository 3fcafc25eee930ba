#include "config/setting_table.h"

#include <algorithm>
#include <cctype>
#include <optional>

#include <fmt/format.h>

#include "config/accounts.h"
#include "config/units.h"
#include "core/error.h"
#include "core/numeric/number.h"
#include "core/text.h"

namespace winnow {
namespace {

constexpr size_t kKilobyte = size_t{1} << 10;
constexpr size_t kMegabyte = size_t{1} << 20;
constexpr size_t kGigabyte = size_t{1} << 30;
constexpr size_t kPetabyte = size_t{1} << 50;
constexpr size_t kFilterBlockBytes = 64;
constexpr int64_t kMostFilterBits = int64_t{1} << 30;

constexpr auto kPlain = [](const auto& value) { return fmt::to_string(value); };
constexpr auto kAnyValue = [](const auto& /*value*/) { return true; };

/// `parse` returns an optional, and `allows` judges what is in it.
template <typename T, typename Parser, typename Predicate, typename Formatter>
SettingField field(T& member, std::string expected, Parser parse, const Predicate& allows,
                   Formatter format) {
  const auto assign = [&member, parse, allows](std::string_view text) {
    const auto value = parse(text);
    if (!value || !allows(*value)) {
      return false;
    }
    member = static_cast<T>(*value);
    return true;
  };
  return {std::move(expected), assign, [&member, format] { return format(member); }};
}

template <typename T>
auto between(T minimum, T maximum) {
  return [=](T value) { return value >= minimum && value <= maximum; };
}

SettingField boolean(bool& member) {
  return field(member, "true or false", try_parse_boolean, kAnyValue, kPlain);
}

template <typename T>
SettingField integer(T& member, int64_t minimum, int64_t maximum) {
  return field(member, fmt::format("a whole number from {} to {}", minimum, maximum),
               try_parse_integer, between(minimum, maximum), kPlain);
}

SettingField percentage(double& member) {
  const auto is_proper = [](double value) { return value > 0 && value < 100; };
  return field(member, "a number above 0 and below 100", try_parse_double, is_proper, kPlain);
}

SettingField bytes(size_t& member, size_t minimum, size_t maximum,
                   std::string (*format)(size_t) = format_bytes) {
  return field(member,
               fmt::format("a size from {} to {}", format_bytes(minimum), format_bytes(maximum)),
               parse_bytes, between(minimum, maximum), format);
}

SettingField duration(std::chrono::milliseconds& member) {
  return field(member, "a duration such as 500ms, 30s or 5min", parse_duration, kAnyValue,
               format_duration);
}

SettingField retention(std::optional<Retention>& member) {
  const auto assign = [&member](std::string_view text) {
    try {
      member = text == "none" ? std::nullopt : std::optional(Retention::parse(text));
      return true;
    } catch (const Error&) {
      return false;
    }
  };
  return {"none, or an interval such as 30 days", assign,
          [&member] { return member ? member->text() : "none"; }};
}

std::optional<std::string_view> parse_text(std::string_view text) {
  const bool is_text = !text.empty() && find_invalid_text(text) == std::string_view::npos;
  return is_text ? std::optional(text) : std::nullopt;
}

SettingField text(std::string& member) {
  return field(member, "UTF-8 text that is not empty", parse_text, kAnyValue, kPlain);
}

/// Empty for "none".
template <typename Predicate>
SettingField optional_text(std::string& member, std::string_view expected, Predicate allows) {
  const auto parse = [allows](std::string_view text) -> std::optional<std::string_view> {
    return text == "none" ? "" : allows(text) ? parse_text(text) : std::nullopt;
  };
  return field(member, fmt::format("{}, or none", expected), parse, kAnyValue,
               [](const std::string& value) { return value.empty() ? "none" : value; });
}

SettingField optional_path(std::string& member) {
  return optional_text(member, "a path", kAnyValue);
}

template <typename Predicate>
SettingField secret(std::string& member, std::string_view expected, Predicate allows) {
  SettingField hidden = optional_text(member, expected, allows);
  hidden.format = [&member] { return member.empty() ? "none" : "(hidden)"; };
  hidden.is_secret = true;
  return hidden;
}

/// Such a word can stand in a header of a request.
bool is_visible_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

/// And such a one in a host's name, or as a step of a path.
bool is_plain_name(std::string_view text) {
  return text.find_first_not_of('.') != std::string_view::npos &&
         std::ranges::all_of(text, [](char c) {
           return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' ||
                  c == '.';
         });
}

bool is_plain_path(std::string_view text) {
  const size_t slash = text.find('/');
  const std::string_view rest = slash == std::string_view::npos ? "" : text.substr(slash + 1);
  return is_plain_name(text.substr(0, slash)) && (rest.empty() || is_plain_path(rest));
}

bool is_endpoint(std::string_view text) {
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (text.starts_with(scheme)) {
      const std::string_view host =
          text.substr(scheme.size(), text.find_last_not_of('/') + 1 - scheme.size());
      return !host.empty() && is_visible_ascii(host) &&
             host.find_first_of("/?#@") == std::string_view::npos;
    }
  }
  return false;
}

/// What it refuses may have a key in it.
SettingField endpoint(std::string& member) {
  SettingField url = optional_text(member, "a URL such as https://HOST:PORT", is_endpoint);
  url.is_secret = true;
  return url;
}

SettingField plain_name(std::string& member) {
  return field(member, "a name of letters, digits, dots, dashes and underscores", parse_text,
               is_plain_name, kPlain);
}

SettingField duration_from(std::chrono::milliseconds& member, std::chrono::milliseconds least) {
  constexpr std::chrono::milliseconds kMost = std::chrono::hours(1);
  return field(
      member,
      fmt::format("a duration from {} to {}", format_duration(least), format_duration(kMost)),
      parse_duration, between(least, kMost), format_duration);
}

SettingField accounts(std::vector<Account>& member) {
  const auto assign = [&member](std::string_view text) {
    member = parse_accounts(text);
    return true;
  };
  return {"a list", assign, [&member] { return summarize_accounts(member); }, /*takes_yaml=*/true};
}

SettingField choice(std::string& member, const std::vector<std::string_view>& choices) {
  const auto is_listed = [choices](std::string_view value) {
    return std::ranges::find(choices, value) != choices.end();
  };
  return field(member, fmt::format("one of {}", fmt::join(choices, ", ")), parse_text, is_listed,
               kPlain);
}

}  // namespace

std::vector<Setting> setting_table(Settings& settings) {
  using enum TakesEffect;
  PartitionBloomSettings& bloom = settings.partition_bloom;
  RuntimeFilterSettings& runtime = settings.runtime_filter;
  StorageSettings& storage = settings.storage;
  LimitSettings& limits = settings.limits;
  S3Settings& s3 = settings.s3;
  return {
      {"data_dir", text(settings.data_dir), kOnRestart,
       "The folder that holds the catalog and the partitions."},
      {"listen", text(settings.listen), kOnRestart,
       "The address of both ports. Without users, a loopback one."},
      {"pg_port", integer(settings.pg_port, 0, 65'535), kOnRestart,
       "The port of the PostgreSQL protocol; 0 for any free one."},
      {"http_port", integer(settings.http_port, 0, 65'535), kOnRestart,
       "The port of HTTP; 0 for any free one."},
      {"log_level", choice(settings.log_level, {"debug", "info", "warning", "error", "off"}),
       kOnReload, "The least severe messages that are logged."},
      {"threads", integer(settings.threads, 0, 1024), kOnRestart,
       "How many threads share the work of statements; 0 for one a core, or eight in a cluster."},
      {"max_server_memory", bytes(settings.max_server_memory, kMegabyte, kPetabyte), kOnRestart,
       "The memory of all statements and loads together."},
      {"spill_dir", optional_path(settings.spill_dir), kOnReload,
       "Where statements keep the rows that do not fit in memory; none for the data folder."},
      {"max_query_spill", bytes(limits.max_query_spill, 0, kPetabyte), kOnReload,
       "The disk that one statement may take for them; 0 for no limit."},
      {"drain_timeout", duration(settings.drain_timeout), kOnReload,
       "How long running statements and uploads may go on after SIGTERM."},
      {"statement_timeout", duration(settings.statement_timeout), kOnReload,
       "How long a statement may run; 0 for no limit."},
      {"max_query_memory", bytes(settings.max_query_memory, kMegabyte, kPetabyte), kOnReload,
       "The memory of one statement."},
      {"idle_in_transaction_session_timeout",
       duration(settings.idle_in_transaction_session_timeout), kOnReload,
       "How long a client may be silent with a transaction or a cursor open; 0 for no limit."},

      {"users", accounts(settings.users), kOnReload, "Who may connect, and with which role."},
      {"tls.cert_file", optional_path(settings.tls.cert_file), kOnReload,
       "The certificate of both ports, and its chain, in PEM."},
      {"tls.key_file", optional_path(settings.tls.key_file), kOnReload, "Its private key, in PEM."},
      {"tls.plain_clients", choice(settings.tls.plain_clients, {"loopback", "all", "none"}),
       kOnReload, "Who may do without TLS, once there is a certificate."},

      {"max_connections", integer(limits.max_connections, 1, 1'000'000), kOnReload,
       "How many clients each port serves at a time."},
      {"max_connections_per_user", integer(limits.max_connections_per_user, 0, 1'000'000),
       kOnReload, "How many of those one user may have; 0 for no limit."},
      {"max_running_queries", integer(limits.max_running_queries, 1, 1'000'000), kOnReload,
       "How many long statements run at a time."},
      {"max_queued_queries", integer(limits.max_queued_queries, 0, 1'000'000), kOnReload,
       "How many more may wait for their turn."},
      {"queue_queries_after", duration(limits.queue_queries_after), kOnReload,
       "How long a statement runs before it counts as long."},
      {"login_timeout", duration(limits.login_timeout), kOnReload,
       "How long a client may take over each step of logging in, or a request's head; 0 for no "
       "limit."},
      {"receive_timeout", duration(limits.receive_timeout), kOnReload,
       "How long it may take to send each 64 kB of a message or a body; 0 for no limit."},
      {"send_timeout", duration(limits.send_timeout), kOnReload,
       "How long it may leave an answer unread; 0 for no limit."},
      {"max_message_bytes", bytes(limits.max_message_bytes, kKilobyte, kGigabyte), kOnReload,
       "The largest message of the PostgreSQL protocol, and body of /query."},
      {"max_body_bytes", bytes(limits.max_body_bytes, 0, kPetabyte), kOnReload,
       "The largest body of any HTTP request, as it is sent; 0 for no limit."},

      {"query_history_size", integer(settings.query_history_size, 0, 1'000'000), kOnReload,
       "How many statements system.query_history keeps."},
      {"slow_query_threshold", duration(settings.slow_query_threshold), kOnReload,
       "A statement that takes this long is logged, without its literals; 0 for none."},
      {"audit_retention", duration(settings.audit_retention), kOnRestart,
       "How long system.audit keeps a deletion after its erasure; 0 for ever."},

      {"partition_bloom.enabled", boolean(bloom.enabled), kOnReload,
       "Whether new partitions get Bloom filters (format v4) or none (format v3)."},
      {"partition_bloom.false_rate_pct", percentage(bloom.false_rate_pct), kOnReload,
       "The percentage of absent keys that a new filter is sized to pass."},
      {"partition_bloom.max_bytes_per_column",
       bytes(bloom.max_bytes_per_column, kFilterBlockBytes, kGigabyte, fmt::to_string<size_t>),
       kOnReload, "The largest filter of one column's values in one partition."},
      {"partition_bloom.max_inner_bytes_per_column",
       bytes(bloom.max_inner_bytes_per_column, kFilterBlockBytes, kGigabyte,
             fmt::to_string<size_t>),
       kOnReload, "The same for its tokens and JSON paths."},
      {"partition_bloom.max_hash_funcs", integer(bloom.max_hash_funcs, 1, 64), kOnReload,
       "The most bits that a key sets in a filter."},
      {"partition_bloom.max_memory_bytes", bytes(bloom.max_memory_bytes, 0, kPetabyte), kOnRestart,
       "The memory of all filters. A partition past it is answered by its index."},

      {"runtime_filter.expected_num_items", integer(runtime.expected_num_items, 1, INT32_MAX),
       kOnReload, "The items that bloom_filter_agg expects, unless it is told."},
      {"runtime_filter.max_num_items", integer(runtime.max_num_items, 1, INT32_MAX), kOnReload,
       "The most items that a filter is sized for."},
      {"runtime_filter.num_bits", integer(runtime.num_bits, 1, kMostFilterBits), kOnReload,
       "The bits of a filter of bloom_filter_agg, unless it is told a size."},
      {"runtime_filter.max_num_bits", integer(runtime.max_num_bits, 1, kMostFilterBits), kOnReload,
       "The most bits of a filter, whether of bloom_filter_agg or of a join."},
      {"runtime_filter.format_version", integer(runtime.format_version, 1, 2), kOnReload,
       "What bloom_filter_agg writes. Spark 4.0 reads only version 1."},

      {"merge.enabled", boolean(settings.merge.enabled), kOnReload,
       "Whether small partitions are merged in the background."},
      {"merge.purge_deleted_after", duration(settings.merge.purge_deleted_after), kOnReload,
       "How long deleted rows and dropped columns stay on disk if nobody runs VACUUM."},
      {"merge.max_backlog", integer(settings.merge.max_backlog, 1, INT32_MAX), kOnReload,
       "How many partitions of a table may await merging before its writers are refused."},

      {"ingest.default_retention", retention(settings.ingest_default_retention), kOnReload,
       "The retention of the tables that loads create, if they have a time column."},
      {"ingest.idempotency_window", duration(settings.ingest_idempotency_window), kOnReload,
       "How long a request is remembered, so that it lands once if it is sent again."},

      {"storage.block_rows", integer(storage.block_rows, 1, 65'536), kOnReload,
       "The rows in a block, which is the least that a scan reads."},
      {"storage.max_partition_rows", integer(storage.max_partition_rows, 1, 16'000'000), kOnReload,
       "The most rows in a new partition."},
      {"storage.max_open_files", integer(storage.max_open_files, 1, 1'000'000), kOnRestart,
       "How many partition files are kept open, up to half of the process's limit on open files."},
      {"storage.dictionary_cache_bytes", bytes(storage.dictionary_cache_bytes, 0, kPetabyte),
       kOnRestart, "The memory that keeps columns' dictionaries between statements."},
      {"storage.block_cache_bytes", bytes(storage.block_cache_bytes, 0, kPetabyte), kOnRestart,
       "The memory that keeps the blocks and index pages of scans and joins between statements."},

      {"s3.bucket", optional_text(s3.bucket, "a bucket's name", is_plain_name), kOnRestart,
       "The bucket that holds a cluster's partitions."},
      {"s3.prefix", optional_text(s3.prefix, "a path such as logs/winnow", is_plain_path),
       kOnRestart, "The folder in that bucket."},
      {"s3.endpoint", endpoint(s3.endpoint), kOnRestart, "The object store; none for Amazon's."},
      {"s3.region", plain_name(s3.region), kOnRestart, "The bucket's region."},
      {"s3.addressing", choice(s3.addressing, {"auto", "path", "host"}), kOnRestart,
       "Whether a URL has the bucket in its path or in its host."},
      {"s3.access_key_id", optional_text(s3.access_key_id, "a word of ASCII", is_visible_ascii),
       kOnRestart, "The key that signs requests."},
      {"s3.secret_access_key", secret(s3.secret_access_key, "text", kAnyValue), kOnRestart,
       "Its secret."},
      {"s3.session_token", secret(s3.session_token, "a word of ASCII", is_visible_ascii),
       kOnRestart, "Its token, if it is a temporary one."},
      {"s3.ca_file", optional_path(s3.ca_file), kOnRestart,
       "The certificates to trust for https; none for the system's."},
      {"s3.timeout", duration_from(s3.timeout, std::chrono::seconds(1)), kOnRestart,
       "How long a request may take to connect, or may stall."},
      {"s3.max_attempts", integer(s3.max_attempts, 1, 100), kOnRestart,
       "How often a request is tried."},
      {"s3.max_parallel_requests", integer(s3.max_parallel_requests, 1, 1024), kOnRestart,
       "How many requests of one thread run side by side."},
      {"s3.part_bytes", bytes(s3.part_bytes, 5 * kMegabyte, kGigabyte), kOnRestart,
       "A larger file is uploaded in parts of this size."},
      {"s3.cache_bytes", bytes(s3.cache_bytes, 0, kPetabyte), kOnRestart,
       "The disk, in the data folder, that keeps what has been read from the bucket."},

      {"catalog.url", secret(settings.catalog.url, "a connection string", kAnyValue), kOnRestart,
       "The PostgreSQL database that holds a cluster's catalog."},
      {"catalog.schema", plain_name(settings.catalog.schema), kOnRestart,
       "The schema in that database."},
      {"catalog.lease", duration_from(settings.catalog.lease, std::chrono::seconds(1)), kOnRestart,
       "How long a server may be silent before the others go on without it."},
  };
}

}  // namespace winnow

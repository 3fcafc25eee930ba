#include "log_generator.h"

#include <chrono>
#include <cmath>
#include <string_view>

#include <fmt/compile.h>

namespace winnow::bench {
namespace {

using std::chrono::milliseconds;

constexpr std::chrono::sys_days kFirstDay = std::chrono::year{2026} / std::chrono::January / 1;
constexpr std::uint64_t kRowIntervalMs = 60;
constexpr std::uint64_t kMaxLatenessMs = 2'000;

constexpr std::uint64_t kRowsPerTraceRun = 40;
constexpr std::uint64_t kRowsPerAddressRun = 2'000;
constexpr std::uint64_t kHostsPerService = 10;
constexpr std::size_t kPathCount = 20'000;

constexpr std::uint64_t kMinBytes = 200;
constexpr std::uint64_t kMaxBytes = 100'200;
constexpr double kMeanDurationMs = 40;

/// Powers for `SeededRandom::skewed_below`. The first service gets 16% of the rows, and the first
/// 200 paths get 32%.
constexpr int kServiceSkew = 2;
constexpr int kPathSkew = 4;
constexpr int kBytesSkew = 3;

constexpr auto kServices = std::to_array<std::string_view>({
    "gateway", "web",     "auth",    "search",  "catalog",  "cart",    "checkout", "orders",
    "payment", "users",   "session", "pricing", "stock",    "media",   "reviews",  "shipping",
    "billing", "mail",    "notify",  "ads",     "feed",     "geo",     "fraud",    "tax",
    "coupons", "returns", "support", "chat",    "wishlist", "loyalty", "ledger",   "reports",
    "export",  "import",  "indexer", "ranking", "webhooks", "audit",   "config",   "admin",
});

constexpr auto kResources = std::to_array<std::string_view>({
    "items",
    "carts",
    "orders",
    "users",
    "offers",
    "images",
    "stores",
    "brands",
    "lists",
    "pages",
});

template <typename Value>
struct Share {
  Value value;
  std::uint64_t per_thousand;
};

constexpr auto kMethods = std::to_array<Share<std::string_view>>({
    {.value = "GET", .per_thousand = 750},
    {.value = "POST", .per_thousand = 200},
    {.value = "PUT", .per_thousand = 50},
});

constexpr auto kStatuses = std::to_array<Share<int>>({
    {.value = 200, .per_thousand = 900},
    {.value = 304, .per_thousand = 50},
    {.value = 404, .per_thousand = 40},
    {.value = 500, .per_thousand = 9},
    {.value = 503, .per_thousand = 1},
});

enum class Message : std::uint8_t { kRequestServed, kCacheMiss, kOrderPlaced, kTimeout };

constexpr auto kMessages = std::to_array<Share<Message>>({
    {.value = Message::kRequestServed, .per_thousand = 600},
    {.value = Message::kCacheMiss, .per_thousand = 250},
    {.value = Message::kOrderPlaced, .per_thousand = 145},
    {.value = Message::kTimeout, .per_thousand = 5},
});

/// The shares must add up to a thousand.
template <typename Value, std::size_t Count>
Value draw(const std::array<Share<Value>, Count>& shares, SeededRandom& random) {
  std::uint64_t ticket = random.below(1'000);
  for (const auto& share : shares) {
    if (ticket < share.per_thousand) {
      return share.value;
    }
    ticket -= share.per_thousand;
  }
  return shares.back().value;
}

std::vector<std::string> make_paths() {
  std::vector<std::string> paths;
  paths.reserve(kPathCount);
  for (std::size_t rank = 0; rank < kPathCount; ++rank) {
    paths.push_back(fmt::format("/api/{}/{}", kResources[rank % kResources.size()],
                                (rank / kResources.size()) + 1));
  }
  return paths;
}

}  // namespace

LogGenerator::LogGenerator(std::uint64_t seed, std::uint64_t user_count)
    : random_(seed), user_count_(user_count), paths_(make_paths()) {}

// No call below has two draws among its arguments: compilers evaluate those in different orders.
void LogGenerator::append_row(fmt::memory_buffer& output) {
  renew_pools();

  output.push_back('{');
  append_time(output);
  append_identifiers(output);
  append_labels(output);
  append_measures(output);
  append_message(output);
  output.append(std::string_view("}\n"));

  ++row_number_;
}

void LogGenerator::renew_pools() {
  if (row_number_ % kRowsPerTraceRun == 0) {
    for (TraceId& trace : traces_) {
      trace.high = random_.bits();
      trace.low = random_.bits();
    }
  }
  if (row_number_ % kRowsPerAddressRun == 0) {
    for (std::uint32_t& address : addresses_) {
      address = static_cast<std::uint32_t>(random_.bits());
    }
  }
}

void LogGenerator::append_time(fmt::memory_buffer& output) {
  const milliseconds arrival(row_number_ * kRowIntervalMs);
  const milliseconds lateness(random_.between(0, kMaxLatenessMs));
  const auto time = kFirstDay + arrival - lateness;

  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  fmt::format_to(fmt::appender(output),
                 FMT_COMPILE(R"("ts":"{}-{:02}-{:02} {:02}:{:02}:{:02}.{:03}")"),
                 static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                 static_cast<unsigned>(date.day()), clock.hours().count(), clock.minutes().count(),
                 clock.seconds().count(), clock.subseconds().count());
}

void LogGenerator::append_identifiers(fmt::memory_buffer& output) {
  const fmt::appender end(output);

  const TraceId& trace = traces_[random_.below(traces_.size())];
  fmt::format_to(end, FMT_COMPILE(R"(,"trace_id":"{:016x}{:016x}")"), trace.high, trace.low);

  // A version 4 UUID: six bits are fixed, and the other 122 make a repeat too rare to matter.
  const std::uint64_t high = random_.bits();
  const std::uint64_t low = random_.bits();
  fmt::format_to(end, FMT_COMPILE(R"(,"request_id":"{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}")"),
                 high >> 32U, (high >> 16U) & 0xffffU, high & 0xfffU, 0x8000U | (low >> 50U),
                 low & 0xffff'ffff'ffffU);

  const std::uint32_t address = addresses_[random_.below(addresses_.size())];
  fmt::format_to(end, FMT_COMPILE(R"(,"client_ip":"{}.{}.{}.{}")"), address >> 24U,
                 (address >> 16U) & 0xffU, (address >> 8U) & 0xffU, address & 0xffU);

  fmt::format_to(end, FMT_COMPILE(R"(,"user_id":{})"), random_.between(1, user_count_));
}

void LogGenerator::append_labels(fmt::memory_buffer& output) {
  const std::string_view service = kServices[random_.skewed_below(kServices.size(), kServiceSkew)];
  const std::uint64_t host = random_.below(kHostsPerService);
  const std::string_view method = draw(kMethods, random_);
  const std::string_view path = paths_[random_.skewed_below(paths_.size(), kPathSkew)];
  fmt::format_to(fmt::appender(output),
                 FMT_COMPILE(R"(,"service":"{}","host":"{}-{}","method":"{}","path":"{}")"),
                 service, service, host, method, path);
}

void LogGenerator::append_measures(fmt::memory_buffer& output) {
  const int status = draw(kStatuses, random_);
  const auto bytes = kMinBytes + random_.skewed_below(kMaxBytes - kMinBytes + 1, kBytesSkew);
  const auto hundredths = std::llround(random_.exponential(kMeanDurationMs) * 100);
  fmt::format_to(fmt::appender(output),
                 FMT_COMPILE(R"(,"status":{},"bytes":{},"duration_ms":{}.{:02})"), status, bytes,
                 hundredths / 100, hundredths % 100);
}

void LogGenerator::append_message(fmt::memory_buffer& output) {
  const fmt::appender end(output);

  output.append(std::string_view(R"(,"message":")"));
  switch (draw(kMessages, random_)) {
    case Message::kRequestServed: {
      const std::uint64_t worker = random_.between(1, 64);
      fmt::format_to(end, FMT_COMPILE("request served by worker {} in {} ms"), worker,
                     random_.between(1, 500));
      break;
    }
    case Message::kCacheMiss:
      fmt::format_to(end, FMT_COMPILE("cache miss for key {}, refilled"),
                     random_.between(100'000, 999'999));
      break;
    case Message::kOrderPlaced: {
      const std::uint64_t order = random_.between(10'000'000, 99'999'999);
      fmt::format_to(end, FMT_COMPILE("order {} placed with {} items"), order,
                     random_.between(2, 20));
      break;
    }
    case Message::kTimeout: {
      const std::uint64_t waited_ms = random_.between(1'000, 30'000);
      fmt::format_to(end, FMT_COMPILE("upstream timeout after {} ms on attempt {}"), waited_ms,
                     random_.between(1, 3));
      break;
    }
  }
  output.push_back('"');
}

}  // namespace winnow::bench

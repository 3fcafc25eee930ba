#include "bench/generator/requests.h"

#include <cmath>
#include <string_view>

#include "bench/generator/shares.h"

namespace winnow::bench {
namespace {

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

}  // namespace

Requests::Requests() {
  paths_.reserve(kPathCount);
  for (std::size_t rank = 0; rank < kPathCount; ++rank) {
    paths_.push_back(fmt::format("/api/{}/{}", kResources[rank % kResources.size()],
                                 (rank / kResources.size()) + 1));
  }
}

void Requests::draw(SeededRandom& random, LogRow& row) const {
  row.service = kServices[random.skewed_below(kServices.size(), kServiceSkew)];
  row.host = random.below(kHostsPerService);
  row.method = draw_share(kMethods, random);
  row.path = paths_[random.skewed_below(paths_.size(), kPathSkew)];

  row.status = draw_share(kStatuses, random);
  row.bytes = kMinBytes + random.skewed_below(kMaxBytes - kMinBytes + 1, kBytesSkew);
  row.duration_hundredths = std::llround(random.exponential(kMeanDurationMs) * 100);
}

}  // namespace winnow::bench

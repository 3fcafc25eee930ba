#include "bench/generator/access_logs.h"

#include <iterator>

#include <fmt/compile.h>

#include "bench/generator/shares.h"

namespace winnow::bench {
namespace {

constexpr std::uint64_t kMaxLatenessMs = 2'000;
constexpr std::uint64_t kRowsPerTraceRun = 40;
constexpr std::uint64_t kRowsPerAddressRun = 2'000;

enum class Message : std::uint8_t { kRequestServed, kCacheMiss, kOrderPlaced, kTimeout };

constexpr auto kMessages = std::to_array<Share<Message>>({
    {.value = Message::kRequestServed, .per_thousand = 600},
    {.value = Message::kCacheMiss, .per_thousand = 250},
    {.value = Message::kOrderPlaced, .per_thousand = 145},
    {.value = Message::kTimeout, .per_thousand = 5},
});

}  // namespace

const LogRow& AccessLogs::next() {
  renew_pools();

  row_.time = arrival_of(row_number_++);
  row_.time -= std::chrono::milliseconds(random_.between(0, kMaxLatenessMs));
  row_.trace = draw_any(traces_, random_);
  row_.request = {.high = random_.bits(), .low = random_.bits()};
  row_.address = draw_any(addresses_, random_);
  row_.user = random_.between(1, user_count_);
  requests_.draw(random_, row_);
  draw_message();
  return row_;
}

void AccessLogs::renew_pools() {
  if (row_number_ % kRowsPerTraceRun == 0) {
    for (Id128& trace : traces_) {
      trace = {.high = random_.bits(), .low = random_.bits()};
    }
  }
  if (row_number_ % kRowsPerAddressRun == 0) {
    for (std::uint32_t& address : addresses_) {
      address = static_cast<std::uint32_t>(random_.bits());
    }
  }
}

// No call has two draws among its arguments: compilers evaluate those in different orders.
void AccessLogs::draw_message() {
  row_.message.clear();
  const auto end = std::back_inserter(row_.message);

  switch (draw_share(kMessages, random_)) {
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
}

}  // namespace winnow::bench

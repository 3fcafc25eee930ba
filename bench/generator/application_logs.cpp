#include "bench/generator/application_logs.h"

#include <algorithm>
#include <iterator>
#include <string_view>

#include <fmt/compile.h>

#include "bench/generator/shares.h"

namespace winnow::bench {
namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

constexpr std::uint64_t kEndlessTracePercent = 5;
constexpr std::uint64_t kHotUserPercent = 20;
constexpr std::uint64_t kHotUserCount = 1'000;
constexpr int kUserSkew = 2;
/// A prime, so that it takes the ranks of the users to all their ids, and scatters the hot ones.
constexpr std::uint64_t kUserStride = 2'654'435'761;
/// The other traces come from their user's usual address.
constexpr std::uint64_t kRoamingPercent = 30;

/// A trace in place p of the open ones has this many rows, and p / 4 more, on average.
constexpr std::uint64_t kShortestMeanTraceRows = 2;
/// Beside every row with a status of 500 or more.
constexpr std::uint64_t kExceptionPercent = 3;

constexpr std::uint64_t kTenantCount = 5'000;
constexpr std::uint64_t kRowsPerRelease = 500'000;
constexpr std::uint64_t kDatabasePercent = 40;
constexpr std::uint64_t kBrowserPercent = 30;
constexpr std::uint64_t kExperimentPercent = 10;
constexpr std::uint64_t kExperimentCount = 200;

constexpr auto kGreatestLateness = std::to_array<Share<milliseconds>>({
    {.value = 2s, .per_thousand = 975},
    {.value = 6h, .per_thousand = 20},
    {.value = 72h, .per_thousand = 5},
});

constexpr auto kRegions = std::to_array<std::string_view>(
    {"eu-west", "us-east", "us-west", "eu-north", "ap-south", "ap-east", "sa-east", "af-south"});

constexpr auto kOperations = std::to_array<std::string_view>({"select", "insert", "update"});

constexpr auto kSystems = std::to_array<std::string_view>(
    {"Windows NT 10.0; Win64; x64", "Linux; Android 14", "X11; Linux x86_64", "Macintosh"});

}  // namespace

ApplicationLogs::ApplicationLogs(std::uint64_t seed, std::uint64_t user_count)
    : random_(seed), user_count_(user_count), messages_(random_) {
  std::ranges::generate(endless_traces_, [this] { return begin_trace(); });
  std::ranges::generate(open_traces_, [this] { return begin_trace(); });
}

const LogRow& ApplicationLogs::next() {
  const Trace trace = draw_trace();
  row_.time = arrival_of(row_number_++) - draw_lateness();
  row_.trace = trace.id;
  row_.request = {.high = random_.bits(), .low = random_.bits()};
  row_.address = trace.address;
  row_.user = trace.user;
  requests_.draw(random_, row_);
  draw_message();
  draw_attributes(trace);
  return row_;
}

ApplicationLogs::Trace ApplicationLogs::begin_trace() {
  const std::uint64_t rank = random_.percent_chance(kHotUserPercent)
                                 ? random_.zipf_below(kHotUserCount)
                                 : random_.skewed_below(user_count_, kUserSkew);
  const std::uint64_t user = (rank * kUserStride % user_count_) + 1;
  const std::uint64_t address =
      random_.percent_chance(kRoamingPercent) ? random_.bits() : SeededRandom(user).bits();
  return {.id = {.high = random_.bits(), .low = random_.bits()},
          .user = user,
          .address = static_cast<std::uint32_t>(address),
          .session = random_.bits()};
}

ApplicationLogs::Trace ApplicationLogs::draw_trace() {
  if (random_.percent_chance(kEndlessTracePercent)) {
    return endless_traces_[random_.zipf_below(kEndlessTraces)];
  }
  const std::uint64_t place = random_.below(kOpenTraces);
  if (random_.below(kShortestMeanTraceRows + (place / 4)) == 0) {
    open_traces_[place] = begin_trace();
  }
  return open_traces_[place];
}

milliseconds ApplicationLogs::draw_lateness() {
  const milliseconds greatest = draw_share(kGreatestLateness, random_);
  return milliseconds(random_.between(0, static_cast<std::uint64_t>(greatest.count())));
}

void ApplicationLogs::draw_message() {
  row_.message.clear();
  if (row_.status >= 500 || random_.percent_chance(kExceptionPercent)) {
    messages_.append_exception(random_, row_.message);
  } else {
    messages_.append_event(random_, row_.message);
  }
}

// No call has two draws among its arguments: compilers evaluate those in different orders.
void ApplicationLogs::draw_attributes(const Trace& trace) {
  row_.attributes.clear();
  const auto end = std::back_inserter(row_.attributes);

  SeededRandom of_user(trace.user);
  const std::uint64_t tenant = of_user.zipf_below(kTenantCount);
  const std::string_view region = kRegions[of_user.skewed_below(kRegions.size(), 2)];
  const std::uint64_t release = row_number_ / kRowsPerRelease;
  fmt::format_to(end, FMT_COMPILE(R"({{"session":"{:016x}","tenant":"tenant-{}","region":"{}")"),
                 trace.session, tenant, region);
  fmt::format_to(end, FMT_COMPILE(R"(,"release":"v4.{}","pod":"{}-{:08x}","sampled":{})"), release,
                 row_.service, SeededRandom((release << 8U) + row_.host).bits() >> 32U,
                 trace.session % 4 == 0);

  if (random_.percent_chance(kDatabasePercent)) {
    const std::string_view operation = draw_any(kOperations, random_);
    fmt::format_to(end, FMT_COMPILE(R"(,"db":{{"operation":"{}","rows":{}}})"), operation,
                   random_.zipf_below(10'000));
  }
  if (random_.percent_chance(kBrowserPercent)) {
    const std::string_view system = draw_any(kSystems, of_user);
    fmt::format_to(end, FMT_COMPILE(R"(,"agent":"Mozilla/5.0 ({}) Gecko/20100101 Firefox/{}.0")"),
                   system, of_user.between(115, 140));
  }
  if (random_.percent_chance(kExperimentPercent)) {
    const std::uint64_t experiment = random_.zipf_below(kExperimentCount);
    fmt::format_to(end, FMT_COMPILE(R"(,"experiment_{}":["enrolled","arm-{}"])"), experiment,
                   random_.below(4));
  }
  row_.attributes += '}';
}

}  // namespace winnow::bench

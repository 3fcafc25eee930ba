#include "bench/generator/log_row.h"

#include <fmt/compile.h>

namespace winnow::bench {
namespace {

constexpr std::chrono::sys_days kFirstDay = std::chrono::year{2026} / std::chrono::January / 1;

void append_time(const LogRow& row, fmt::appender end) {
  const auto time = kFirstDay + row.time;
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  fmt::format_to(end, FMT_COMPILE(R"("ts":"{}-{:02}-{:02} {:02}:{:02}:{:02}.{:03}")"),
                 static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                 static_cast<unsigned>(date.day()), clock.hours().count(), clock.minutes().count(),
                 clock.seconds().count(), clock.subseconds().count());
}

void append_identifiers(const LogRow& row, fmt::appender end) {
  fmt::format_to(end, FMT_COMPILE(R"(,"trace_id":"{:016x}{:016x}")"), row.trace.high,
                 row.trace.low);

  const auto [high, low] = row.request;
  fmt::format_to(end, FMT_COMPILE(R"(,"request_id":"{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}")"),
                 high >> 32U, (high >> 16U) & 0xffffU, high & 0xfffU, 0x8000U | (low >> 50U),
                 low & 0xffff'ffff'ffffU);

  fmt::format_to(end, FMT_COMPILE(R"(,"client_ip":"{}.{}.{}.{}","user_id":{})"), row.address >> 24U,
                 (row.address >> 16U) & 0xffU, (row.address >> 8U) & 0xffU, row.address & 0xffU,
                 row.user);
}

void append_request(const LogRow& row, fmt::appender end) {
  fmt::format_to(end, FMT_COMPILE(R"(,"service":"{}","host":"{}-{}","method":"{}","path":"{}")"),
                 row.service, row.service, row.host, row.method, row.path);
  fmt::format_to(end, FMT_COMPILE(R"(,"status":{},"bytes":{},"duration_ms":{}.{:02})"), row.status,
                 row.bytes, row.duration_hundredths / 100, row.duration_hundredths % 100);
}

}  // namespace

void append_line(const LogRow& row, fmt::memory_buffer& output) {
  const fmt::appender end(output);

  output.push_back('{');
  append_time(row, end);
  append_identifiers(row, end);
  append_request(row, end);
  fmt::format_to(end, FMT_COMPILE(R"(,"message":"{}")"), row.message);
  if (!row.attributes.empty()) {
    fmt::format_to(end, FMT_COMPILE(R"(,"attributes":{})"), row.attributes);
  }
  output.append(std::string_view("}\n"));
}

}  // namespace winnow::bench

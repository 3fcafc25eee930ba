#include "bench/generator/message_catalog.h"

#include <array>
#include <iterator>
#include <span>
#include <string_view>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "bench/generator/shares.h"

namespace winnow::bench {
namespace {

constexpr std::size_t kTemplateCount = 2'000;
constexpr std::size_t kStackCount = 300;
constexpr std::size_t kFrameCount = 1'500;
constexpr std::uint64_t kMaxClauses = 4;
constexpr std::uint64_t kMinFrames = 12;
constexpr std::uint64_t kMaxFrames = 48;
constexpr std::uint64_t kMaxSourceLine = 900;
constexpr std::uint64_t kPersonCount = 50'000;

/// One event in so many names an order, whichever its template.
constexpr std::uint64_t kEventsPerOrder = 10;

constexpr auto kDomains = std::to_array<std::string_view>({
    "Order",  "Payment", "Cart",   "Invoice", "Shipment", "Account", "Coupon",
    "Stock",  "Session", "Review", "Catalog", "Refund",   "Address", "Price",
    "Ledger", "Webhook", "Report", "Search",  "Tax",      "Mail",
});

constexpr auto kRoles = std::to_array<std::string_view>(
    {"Controller", "Service", "Repository", "Client", "Consumer", "Scheduler", "Cache", "Filter"});

constexpr auto kCalls = std::to_array<std::string_view>(
    {"handle", "invoke", "load", "save", "validate", "execute", "dispatch", "resolve", "apply"});

constexpr auto kVerbs = std::to_array<std::string_view>({
    "accepted the request",
    "finished a batch",
    "refreshed its view",
    "published an event",
    "skipped a duplicate",
    "scheduled a retry",
    "committed the transaction",
    "rejected the input",
    "fell back to the replica",
    "renewed its lease",
    "evicted stale entries",
    "got no answer",
});

/// A `%` and a letter make a blank; see `append_value`.
constexpr auto kClauses = std::to_array<std::string_view>({
    " in %n ms",
    " after %n attempts",
    " for customer %p",
    " from peer %a",
    " with correlation id %x",
    " at offset %N of partition %n",
    " (queue depth %n, %N bytes in flight)",
    " within a timeout of %n ms",
    " etag=%x",
    " via https://internal.example.com/v2/objects/%x?page=%n&expand=owner,lines",
    ": SELECT id, state, total, updated_at FROM entries WHERE owner_id = %N ORDER BY updated_at",
    R"(, payload {\"state\":\"pending\",\"amount\":%N,\"currency\":\"EUR\"})",
    ", the circuit breaker stays closed and no further action is needed",
    ", as the feature is switched off for this tenant",
});

constexpr auto kExceptions = std::to_array<std::string_view>({
    "java.net.SocketTimeoutException: read timeout after %n ms from %a",
    "java.lang.IllegalStateException: entry %x was changed by another transaction",
    "java.sql.SQLTransientConnectionException: no connection is free, %n are waiting",
    "java.lang.NullPointerException: the account of %p has no address",
    "java.io.IOException: connection reset by %a after %N bytes",
});

constexpr auto kNames = std::to_array<std::string_view>(
    {"ann", "bo", "chen", "dara", "emil", "farah", "goran", "hana", "ivo", "june", "kofi", "lena"});

void append_value(char blank, SeededRandom& random, std::string& text) {
  const auto end = std::back_inserter(text);
  switch (blank) {
    case 'n':
      fmt::format_to(end, FMT_COMPILE("{}"), random.skewed_below(5'000, 3));
      break;
    case 'N':
      fmt::format_to(end, FMT_COMPILE("{}"), random.below(10'000'000));
      break;
    case 'x':
      fmt::format_to(end, FMT_COMPILE("{:016x}"), random.bits());
      break;
    case 'a': {
      const std::uint64_t machine = random.below(4'096);
      fmt::format_to(end, FMT_COMPILE("10.0.{}.{}:8443"), machine / 256, machine % 256);
      break;
    }
    default: {
      const std::uint64_t person = random.zipf_below(kPersonCount);
      fmt::format_to(end, FMT_COMPILE("{}{}@example.org"), kNames[person % kNames.size()], person);
    }
  }
}

void append_filled(std::string_view pattern, SeededRandom& random, std::string& text) {
  for (auto blank = pattern.find('%'); blank != pattern.npos; blank = pattern.find('%')) {
    text += pattern.substr(0, blank);
    append_value(pattern[blank + 1], random, text);
    pattern.remove_prefix(blank + 2);
  }
  text += pattern;
}

std::string make_class_name(SeededRandom& random) {
  std::string name(draw_any(kDomains, random));
  name += draw_any(kRoles, random);
  return name;
}

std::string make_template(SeededRandom& random) {
  std::string text = make_class_name(random) + ' ';
  text += draw_any(kVerbs, random);
  for (std::uint64_t left = random.between(1, kMaxClauses); left > 0; --left) {
    text += draw_any(kClauses, random);
  }
  return text;
}

std::string make_frame(SeededRandom& random) {
  const std::string name = make_class_name(random);
  const std::string_view call = draw_any(kCalls, random);
  return fmt::format(R"(\n\tat com.example.shop.{0}.{1}({0}.java:{2}))", name, call,
                     random.between(1, kMaxSourceLine));
}

/// Some frames, as those of a framework, are in most stacks.
std::string make_stack(std::span<const std::string> frames, SeededRandom& random) {
  std::string text(draw_any(kExceptions, random));
  for (std::uint64_t left = random.between(kMinFrames, kMaxFrames); left > 0; --left) {
    text += frames[random.zipf_below(frames.size())];
  }
  return text;
}

}  // namespace

MessageCatalog::MessageCatalog(SeededRandom& random)
    : templates_(kTemplateCount), stacks_(kStackCount) {
  std::vector<std::string> frames(kFrameCount);
  for (std::string& frame : frames) {
    frame = make_frame(random);
  }
  for (std::string& stack : stacks_) {
    stack = make_stack(frames, random);
  }
  for (std::string& pattern : templates_) {
    pattern = make_template(random);
  }
}

void MessageCatalog::append_event(SeededRandom& random, std::string& message) const {
  append_filled(templates_[random.zipf_below(templates_.size())], random, message);
  if (random.below(kEventsPerOrder) == 0) {
    fmt::format_to(std::back_inserter(message), FMT_COMPILE(" [order {}]"),
                   random.between(100'000'000'000, 999'999'999'999));
  }
}

void MessageCatalog::append_exception(SeededRandom& random, std::string& message) const {
  append_filled(stacks_[random.zipf_below(stacks_.size())], random, message);
}

}  // namespace winnow::bench

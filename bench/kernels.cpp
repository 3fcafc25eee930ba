// Times the kernels of Spark's Bloom filter beside a loop that takes a row at a time, with `%`.

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <iostream>
#include <stdexcept>

#include <fmt/format.h>

#include "core/spark/bloom_filter.h"
#include "seeded_random.h"

namespace winnow::bench {
namespace {

using spark::BloomShape;
using spark::Version;

constexpr size_t kBatchRows = 2048;
constexpr int kRounds = 9;

/// The filter as one would first write it.
class PlainFilter {
 public:
  explicit PlainFilter(const BloomShape& shape) : shape_(shape), words_(shape.bit_count() / 64) {}

  void put(int64_t item) {
    all_positions(item, [this](uint64_t position) {
      words_[position / 64] |= uint64_t{1} << (position % 64);
      return true;
    });
  }

  bool might_contain(int64_t item) const {
    return all_positions(item, [this](uint64_t position) {
      return (words_[position / 64] >> position % 64 & 1) != 0;
    });
  }

 private:
  template <typename Test>
  bool all_positions(int64_t item, Test test) const {
    const auto [first, second] = spark::hash_item(item, 0);
    const bool is_v1 = shape_.version() == Version::kV1;
    const uint64_t bit_count = shape_.bit_count();
    int64_t sum = is_v1 ? first : int64_t{first} * INT32_MAX;
    for (int32_t remaining = shape_.hash_funcs(); remaining > 0; --remaining) {
      sum = is_v1 ? static_cast<int32_t>(sum + second) : sum + second;
      if (!test(static_cast<uint64_t>(sum < 0 ? ~sum : sum) % bit_count)) {
        return false;
      }
    }
    return true;
  }

  BloomShape shape_;
  std::vector<uint64_t> words_;
};

/// The filter that is shipped, on one of its two paths. Hashing is included.
class BatchFilter {
 public:
  BatchFilter(const BloomShape& shape, bool avx2) : filter_(shape), avx2_(avx2) {}

  void put(std::span<const int64_t> items) {
    for_each_batch(items, [this](const auto& batch) { filter_.put(batch, avx2_); });
  }

  size_t count_passing(std::span<const int64_t> items) const {
    size_t count = 0;
    for_each_batch(items,
                   [&](const auto& batch) { count += filter_.view().probe(batch, avx2_).size(); });
    return count;
  }

 private:
  template <typename Visitor>
  static void for_each_batch(std::span<const int64_t> items, Visitor visit) {
    for (size_t first = 0; first < items.size(); first += kBatchRows) {
      visit(items.subspan(first, std::min(kBatchRows, items.size() - first)));
    }
  }

  spark::BloomFilter filter_;
  bool avx2_;
};

/// The loop, the portable path and AVX2. Each returns how many items passed.
using Contenders = std::array<std::function<size_t()>, 3>;

/// They take turns, so that a slow moment of the machine falls on all alike.
void race(const std::string& title, size_t item_count, const Contenders& contenders) {
  std::array<double, 3> least_ns = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  std::array<size_t, 3> answers = {};
  for (int round = 0; round < kRounds; ++round) {
    for (size_t which = 0; which < contenders.size(); ++which) {
      const auto start = std::chrono::steady_clock::now();
      answers[which] = contenders[which]();
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      least_ns[which] = std::min(least_ns[which], time.count() / static_cast<double>(item_count));
    }
  }
  if (answers[1] != answers[0] || answers[2] != answers[0]) {
    throw std::runtime_error("the answers differ for " + title);
  }
  fmt::print("| {} | {:5.1f} | {:8.1f} | {:4.1f} | {:4.1f}× |\n", title, least_ns[0], least_ns[1],
             least_ns[2], least_ns[0] / least_ns[2]);
}

void measure(Version version, int power, int64_t extra_bits, size_t item_count) {
  SeededRandom random(1);
  std::vector<int64_t> present(item_count);
  std::vector<int64_t> absent(item_count);
  for (std::vector<int64_t>* items : {&present, &absent}) {
    std::ranges::generate(*items, [&] { return static_cast<int64_t>(random.bits()); });
  }

  const BloomShape shape =
      BloomShape::for_items(version, std::ssize(present), (int64_t{1} << power) + extra_bits);
  PlainFilter plain(shape);
  BatchFilter portable(shape, false);
  BatchFilter fastest(shape, use_avx2());
  const auto title = [&](std::string_view operation) {
    return fmt::format("V{:<6} | 2^{}{:5} | {:9}", static_cast<int>(version), power,
                       extra_bits > 0 ? fmt::format(" + {}", extra_bits) : "", operation);
  };

  const auto putting = [&](BatchFilter& filter) {
    return [&] {
      filter.put(present);
      return size_t{0};
    };
  };
  const auto put_plainly = [&] {
    std::ranges::for_each(present, [&](int64_t item) { plain.put(item); });
    return size_t{0};
  };
  race(title("put"), item_count, {put_plainly, putting(portable), putting(fastest)});

  const auto probing = [&](const std::vector<int64_t>& items) -> Contenders {
    return {[&] {
              return std::ranges::count_if(items,
                                           [&](int64_t item) { return plain.might_contain(item); });
            },
            [&] { return portable.count_passing(items); },
            [&] { return fastest.count_passing(items); }};
  };
  race(title("present"), item_count, probing(present));
  race(title("absent"), item_count, probing(absent));
}

void run() {
  fmt::print("Nanoseconds for an item, the least of {} rounds.{}\n\n", kRounds,
             use_avx2() ? "" : " AVX2 is not in use, so its column is the portable path again.");
  fmt::print("| Version | Bits      | Operation |  Loop | Portable | AVX2 | Ratio |\n");
  fmt::print("| ------- | --------- | --------- | ----: | -------: | ---: | ----: |\n");
  for (const Version version : {Version::kV1, Version::kV2}) {
    for (const auto& [power, item_count] : {std::pair(20, 100'000), std::pair(23, 1'000'000)}) {
      measure(version, power, 0, item_count);
      measure(version, power, 64, item_count);
    }
  }
}

}  // namespace
}  // namespace winnow::bench

int main() {
  try {
    winnow::bench::run();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "winnow_kernels: " << error.what() << '\n';
    return 1;
  }
}

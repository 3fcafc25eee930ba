#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <string>
#include <system_error>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "bench/generator/access_logs.h"
#include "bench/generator/application_logs.h"
#include "bench/generator/summary.h"

namespace winnow::bench {
namespace {

/// The capacity of a Linux pipe, so that a reader works while the next piece is being made.
constexpr std::size_t kFlushBytes = std::size_t{64} * 1024;

void flush(fmt::memory_buffer& buffer) {
  if (std::fwrite(buffer.data(), 1, buffer.size(), stdout) != buffer.size() ||
      std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
  buffer.clear();
}

struct Options {
  std::string shape = "access";
  std::uint64_t row_count = 0;
  std::uint64_t seed = 0;
  std::uint64_t user_count = 1'000'000;
  std::uint64_t stride = 1;
  bool summarize = false;
};

template <typename Logs>
void write_output(const Options& options) {
  Logs logs(options.seed, options.user_count);
  Summary summary;
  fmt::memory_buffer buffer;
  for (std::uint64_t number = 0; number < options.row_count; ++number) {
    const LogRow& row = logs.next();
    if (options.summarize) {
      summary.add(row);
    } else if (number % options.stride == 0) {
      append_line(row, buffer);
    }
    if (buffer.size() >= kFlushBytes) {
      flush(buffer);
    }
  }
  if (options.summarize) {
    buffer.append(summary.finish());
  }
  flush(buffer);
}

int run(int argument_count, char** arguments) {
  Options options;
  CLI::App app("Writes the benchmark's logs table to standard output as JSON Lines.");
  app.add_option("--rows", options.row_count, "How many rows to draw")
      ->required()
      ->check(CLI::NonNegativeNumber);
  app.add_option("--seed", options.seed, "The same seed gives the same rows")->required();
  app.add_option("--users", options.user_count, "The highest user_id")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  app.add_option("--shape", options.shape, "Short and even rows, or long, skewed and late ones")
      ->capture_default_str()
      ->check(CLI::IsMember({"access", "application"}));
  CLI::Option* every = app.add_option("--every", options.stride, "Write only one row in so many")
                           ->check(CLI::PositiveNumber);
  app.add_flag("--summary", options.summarize, "Write counts and sums in place of the rows")
      ->excludes(every);
  CLI11_PARSE(app, argument_count, arguments);

  if (options.shape == "access") {
    write_output<AccessLogs>(options);
  } else {
    write_output<ApplicationLogs>(options);
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace winnow::bench

int main(int argc, char** argv) {
  try {
    return winnow::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "winnow_generate: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

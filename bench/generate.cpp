#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <system_error>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "log_generator.h"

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

void write_rows(winnow::bench::LogGenerator& generator, std::uint64_t row_count) {
  fmt::memory_buffer buffer;
  for (std::uint64_t row = 0; row < row_count; ++row) {
    generator.append_row(buffer);
    if (buffer.size() >= kFlushBytes) {
      flush(buffer);
    }
  }
  flush(buffer);
}

int run(int argument_count, char** arguments) {
  std::uint64_t row_count = 0;
  std::uint64_t seed = 0;
  std::uint64_t user_count = 1'000'000;

  CLI::App app("Writes the benchmark's logs table to standard output as JSON Lines.");
  app.add_option("--rows", row_count, "How many rows to write")
      ->required()
      ->check(CLI::NonNegativeNumber);
  app.add_option("--seed", seed, "The same seed gives the same rows")->required();
  app.add_option("--users", user_count, "The highest user_id")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argument_count, arguments);

  winnow::bench::LogGenerator generator(seed, user_count);
  write_rows(generator, row_count);
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "winnow_generate: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}

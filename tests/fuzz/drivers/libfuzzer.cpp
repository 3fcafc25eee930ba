// What libFuzzer calls. It leaves two arguments alone, for their two dashes: --target=NAME, and
// --only=PREFIX, which turns away the inputs that begin otherwise.

#include <cstdio>
#include <cstdlib>
#include <span>

#include "tests/fuzz/sql_mutator.h"
#include "tests/fuzz/target.h"

namespace {

using winnow::fuzz::Input;

constexpr winnow::fuzz::Patience kPatience{400};

std::unique_ptr<winnow::fuzz::Target> target;
bool is_sql = false;
std::string_view required_prefix;

std::string_view view_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  for (std::string_view argument : std::span(*arguments, *count)) {
    const std::string_view name = winnow::fuzz::take_until(argument, "=");
    if (name == "--target") {
      target = winnow::fuzz::make_target(argument, kPatience);
      is_sql = argument == "sql";
    } else if (name == "--only") {
      required_prefix = argument;
    }
  }
  if (!target) {
    std::fputs("winnow_fuzz: give --target=wire, http, sql or files\n", stderr);
    std::exit(2);
  }
  // Before the statics that the target uses are destroyed.
  return std::atexit([] { target.reset(); });
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  constexpr int kNotForTheCorpus = -1;
  if (!view_of(data, size).starts_with(required_prefix)) {
    return kNotForTheCorpus;
  }
  target->run(Input(view_of(data, size)));
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  if (is_sql && seed % 3 != 0) {
    const Input input(view_of(data, size));
    const std::string mutated = '\n' + winnow::fuzz::mutate_sql(input.body(), seed);
    if (mutated.size() <= max_size) {
      return mutated.copy(reinterpret_cast<char*>(data), mutated.size());
    }
  }
  return LLVMFuzzerMutate(data, size, max_size);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

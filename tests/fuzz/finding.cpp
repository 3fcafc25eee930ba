#include "tests/fuzz/finding.h"

#include <cstdio>
#include <cstdlib>

#include "server/printable.h"

namespace winnow::fuzz {

void report_finding(std::string_view fault, std::string_view evidence) {
  constexpr size_t kShownBytes = 2000;
  fmt::print(stderr, "FINDING: {}\n{}\n", fault, printable(evidence.substr(0, kShownBytes)));
  std::abort();
}

// XX000 comes from fail_check or from current_error. The linker's --wrap, in CMakeLists.txt, sends
// the calls of both here, so the server needs no hook.
Error real_current_error() asm("__real__ZN6winnow13current_errorEv");
Error watch_current_error() asm("__wrap__ZN6winnow13current_errorEv");
void watch_fail_check(const char* condition, const char* file,
                      int line) asm("__wrap__ZN6winnow10fail_checkEPKcS1_i");

Error watch_current_error() {
  Error error = real_current_error();
  expect(error.state() != sqlstate::kInternalError, "XX000", error.message());
  return error;
}

void watch_fail_check(const char* condition, const char* file, int line) {
  report_finding("a check failed", fmt::format("{}:{}: {}", file, line, condition));
}

}  // namespace winnow::fuzz

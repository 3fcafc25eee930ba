#pragma once

#include <string_view>

#include "core/error.h"
#include "tests/fuzz/target.h"

/// A finding ends the process, as a sanitizer's report does. So does XX000, in any thread, even if
/// the server would have swallowed it.
namespace winnow::fuzz {

/// `evidence` may be any bytes.
[[noreturn]] void report_finding(std::string_view fault, std::string_view evidence = {});

inline void expect(bool condition, std::string_view fault, std::string_view evidence = {}) {
  if (!condition) {
    report_finding(fault, evidence);
  }
}

/// Whether `step` ends without an error that a client might be sent.
template <typename Step>
Verdict attempt(Step step) {
  try {
    step();
    return Verdict::kAccepted;
  } catch (...) {
    current_error();
    return Verdict::kRefused;
  }
}

}  // namespace winnow::fuzz

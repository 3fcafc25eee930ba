#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>

#include "tests/fuzz/input.h"

/// See docs/fuzzing.md.
namespace winnow::fuzz {

enum class Verdict : uint8_t {
  kAccepted,
  kRefused,  ///< Some of the input got an error.
};

/// One way for bytes to enter Winnow. What it does with an input does not depend on earlier ones.
class Target {
 public:
  virtual ~Target() = default;

  /// Ends the process on a finding. An Error that escapes is a fault of the target itself.
  virtual Verdict run(const Input& input) = 0;
};

/// An input may ask for endless work, so its statements are told to end after this long.
using Patience = std::chrono::milliseconds;

std::unique_ptr<Target> make_wire_target(Patience patience);
std::unique_ptr<Target> make_http_target(Patience patience);
std::unique_ptr<Target> make_sql_target(Patience patience);
std::unique_ptr<Target> make_files_target(Patience patience);

/// Null if there is none of that name.
std::unique_ptr<Target> make_target(std::string_view name, Patience patience);

}  // namespace winnow::fuzz

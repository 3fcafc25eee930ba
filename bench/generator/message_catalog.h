#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/seeded_random.h"

namespace winnow::bench {

/// What the code of an application can log: many templates, of which a few make most lines, and
/// long stack traces that come again and again. All text has JSON's escapes in it.
class MessageCatalog {
 public:
  explicit MessageCatalog(SeededRandom& random);

  /// Appends a template, with new values in its blanks.
  void append_event(SeededRandom& random, std::string& message) const;

  /// Appends a line that names an exception, and the frames of its stack.
  void append_exception(SeededRandom& random, std::string& message) const;

 private:
  std::vector<std::string> templates_;
  std::vector<std::string> stacks_;
};

}  // namespace winnow::bench

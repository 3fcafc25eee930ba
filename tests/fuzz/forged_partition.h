#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/partition/partition.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/watchdog.h"

namespace winnow::fuzz {

/// A file that has this body, and whose checksums match.
std::string seal_manifest(const FileHeader& header, std::string_view body);

/// Edits a partition that has every encoding, and then makes its checksums match again.
///
/// The body is a list of edits, of five bytes each: which file and what change, which piece, two
/// bytes of position, and an operand. Each is taken modulo what there is.
class PartitionForger {
 public:
  explicit PartitionForger(Patience patience);

  /// Checks the result as `winnow check` does, starts a server on it, and queries it.
  Verdict run(const Input& input);

 private:
  /// The content of each piece, for each column or key section.
  using Pieces = std::vector<std::vector<std::string>>;
  using Files = std::map<std::string, std::string>;

  Files forge(std::string_view edits, PartitionRecord& record) const;

  Watchdog watchdog_;
  CatalogState state_;
  Manifest manifest_;
  std::string filter_bits_;
  Pieces data_;
  Pieces index_;
};

}  // namespace winnow::fuzz

#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "config/user.h"
#include "core/types/type.h"
#include "server/ingest/formats/read_options.h"

namespace winnow {

struct IngestOptions {
  User user;  ///< Who must have the right to insert, and for `replace` to administer.
  ReadOptions read;
  /// For the columns that the load makes, in place of those that it would infer.
  std::map<std::string, Type, std::less<>> types;
  /// Whether the commit also drops the rows that the table has then.
  bool replace = false;
  bool is_dry_run = false;
  std::optional<std::string> idempotency_key;
  /// How many of a table's bad rows its report lists.
  size_t listed_bad_rows = 1;

  /// Throws 0A000 if there is no such option, and 22023 for a value that it cannot have.
  void set(std::string_view name, std::string_view value);
};

}  // namespace winnow

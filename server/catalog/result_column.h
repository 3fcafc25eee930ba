#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types/object_id.h"
#include "core/types/type.h"

namespace winnow {

struct ResultColumn {
  std::string name;
  Type type;
  int32_t modifier = -1;  ///< As atttypmod has it.
  /// The table or view of which it is a column, and that column's attnum.
  Oid table = kNoOid;
  int16_t number = 0;

  /// Whether a client would read their values alike, wherever they come from.
  bool operator==(const ResultColumn& other) const {
    return name == other.name && type == other.type && modifier == other.modifier;
  }
};

/// Absent for a statement that returns no rows.
using ResultColumns = std::optional<std::vector<ResultColumn>>;

}  // namespace winnow

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types/type.h"

namespace winnow {

struct ResultColumn {
  std::string name;
  Type type;

  bool operator==(const ResultColumn&) const = default;
};

/// Absent for a statement that returns no rows.
using ResultColumns = std::optional<std::vector<ResultColumn>>;

}  // namespace winnow

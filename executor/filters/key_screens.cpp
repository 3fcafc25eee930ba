#include "executor/filters/key_screens.h"

#include <algorithm>

namespace winnow {
namespace {

/// A block has hundreds of values, some of which would pass a screen that is sized for one key.
constexpr size_t kFewestKeysToSizeFor = 31;

}  // namespace

std::vector<KeyScreen> make_key_screens(const PruningCondition& condition,
                                        std::span<const ColumnSchema> columns) {
  using Kind = PruningCondition::Kind;
  std::vector<KeyScreen> screens;
  for (const PruningCondition& part :
       condition.kind == Kind::kAll ? std::span(condition.children) : std::span(&condition, 1)) {
    const auto column = std::ranges::find(columns, part.column.id, &ColumnSchema::id);
    if (part.kind != Kind::kKeys || column == columns.end() || !has_value_keys(column->type) ||
        column->type.physical() != Physical::kBytes) {
      continue;
    }
    TailScreen tails(std::max(part.keys.size(), kFewestKeysToSizeFor));
    for (const Value& key : part.keys) {
      tails.add(key.as<std::string_view>());
    }
    screens.push_back({static_cast<size_t>(column - columns.begin()), std::move(tails)});
  }
  return screens;
}

}  // namespace winnow

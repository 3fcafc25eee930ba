#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner/plan.h"

namespace winnow {

/// What is known, beside their types, of the values that are a column or a cast and no more.
class ColumnTrace {
 public:
  struct Lineage {
    std::optional<TypeModifier> modifier = std::nullopt;  ///< As in varchar(8).
    std::optional<ColumnOrigin> origin = std::nullopt;
  };

  /// Of a plan as it was bound.
  explicit ColumnTrace(Plan& plan);

  const Lineage& of(uint32_t variable) const { return lineages_[variable]; }

 private:
  Lineage of(const Expression& value) const;
  void note(const Variable& variable, Lineage lineage);
  void follow(const PlanNode& node);
  void follow(std::span<const plan::Computed> columns);
  /// A column has the modifier on which all its rows agree.
  void follow(std::span<const Variable> columns, std::span<const Expressions> rows);

  std::vector<Lineage> lineages_;  ///< By variable.
};

}  // namespace winnow

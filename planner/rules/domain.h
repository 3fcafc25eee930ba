#pragma once

#include "planner/rewriting.h"

namespace winnow {

/// Whether the tree reads any of `outer`, which it does not define.
bool depends_on(PlanNode& node, const VariableSet& outer);

/// Makes the right side of a lateral join independent of the left, whatever it holds.
///
/// The domain is the distinct values that the left side has for `outer`. It is joined to the right
/// side at the bottom, and its columns are carried to the top: every grouping, window and limit on
/// the way is made to work for each of its rows apart. The join then matches on those columns. This
/// is the method of Neumann and Kemper, "Unnesting Arbitrary Queries".
///
/// A volatile right side must run for each left row, so then the rows' numbers are in the domain
/// too.
void join_through_domain(PlanNode& join, std::vector<Variable> outer, Plan& plan);

}  // namespace winnow

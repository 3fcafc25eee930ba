#pragma once

#include <string_view>
#include <vector>

#include "server/catalog/view.h"

/// The schema `system`.
namespace winnow {

const std::vector<View>& system_views();

/// Null if there is none of that name.
const View* find_system_view(std::string_view name);

}  // namespace winnow

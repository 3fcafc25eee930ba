#pragma once

#include <vector>

#include "server/catalog/view.h"

/// The views of what runs, and of what has run. A user sees only their own, unless a superuser.
namespace winnow {

/// Those of the schema `system`.
std::vector<View> own_activity_views();

/// Those of pg_catalog.
const std::vector<View>& activity_views();

}  // namespace winnow

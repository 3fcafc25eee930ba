#pragma once

#include <string_view>

#include "functions/catalog/catalog_objects.h"
#include "server/catalog/system_state.h"

namespace winnow {

/// Takes time in proportion to the columns and partitions that the user may see.
CatalogObjects gather_catalog(const SystemState& state);

// None of these changes with a restart.
Oid table_oid(TableId table);
Oid role_oid(std::string_view user_name);
/// For an object that has no id.
Oid hashed_oid(std::string_view name);

}  // namespace winnow

#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "storage/catalog/catalog.h"

namespace winnow {

enum class CatalogAccess : uint8_t {
  kRead,  ///< Changes nothing, and may share the folder with a server.
  kOwn,   ///< Locks the folder. Makes it, and the catalog, if they are new.
};

/// The catalog in `data_dir`: see docs/formats/catalog.md.
std::unique_ptr<Catalog> open_sqlite_catalog(const std::string& data_dir, CatalogAccess access);

}  // namespace winnow

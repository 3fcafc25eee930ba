#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "storage/catalog/catalog.h"

namespace winnow {

inline constexpr std::string_view kCatalogFile = "catalog.sqlite";

enum class CatalogAccess : uint8_t {
  kRead,  ///< Changes nothing, and may share the folder with a server.
  kOwn,   ///< Locks the folder. Makes it, and the catalog, if they are new.
};

/// The catalog in `data_dir`: see docs/formats/catalog.md.
std::unique_ptr<Catalog> open_sqlite_catalog(const std::string& data_dir, CatalogAccess access);
/// For reading the file of a CatalogCopy.
std::unique_ptr<Catalog> open_catalog_copy(const std::string& folder, std::string_view file_name);

/// Of the catalog in `data_dir`, which is in the current format.
CatalogImage read_sqlite_image(const std::string& data_dir);
CatalogCopy copy_of(const CatalogImage& image);

}  // namespace winnow

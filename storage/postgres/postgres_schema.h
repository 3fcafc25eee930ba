#pragma once

#include <optional>
#include <string>

#include "storage/catalog/catalog.h"
#include "storage/catalog/sql.h"

/// The tables of a PostgreSQL catalog: see docs/formats/catalog.md.
namespace winnow {

/// Nothing if the schema has no catalog. Throws 0A000 for one in a newer format.
std::optional<std::string> find_database_id(sql::Connection& connection);

/// What its bucket must be marked with, or nothing as above.
std::optional<std::string> find_mark(sql::Connection& connection);

/// Makes the schema and the catalog in one transaction, unless another has been first.
void create_catalog(sql::Connection& connection, const std::string& schema,
                    const CatalogImage& image, const std::string& mark);

}  // namespace winnow

#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/catalog/catalog.h"
#include "storage/files/file_store.h"

namespace winnow {

/// Each line names a file, and none repeats the value.
struct SearchReport {
  std::vector<std::string> places;
  std::vector<std::string> unreadable;  ///< It may be in these too.
};

/// Looks for a value in all that a data folder or a backup holds, whether or not a table has it:
/// deleted rows, dropped columns, retired partitions, the catalog and its log, and files that are
/// not Winnow's. Text, bytes, jsonb and arrays match if they contain it, and other types if they
/// equal it.
SearchReport search_data_folder(const std::string& data_dir, Catalog& catalog,
                                std::string_view value);
/// The same in all the partitions of a file store, and nowhere else.
SearchReport search_partitions(FileStore& files, Catalog& catalog, std::string_view value);

}  // namespace winnow

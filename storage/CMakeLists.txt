winnow_add_layer(storage)
target_link_libraries(winnow_storage PRIVATE
  absl::flat_hash_map absl::inlined_vector absl::strings CURL::libcurl PkgConfig::libpq
  pugixml::pugixml roaring::roaring spdlog::spdlog SQLite::SQLite3 ZLIB::ZLIB zstd::libzstd_shared)

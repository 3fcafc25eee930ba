winnow_add_layer(storage)
target_link_libraries(winnow_storage PRIVATE
  absl::flat_hash_map spdlog::spdlog SQLite::SQLite3 zstd::libzstd_shared)

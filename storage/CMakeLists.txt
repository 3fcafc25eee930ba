winnow_add_layer(storage)
target_link_libraries(winnow_storage PRIVATE
  spdlog::spdlog SQLite::SQLite3 zstd::libzstd_shared)

winnow_add_layer(core)
target_link_libraries(winnow_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE absl::time Boost::headers FastFloat::fast_float OpenSSL::Crypto PkgConfig::xxhash
  simdjson::simdjson)
target_compile_definitions(winnow_core PUBLIC WINNOW_VERSION="${PROJECT_VERSION}")

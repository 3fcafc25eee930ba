winnow_add_layer(server)
target_link_libraries(winnow_server PRIVATE
  Boost::headers CLI11::CLI11 OpenSSL::SSL PkgConfig::idn PkgConfig::xxhash prometheus-cpp::core
  simdjson::simdjson spdlog::spdlog ZLIB::ZLIB zstd::libzstd_shared)
target_include_directories(winnow_server SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# ThreadSanitizer cannot follow the fences in Asio's headers, and g++ says so.
if(WINNOW_SANITIZERS STREQUAL "thread")
  target_compile_options(winnow_server PRIVATE -Wno-tsan)
endif()

add_executable(winnow main.cpp)
set_target_properties(winnow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(winnow PRIVATE winnow_server)
# The sanitizers bring their own allocators.
if(NOT WINNOW_SANITIZERS)
  target_link_libraries(winnow PRIVATE mimalloc)
  target_compile_definitions(winnow PRIVATE WINNOW_MIMALLOC)
endif()

winnow_add_layer(server)
target_link_libraries(winnow_server PRIVATE
  Boost::headers CLI11::CLI11 OpenSSL::SSL PkgConfig::idn prometheus-cpp::core simdjson::simdjson
  spdlog::spdlog ZLIB::ZLIB zstd::libzstd_shared)
target_include_directories(winnow_server SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
# ThreadSanitizer cannot follow the fences in Asio's headers, and g++ says so.
if(WINNOW_SANITIZERS STREQUAL "thread")
  target_compile_options(winnow_server PRIVATE -Wno-tsan)
endif()

# The console's page is compiled in, so that the binary is all there is to install.
set(page ${CMAKE_CURRENT_SOURCE_DIR}/console/page)
set(embed ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page}/*)
add_custom_command(
  OUTPUT ${generated}/page_files.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page} -DOUTPUT=${generated}/page_files.inc -P ${embed}
  DEPENDS ${page_files} ${embed}
  COMMENT "Embedding the console's page"
  VERBATIM)
target_sources(winnow_server PRIVATE ${generated}/page_files.inc)
target_include_directories(winnow_server PRIVATE ${generated})

add_executable(winnow main.cpp)
set_target_properties(winnow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(winnow PRIVATE winnow_server)
# tcmalloc hands out first what was freed last, which is still in the processor's cache. mimalloc
# does not, and a tenth of a query's time went to those misses. The sanitizers bring their own.
if(NOT WINNOW_SANITIZERS)
  target_link_libraries(winnow PRIVATE PkgConfig::tcmalloc)
endif()

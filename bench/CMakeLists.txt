# Always defined: it also makes the sample that `./run` loads.
file(GLOB sources CONFIGURE_DEPENDS generator/*.cpp)
add_executable(winnow_generate generate.cpp ${sources})
target_include_directories(winnow_generate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(winnow_generate PRIVATE CLI11::CLI11 fmt::fmt)

if(WINNOW_DEVELOPER_TARGETS)
  pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
  add_executable(winnow_encodings encodings.cpp)
  target_link_libraries(winnow_encodings PRIVATE
    winnow_server PkgConfig::tcmalloc PkgConfig::lz4 roaring::roaring zstd::libzstd_shared)

  add_executable(winnow_kernels kernels.cpp)
  target_link_libraries(winnow_kernels PRIVATE winnow_core PkgConfig::tcmalloc)

  add_executable(winnow_masks masks.cpp)
  target_link_libraries(winnow_masks PRIVATE winnow_storage PkgConfig::tcmalloc roaring::roaring)
endif()

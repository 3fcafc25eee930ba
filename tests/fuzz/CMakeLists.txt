file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(winnow_fuzz_targets STATIC ${sources})
target_link_libraries(winnow_fuzz_targets
  PUBLIC winnow_test_support
  PRIVATE spdlog::spdlog ZLIB::ZLIB zstd::libzstd_shared)
# For finding.cpp: winnow::fail_check and winnow::current_error.
target_link_options(winnow_fuzz_targets INTERFACE
  LINKER:--wrap=_ZN6winnow10fail_checkEPKcS1_i,--wrap=_ZN6winnow13current_errorEv)
winnow_share_headers(winnow_fuzz_targets)

add_executable(winnow_fuzz_seeds drivers/seeds_test.cpp)
target_link_libraries(winnow_fuzz_seeds PRIVATE winnow_fuzz_targets GTest::gtest_main)
add_test(NAME fuzz_seeds COMMAND winnow_fuzz_seeds --gtest_brief=1)

if(WINNOW_SANITIZERS MATCHES "fuzzer")
  add_executable(winnow_fuzz drivers/libfuzzer.cpp)
  target_link_options(winnow_fuzz PRIVATE -fsanitize=fuzzer)
  # Only the server's own code guides the fuzzer.
  target_compile_options(winnow_test_support PUBLIC -fno-sanitize=fuzzer-no-link)
else()
  # Nothing links it here, but it is compiled and linted.
  add_library(winnow_fuzz OBJECT drivers/libfuzzer.cpp)
endif()
target_link_libraries(winnow_fuzz PRIVATE winnow_fuzz_targets)

find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(winnow_test_support STATIC ${sources})
target_link_libraries(winnow_test_support PUBLIC winnow_server spdlog::spdlog)
target_compile_definitions(winnow_test_support PUBLIC WINNOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Tests spend their time in the libraries, and compile much faster unoptimised. The fuzzers are the
# exception: the linker might give the server their copies of the standard library's templates.
if(NOT WINNOW_SANITIZERS MATCHES "fuzzer")
  target_compile_options(winnow_test_support PUBLIC -O0)
endif()
winnow_share_headers(winnow_test_support)

add_subdirectory(fuzz)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(winnow_tests ${sources})
target_link_libraries(winnow_tests PRIVATE
  winnow_test_support GTest::gmock GTest::gtest_main simdjson::simdjson)
winnow_share_headers(winnow_tests <gmock/gmock.h> <gtest/gtest.h>)

# Sanitizers are slow, and the variants that they skip run the same operators in other plans.
set(scripts "Sql/*")
if(WINNOW_SANITIZERS)
  set(scripts "Sql/*_defaults:Sql/*_without_rules:Sql/*_tiny_blocks:Sql/*_spilling:Sql/*_restarting")
endif()
add_test(NAME sql COMMAND winnow_tests --gtest_brief=1 --gtest_filter=${scripts})
add_test(NAME unit COMMAND winnow_tests --gtest_brief=1
  --gtest_filter=-Sql/*:PruningProperty*:Failures.*)
add_test(NAME property COMMAND winnow_tests --gtest_brief=1 --gtest_filter=PruningProperty*)
add_test(NAME failures COMMAND winnow_tests --gtest_brief=1 --gtest_filter=Failures.*)
add_test(NAME portable_kernels COMMAND winnow_tests --gtest_brief=1 --gtest_filter=Sql/*_defaults)
set_tests_properties(portable_kernels PROPERTIES ENVIRONMENT WINNOW_PORTABLE_KERNELS=1)

# Debian's Python, which is the one that has Debian's drivers.
set(pytest /usr/bin/python3 -B -m pytest -q -rs -p no:cacheprovider)
add_test(NAME local_names COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_local_names.py)
file(GLOB_RECURSE suites CONFIGURE_DEPENDS server/test_*.py)
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "server_" name ${name})
  add_test(NAME ${name} COMMAND ${pytest} ${suite})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT WINNOW_BINARY=$<TARGET_FILE:winnow>)
endforeach()

# Its sample of a million rows would take a sanitizer too long to load.
if(WINNOW_SANITIZERS)
  set_tests_properties(server_examples PROPERTIES DISABLED ON)
endif()

set(check_layers ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.cmake)
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -DTREE=${PROJECT_SOURCE_DIR} -P ${check_layers})

# The check must itself fail on a tree that breaks the rule.
set(bad_tree ${CMAKE_CURRENT_BINARY_DIR}/bad_tree)
file(WRITE ${bad_tree}/storage/upward.h "#include \"core/error.h\"\n#include \"planner/plan.h\"\n")
add_test(NAME layers_refuse COMMAND ${CMAKE_COMMAND} -DTREE=${bad_tree} -P ${check_layers})
set_tests_properties(layers_refuse PROPERTIES
  PASS_REGULAR_EXPRESSION "storage/upward.h may not include planner/plan.h")

cmake_minimum_required(VERSION 3.25)
project(winnow VERSION 0.1.0 LANGUAGES C CXX)

option(WINNOW_DEVELOPER_TARGETS "Define the tests and the benchmarks" OFF)

include(cmake/compiler.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(core)
add_subdirectory(config)
add_subdirectory(parser)
add_subdirectory(functions)
add_subdirectory(storage)
add_subdirectory(planner)
add_subdirectory(executor)
add_subdirectory(server)
add_subdirectory(bench)

if(WINNOW_DEVELOPER_TARGETS)
  enable_testing()
  add_subdirectory(tests)
  include(cmake/lint.cmake)
endif()

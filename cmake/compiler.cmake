set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# g++ 12 vectorises the kernels only at -O3. The sanitizer builds are unoptimised, which is what
# keeps three builds inside the time allowed for CI.
set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_CXX_FLAGS_FUZZ "-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Werror)
  # These report faults that are not there in libstdc++ and Boost, once -O3 has inlined them.
  add_compile_options(-Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)
else()
  # clang builds only the fuzzers. Warnings are left to g++.
  add_compile_options(-w)
endif()

set(WINNOW_SANITIZERS "" CACHE STRING "The value of -fsanitize=, or empty")
if(WINNOW_SANITIZERS)
  add_compile_options(-fsanitize=${WINNOW_SANITIZERS} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WINNOW_SANITIZERS})
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE_PROGRAM})
endif()

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM)
  add_link_options(-fuse-ld=mold)
endif()

# Most of a source's time goes to headers and templates that its neighbours use too, so the sources
# of a folder are compiled as one unit. Their file-local names must therefore differ.
option(WINNOW_JOINT_UNITS "Compile the sources of each folder together" ON)

# Without that, it precompiles the standard headers and any that follow the target's name.
function(winnow_share_headers target)
  if(NOT WINNOW_JOINT_UNITS)
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <chrono> <cmath> <functional> <map> <memory> <mutex> <optional> <set>
      <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
    return()
  endif()

  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON
    UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # It takes a source that is included for a header.
  target_compile_options(${target} PRIVATE -Wno-subobject-linkage)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    winnow_unit_of(${source} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

function(winnow_unit_of source result)
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} unit)
  set(${result} ${unit} PARENT_SCOPE)
endfunction()

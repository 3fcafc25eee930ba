set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# g++ 12 vectorises the kernels only at -O3. The sanitizer builds are unoptimised, which is what
# keeps three builds inside the time allowed for CI.
set(CMAKE_CXX_FLAGS_RELEASE "-O3 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")

add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Werror)
# These report faults that are not there in libstdc++ and Boost, once -O3 has inlined them.
add_compile_options(-Wno-array-bounds -Wno-maybe-uninitialized -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)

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

# Unoptimised, most of a source's time goes to the standard headers. The release build does without,
# because clang-tidy reads its commands and cannot use what g++ has precompiled.
function(winnow_precompile_headers target)
  if(CMAKE_BUILD_TYPE STREQUAL "Debug")
    target_precompile_headers(${target} PRIVATE
      <algorithm> <array> <chrono> <cmath> <functional> <map> <memory> <mutex> <optional> <set>
      <span> <string> <variant> <vector> <fmt/format.h> ${ARGN})
  endif()
endfunction()

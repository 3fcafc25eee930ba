# Fails on an include that runs the wrong way, or that lets a confined library spread.
# Usage: cmake -DTREE=<source folder> -P check_layers.cmake
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../cmake/layers.cmake)

# Pairs of an include and the files that may have it.
set(confined
  "^(Sql|antlr4|parser/antlr/)" "^parser/antlr/"
  "^boost/(asio|beast)" "^server/.*\\.cpp$"
  "^(prometheus|server/metrics)/" "^server/metrics/")

function(check_include layer file included)
  string(REGEX MATCH "^[^/]*" folder ${included})
  set(allowed ${layer} ${WINNOW_BELOW_${layer}})
  if(folder STREQUAL ".." OR (folder IN_LIST WINNOW_LAYERS AND NOT folder IN_LIST allowed))
    message(SEND_ERROR "${file} may not include ${included}")
  endif()
  while(confined)
    list(POP_FRONT confined library home)
    if(included MATCHES ${library} AND NOT file MATCHES ${home})
      message(SEND_ERROR "${file} may not include ${included}")
    endif()
  endwhile()
endfunction()

foreach(layer IN LISTS WINNOW_LAYERS)
  file(GLOB_RECURSE files RELATIVE ${TREE} ${TREE}/${layer}/*.h ${TREE}/${layer}/*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${TREE}/${file} lines REGEX "^#include")
    list(TRANSFORM lines REPLACE "^#include *[<\"]([^>\"]*).*" "\\1")
    foreach(included IN LISTS lines)
      check_include(${layer} ${file} ${included})
    endforeach()
  endforeach()
endforeach()

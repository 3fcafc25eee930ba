# Defines the target clang_tidy, which checks every source that is not generated. A source is
# checked again only when its object file is rebuilt, which covers its headers and its flags.
# Compiler warnings are left to g++: clang finds fault with libstdc++ 12's own headers.
# Include this file after all other targets are defined.

function(winnow_collect_targets folder result)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder IN LISTS subfolders)
    winnow_collect_targets(${subfolder} below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Appends to the list `stamps` a file for each source of `target`, made when that source passes.
function(winnow_add_tidy_stamps target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder} NORMALIZE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE name)
    set(stamp ${PROJECT_BINARY_DIR}/lint/${name}.passed)
    if(is_generated OR stamp IN_LIST stamps)
      continue()
    endif()

    cmake_path(GET source FILENAME file_name)
    cmake_path(GET stamp PARENT_PATH stamp_folder)
    add_custom_command(
      OUTPUT ${stamp}
      COMMAND clang-tidy-19 --quiet -p ${PROJECT_BINARY_DIR}
              --extra-arg=-w ${source}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${stamp_folder}
      COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
      DEPENDS "$<FILTER:$<TARGET_OBJECTS:${target}>,INCLUDE,/${file_name}\\.o$>"
              ${PROJECT_SOURCE_DIR}/.clang-tidy
      COMMENT "Checking ${name}"
      VERBATIM)
    list(APPEND stamps ${stamp})
  endforeach()
  set(stamps ${stamps} PARENT_SCOPE)
endfunction()

block()
  set(stamps "")
  winnow_collect_targets(${PROJECT_SOURCE_DIR} targets)
  foreach(target IN LISTS targets)
    winnow_add_tidy_stamps(${target})
  endforeach()
  add_custom_target(clang_tidy DEPENDS ${stamps})
endblock()

# Writes the files of a folder as C++ initializers, one `{"name", {"bytes", size}},` for each.
# Usage: cmake -DFOLDER=<folder> -DOUTPUT=<file> -P embed.cmake
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
# Editors leave hidden files and backups beside what they edit.
list(FILTER names EXCLUDE REGEX "(^|/)[.#]|~$")

set(initializers "")
foreach(name IN LISTS names)
  file(SIZE ${FOLDER}/${name} size)
  file(READ ${FOLDER}/${name} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  string(APPEND initializers "{\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "${initializers}")

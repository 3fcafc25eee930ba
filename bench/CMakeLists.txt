# Always defined: it also makes the sample that `./run` loads.
add_executable(winnow_generate generate.cpp log_generator.cpp)
target_include_directories(winnow_generate PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(winnow_generate PRIVATE CLI11::CLI11 fmt::fmt)

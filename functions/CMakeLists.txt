winnow_add_layer(functions)
target_link_libraries(winnow_functions PRIVATE absl::flat_hash_set)

winnow_add_layer(config)
target_link_libraries(winnow_config PRIVATE yaml-cpp)

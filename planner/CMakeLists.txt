winnow_add_layer(planner)

winnow_add_layer(executor)

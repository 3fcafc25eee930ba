winnow_add_layer(functions)

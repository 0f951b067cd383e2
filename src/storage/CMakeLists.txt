gemello_layer(storage PUBLIC gemello_fabric)

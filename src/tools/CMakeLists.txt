gemello_layer(tools PUBLIC gemello_live PRIVATE gemello_storage)

gemello_layer(tools PUBLIC gemello_live)

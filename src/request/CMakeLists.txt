gemello_layer(request PUBLIC gemello_machine)

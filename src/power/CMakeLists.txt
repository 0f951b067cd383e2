gemello_layer(power PUBLIC gemello_request)

gemello_layer(trace PUBLIC gemello_request)

gemello_layer(sched PUBLIC gemello_request)

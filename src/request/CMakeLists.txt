gemello_layer(request PUBLIC gemello_machine)
target_compile_options(gemello_request PRIVATE $<$<CONFIG:Release>:-O3>)

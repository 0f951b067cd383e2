gemello_layer(power PUBLIC gemello_request)
target_compile_options(gemello_power PRIVATE $<$<CONFIG:Release>:-O3>)

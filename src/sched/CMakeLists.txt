gemello_layer(sched PUBLIC gemello_power)
target_compile_options(gemello_sched PRIVATE $<$<CONFIG:Release>:-O3>)

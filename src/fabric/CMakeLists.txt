gemello_layer(fabric PUBLIC gemello_machine PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(gemello_fabric PRIVATE $<$<CONFIG:Release>:-O3>)

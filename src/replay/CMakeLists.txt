gemello_layer(replay PUBLIC gemello_sched gemello_trace gemello_storage PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(gemello_replay PRIVATE $<$<CONFIG:Release>:-O3>)

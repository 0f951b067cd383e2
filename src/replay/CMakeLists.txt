gemello_layer(replay PUBLIC gemello_sched gemello_trace gemello_storage gemello_page PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
target_compile_options(gemello_replay PRIVATE $<$<CONFIG:Release>:-O3>)

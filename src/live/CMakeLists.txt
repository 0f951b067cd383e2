gemello_layer(live PUBLIC gemello_sched gemello_placement PRIVATE gemello_trace msgpackc SQLiteCpp nlohmann_json::nlohmann_json Threads::Threads)

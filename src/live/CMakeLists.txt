gemello_layer(live PUBLIC gemello_sched PRIVATE SQLiteCpp nlohmann_json::nlohmann_json Threads::Threads)

gemello_layer(study PUBLIC gemello_replay PRIVATE gemello_live nlohmann_json::nlohmann_json Threads::Threads)

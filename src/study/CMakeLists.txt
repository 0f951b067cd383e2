gemello_layer(study PUBLIC gemello_replay PRIVATE nlohmann_json::nlohmann_json)

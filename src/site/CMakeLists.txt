gemello_layer(site PUBLIC gemello_machine PRIVATE nlohmann_json::nlohmann_json)

gemello_layer(site PUBLIC gemello_fabric PRIVATE nlohmann_json::nlohmann_json)

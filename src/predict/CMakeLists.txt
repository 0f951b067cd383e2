gemello_layer(predict PUBLIC gemello_storage PRIVATE nlohmann_json::nlohmann_json)

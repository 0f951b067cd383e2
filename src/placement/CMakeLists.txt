gemello_layer(placement PUBLIC gemello_request PRIVATE nlohmann_json::nlohmann_json)

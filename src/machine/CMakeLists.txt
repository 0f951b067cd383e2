gemello_layer(machine PUBLIC gemello_base PRIVATE tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json)

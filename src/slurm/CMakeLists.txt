gemello_layer(slurm PUBLIC gemello_live PRIVATE nlohmann_json::nlohmann_json)

gemello_layer(advise PUBLIC gemello_slurm gemello_trace PRIVATE nlohmann_json::nlohmann_json)

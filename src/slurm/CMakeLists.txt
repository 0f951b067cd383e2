gemello_layer(slurm PUBLIC gemello_mpi PRIVATE nlohmann_json::nlohmann_json)

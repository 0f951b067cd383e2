gemello_layer(slurm PUBLIC gemello_mpi PRIVATE gemello_site nlohmann_json::nlohmann_json)

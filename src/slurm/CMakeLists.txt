gemello_layer(slurm PUBLIC gemello_mpi gemello_page PRIVATE gemello_site nlohmann_json::nlohmann_json)

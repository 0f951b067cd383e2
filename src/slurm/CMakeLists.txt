gemello_layer(slurm PUBLIC gemello_live)

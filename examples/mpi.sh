#!/bin/bash
# Builds an MPI program, and starts it on two nodes: by srun, and then by mpirun.
#SBATCH --job-name=mpi
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --cpus-per-task=8
#SBATCH --gres=gpu:2
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out
set -e

module load openmpi
mpicc -x c -o hello - <<'END'
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
    char node[MPI_MAX_PROCESSOR_NAME];
    int rank, sum, length;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Get_processor_name(node, &length);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("rank %d on %s: the ranks add up to %d\n", rank, node, sum);
    return MPI_Finalize();
}
END
srun --cpus-per-task=8 ./hello
mpirun --map-by socket:PE=8 ./hello

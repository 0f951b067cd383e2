#!/bin/bash
# Runs the HPC Challenge benchmarks of Debian's package hpcc on four ranks over two nodes, and prints their own verdict.
# The speeds in hpccoutf.txt are those of your computer.
#SBATCH --job-name=hpcc
#SBATCH --account=project
#SBATCH --partition=dcgp_usr_prod
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out
set -e

# hpcc reads a value from each line. This is HPL of order 1,000 in blocks of 80 on a grid of 2 by 2, tuned as usual.
{
    printf '%s\n' "HPC Challenge" "four ranks" HPL.out 8 1 1000 1 80 0 1 2 2
    printf '%s\n' 16.0 1 2 1 4 1 2 1 1 1 1 1 1 2 64 0 0 1 8 "PTRANS" 0 1200 0 40
} > hpccinf.txt
rm -f hpccoutf.txt
srun hpcc
grep -E '^(Success|CommWorldProcs|HPL_N)=' hpccoutf.txt

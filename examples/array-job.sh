#!/bin/sh
# Eight tasks on DCGP, four at a time. Each counts the primes among its 10,000 numbers.
#SBATCH --job-name=primes
#SBATCH --account=project
#SBATCH --partition=dcgp_usr_prod
#SBATCH --array=0-7%4
#SBATCH --cpus-per-task=56
#SBATCH --mem=64G
#SBATCH --time=00:05:00
#SBATCH --output=%x-%A_%a.out

first=$((SLURM_ARRAY_TASK_ID * 10000))
last=$((first + 9999))
seq "$first" "$last" | factor | {
    count=0
    while read -r _ factor more; do
        if [ -n "$factor" ] && [ -z "$more" ]; then count=$((count + 1)); fi
    done
    echo "$count primes from $first to $last, counted on $SLURMD_NODENAME"
}

#!/bin/bash
# Works in the node's own temporary space, keeps the result in the project's folder, and looks at the budget.
#SBATCH --job-name=site
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --cpus-per-task=16
#SBATCH --gres=gpu:2
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out
set -e

nvidia-smi -L
df -h "$TMPDIR"
echo "made on $(hostname)" > "$TMPDIR/result"
cp "$TMPDIR/result" "$WORK/result-$SLURM_JOB_ID"
cindata
saldo -b

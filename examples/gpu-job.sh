#!/bin/sh
# Two Booster nodes, with a task for each of their four GPUs.
#SBATCH --job-name=gpu-job
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --qos=boost_qos_dbg
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --gpus-per-task=1
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out

echo "job $SLURM_JOB_ID has $SLURM_JOB_NODELIST"
# shellcheck disable=SC2016 # Each task expands its own variables.
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" sh -c \
    'echo "rank $SLURM_PROCID on $SLURMD_NODENAME sees GPU $CUDA_VISIBLE_DEVICES"' | sort

#!/bin/sh
# Leonardo refuses this one: more than 64 Booster nodes need --qos=boost_qos_bprod.
#SBATCH --job-name=too-big
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --nodes=128
#SBATCH --gres=gpu:4
#SBATCH --time=01:00:00

echo "job $SLURM_JOB_ID has $SLURM_JOB_NUM_NODES nodes: $SLURM_JOB_NODELIST"

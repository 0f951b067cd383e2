#!/bin/bash
# Leonardo accepts this one, and it would not do what was meant. See what `gemello check` says of it.
#SBATCH --job-name=slips
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --gres=gpu:1
#SBATCH --cpus-per-task=32
#SBATCH --time=1:30
#SBATCh --mail-type=END

pip install torch
python train.py

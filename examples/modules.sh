#!/bin/bash
# Loads modules of Leonardo, and one of the user's own. It needs Lmod or Environment Modules on the host.
#SBATCH --job-name=modules
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --gres=gpu:1
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out
set -e

module load profile/deeplrn
module load cineca-ai/4.3.0
srun python --version

mkdir -p "$WORK/modules/my-tool"
printf '#%%Module\nsetenv MY_TOOL /opt/my-tool\n' > "$WORK/modules/my-tool/1.0"
module use "$WORK/modules"
module load my-tool
echo "my-tool is at $MY_TOOL"
module list

#!/bin/bash
# Builds a small image, and runs it on two nodes with Singularity's command and with Pyxis's option.
# It needs Apptainer or Singularity on the host, and Debian's busybox-static.
#SBATCH --job-name=container
#SBATCH --account=project
#SBATCH --partition=boost_usr_prod
#SBATCH --nodes=2
#SBATCH --gres=gpu:1
#SBATCH --time=00:10:00
#SBATCH --output=%x-%j.out
set -e

root=$TMPDIR/root
mkdir -p "$root"/{bin,etc}
cp "$(command -v busybox)" "$root/bin"
ln -s busybox "$root/bin/sh"
touch "$root"/etc/{group,passwd}
echo 'a small image' > "$root/etc/about"
singularity --silent build --force "$WORK/small.sif" "$root"

# shellcheck disable=SC2016 # The container expands it.
report='echo "$0: $(busybox cat /etc/about) on $(busybox hostname)"'
srun singularity --silent exec "$WORK/small.sif" sh -c "$report" Apptainer
srun --container-image="$WORK/small.sif" sh -c "$report" Pyxis

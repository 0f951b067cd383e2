#!/usr/bin/env bash
# usage: samples.sh NAME...
# Makes those of the named files that the manual expects its reader to have. Traces are short, whatever their names.
set -euo pipefail

# job_script FILE DIRECTIVE...
job_script() { { echo '#!/bin/bash' && printf '#SBATCH %s\n' "${@:2}" && echo 'srun true'; } > "$1"; }

for name; do
    case $name in
        job.sh | couple.sh) job_script "$name" --account=project --time=10 ;;
        train.sh) job_script train.sh --account=project --partition=boost_usr_prod --gres=gpu:1 --cpus-per-task=32 --time=10:00:00 ;;
        osc-job.sh) job_script "$name" --account=PAS1234 --nodes=1 --gpus-per-node=1 --time=1:00:00 ;;
        jobs) mkdir jobs && job_script jobs/small.sh --account=PAS1234 --nodes=1 --gpus-per-node=1 ;;
        month.sacct | year.sacct) gemello generate --jobs 5000 --out "$name" ;;
        year.sacct.gz) gemello generate --jobs 5000 | gzip > "$name" ;;
        KTH-SP2-1996.swf.gz) printf '; MaxProcs: 100\n1 0 0 60 4 -1 -1 4 120 -1 1 1 1 -1 -1 -1 -1 -1\n' | gzip > "$name" ;;
        prices.csv) printf 'time,price,carbon\n00:00,0.18,310\n08:00,0.27,280\n' > "$name" ;;
        site.toml) gemello describe --toml > "$name" ;;
        slurm-etc) gemello export slurm -m wilson --out "$name" ;;
    esac
done > /dev/null

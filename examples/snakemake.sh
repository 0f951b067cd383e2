#!/bin/bash
# Has Snakemake 7 submit two jobs, and a third that joins their results. Run it in a twin's shell, in an empty folder:
#     gemello shell --ephemeral -- examples/snakemake.sh
set -e

cat > Snakefile <<'END'
rule report:
    input: "small.txt", "large.txt"
    output: "report.txt"
    shell: "cat {input} > {output}"

rule measure:
    output: "{size,small|large}.txt"
    threads: lambda wildcards: {"small": 2, "large": 16}[wildcards.size]
    shell: "echo {wildcards.size} had $SLURM_CPUS_ON_NODE cores > {output}"
END
snakemake --slurm --jobs 2 --cores 32 --scheduler greedy --max-status-checks-per-second 1 \
    --default-resources slurm_account=project slurm_partition=dcgp_usr_prod runtime=10
cat report.txt

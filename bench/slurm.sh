# shellcheck shell=bash
# The twin of Leonardo beside real Slurm in its sandbox, which needs root.

# run_workload LAUNCHER...: the workload's lines, with the time until it was ready.
run_workload() {
    local start=$EPOCHREALTIME
    "$@" -- slurm-workload | awk -v start="$start" '$1 == "ready" { $2 -= start } { print }'
}

# side_by_side NAME WHAT LEAST_RATIO
side_by_side() {
    local real twin
    real=$(awk -v name="$1" '$1 == name { print $2 }' real.times)
    twin=$(awk -v name="$1" '$1 == name { print $2 }' twin.times)
    report "$2: $(calculate "$real" 3) s against $(calculate "$twin" 3) s" "$(calculate "$real / $twin" 1)" times ">= $3"
}

bench_slurm() {
    ../../scripts/setup-slurm
    rm -rf leonardo state
    cp -r "$SHARED/reference/leonardo" leonardo
    chmod -R u+w leonardo
    echo MaxJobCount=20000 >> leonardo/slurm.conf
    run_workload "$SHARED/reference/slurm-sandbox" leonardo > real.times
    # Not --ephemeral, whose commits do not wait for the disk.
    run_workload gemello shell --strict --state state > twin.times
    gemello stop --state state > /dev/null
    side_by_side ready 'start-up' 50
    side_by_side sbatch '1,000 sbatch' 2
    side_by_side squeue 'squeue of 10,000' 2
    side_by_side array 'array of 500' 2
}

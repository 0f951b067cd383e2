# shellcheck shell=bash
# What a machine file's policy does in a live twin, where real Slurm's recordings cannot show it.
# shellcheck disable=SC2016

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

# start_small [LINE...]: two nodes of four cores, on which the partition `high` preempts `low`.
start_small() {
    cat >small.toml <<'END'
format = 1
name = "small"
default_partition = "low"
[node_types.plain]
nodes = "n[1-2]"
cores = 4
memory = "4G"
[partitions.high]
nodes = "n[1-2]"
priority_tier = 2
default_memory_per_cpu = "100M"
[partitions.low]
nodes = "n[1-2]"
default_memory_per_cpu = "100M"
END
    printf '%s\n' "$@" >>small.toml
    start_twin -m small.toml
    export GEMELLO_STATE=$twin
}

start_preempting() { start_small "${@:2}" '[preemption]' 'by = "partition"' "mode = \"$1\""; }
shown() { squeue -h -t all -j "$1" -o "$2"; }
kill_daemon() { kill -KILL "$(twin_status .pid)"; }

# Submits a job that has both nodes, and notes its process in the file `pid`.
victim() {
    submit -N2 -n8 -t 60 --wrap 'echo $$ >pid; exec sleep 1000'
    eventually test -s pid
}

is_stopped() { [[ $(cut -d' ' -f3 "/proc/$1/stat") == T ]]; }
is_going() { ! is_stopped "$1"; }

test_a_grace_time_outlasts_the_daemon() {
    start_preempting requeue 'grace_time = "10m"'
    local low high
    low=$(victim)
    high=$(submit -p high -N2 -n8 --wrap 'sleep 1000')
    gemello advance 6m
    assert_equal "$(shown "$low" %T) $(shown "$high" %T)" 'RUNNING PENDING'
    kill_daemon
    squeue >/dev/null
    gemello advance 5m
    assert_equal "$(shown "$low" '%T %r') $(shown "$high" %T)" 'PENDING BeginTime RUNNING'
    assert_equal "$(sacct -DXnP -j "$low" -o State | xargs)" 'PREEMPTED PENDING'
}

test_a_suspended_victim_stops_keeps_its_time_and_outlasts_the_daemon() {
    start_preempting suspend
    local low high
    low=$(victim)
    gemello advance 20m
    high=$(submit -p high -N2 -n8 -t 120 --wrap 'sleep 1000')
    eventually is_stopped "$(<pid)"
    gemello advance 50m
    kill_daemon
    assert_equal "$(shown "$low" %T) $(shown "$high" %T)" 'SUSPENDED RUNNING'
    gemello advance 30m
    sacctmgr -i add account other >/dev/null
    assert_fails 1 'disabled' scontrol resume "$low"
    gemello advance 10m
    scancel "$high"
    eventually is_going "$(<pid)"
    gemello advance 38m
    assert_equal "$(shown "$low" %T)" RUNNING
    gemello advance 3m
    assert_equal "$(sacct -XnP -j "$low" -o State,Elapsed)" 'TIMEOUT|01:00:00'
}

test_a_suspended_victim_can_be_cancelled() {
    start_preempting suspend
    local low high
    low=$(victim)
    high=$(submit -p high -N2 -n8 --wrap 'sleep 1000')
    eventually in_state "$low" SUSPENDED
    scancel "$low"
    eventually in_state "$low" CANCELLED
    scancel "$high"
    assert_equal "$(srun -Q -N2 -n8 true && echo free)" free
}

test_an_interactive_job_is_cancelled_where_others_are_requeued() {
    start_preempting requeue
    srun -N2 -n8 sh -c 'touch up; exec sleep 1000' 2>said &
    eventually test -e up
    sbatch -QW -p high -N2 -n8 --wrap true
    wait $! && fail 'srun succeeded'
    assert_contains "$(<said)" 'DUE TO PREEMPTION'
    assert_equal "$(sacct -XnP -o State | xargs)" 'PREEMPTED COMPLETED'
}

test_a_new_twin_has_the_files_reservations_outages_and_partition_states() {
    start_small 'state = "down"' \
        '[reservations.nightly]' 'nodes = "n1"' 'start = "2h"' 'duration = "1h"' 'every = "1d"' 'users = ["nobody"]' \
        '[failures.outages.broken]' 'nodes = "n2"' 'start = "0s"' 'reason = "no power"'
    local low long
    assert_equal "$(sinfo -h -p high -n n2 -o '%t %E')" 'down no power'
    low=$(submit -t 5 --wrap true)
    assert_equal "$(shown "$low" %r)" PartitionDown
    scontrol update PartitionName=low State=UP
    eventually in_state "$low" COMPLETED
    gemello advance 1d2h30m
    assert_contains "$(scontrol -o show reservation nightly)" 'Flags=DAILY,SPEC_NODES TRES=cpu=4 Users=nobody'
    assert_equal "$(sinfo -h -p high -n n1 -o %t)" resv
    long=$(submit -t 2-0 --wrap true)
    sbatch -Q -t 60 --wrap 'touch ran'
    gemello advance 1h
    eventually test -e ran
    assert_equal "$(shown "$long" %T)" PENDING
    scontrol update NodeName=n2 State=RESUME
    eventually in_state "$long" COMPLETED
}

test_licences_stay_taken_when_the_daemon_is_killed() {
    start_small '[licenses]' 'tool = 3'
    local first second
    first=$(submit -L tool:2 --wrap 'sleep 1000')
    second=$(submit -L tool:2 --wrap true)
    kill_daemon
    assert_equal "$(shown "$second" %r)" Licenses
    assert_contains "$(scontrol show licenses)" 'Total=3 Used=2 Free=1'
    scancel "$first"
    eventually in_state "$second" COMPLETED
}

test_check_knows_the_machines_licences() {
    start_small '[licenses]' 'tool = 3'
    printf '#!/bin/sh\n#SBATCH -t 5\ntrue\n' >job.sh
    assert_equal "$(gemello check --json job.sh -- -L tool:3 | jq -r .verdict)" accepted
    assert_fails 1 'asks for 4 licences of tool, but small has 3' gemello check job.sh -- -L tool:4
    assert_fails 1 "small has no licence 'tol'" gemello check job.sh -- -L tol:2
}

test_a_hurried_jump_still_ends_a_job_at_its_limit() {
    start_small
    local job
    job=$(submit -t 10 --wrap 'sleep 1000')
    gemello advance --hurry 11m
    assert_equal "$(sacct -XnP -j "$job" -o State,Elapsed)" 'TIMEOUT|00:10:00'
}

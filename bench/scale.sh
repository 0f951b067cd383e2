# shellcheck shell=bash
# How the twin's costs grow with its queue and its machine. Each figure is a ratio of two that were taken together.
# A target is one and a half times what a flat or a linear cost would give.

# write_machine NODES: in cells of 1,000.
write_machine() {
    cat > "$1.toml" << EOF
format = 1
name = "scale"
default_partition = "all"
node_types.compute = { nodes = "n[1-$1]", cores = 32, memory = "128G", nic = { port_gbit_s = 100 } }
partitions.all = { nodes = "compute", max_time = "1-00:00:00", default_time = "01:00:00", default_memory_per_cpu = "2G" }
qos.normal = {}
qos.single = { per_user = { nodes = 1 } }
priority = { weight_age = 1000, weight_fair_share = 1000, weight_job_size = 1000 }

[fabric]
topology = "dragonfly+"
leaf_ports = 128
spine_ports = 256
link_gbit_s = 100

[fabric.cells.all]
count = $(($1 / 1000))
leaf_uplinks = 25
spine_uplinks = 160
racks.compute = { count = 25, nodes = "compute", leaves = [40], spines = 1 }
EOF
}

# write_burst JOBS: a trace of jobs that come at once, from 1,000 users, on 2 to 500 nodes, with 1,439 time limits.
write_burst() {
    awk -v jobs="$1" 'BEGIN {
        print "JobID|User|Account|Submit|ElapsedRaw|TimelimitRaw|NNodes"
        for (i = 0; i < jobs; ++i) printf "%d|u%d|a%d|0|60|%d|%d\n", i + 1, i % 1000, i % 1000 / 4, 1 + i % 1439, 2 + i % 499
    }' > "$1.sacct"
}

# open_twin NAME OPTION...: its state folder is NAME.
open_twin() {
    rm -rf "$1"
    gemello shell --state "$1" "${@:2}" -- true
}

close_twins() {
    local twin
    for twin; do gemello stop --state "$twin" > /dev/null && rm -rf "$twin"; done
}

# at_twin NAME COMMAND...
at_twin() { GEMELLO_STATE=$PWD/$1 PATH=$PWD/$1/bin:$PATH "${@:2}"; }
submit_to() { at_twin "$1" sbatch -Q -o /dev/null "${@:2}"; }
daemon_of() { gemello status --state "$1" --json | jq .pid; }
peak_mib() { awk '/^VmHWM/ { print $2 / 1024 }' "/proc/$(daemon_of "$1")/status"; }

expect_pending() {
    [[ $(gemello status --state "$1" --json | jq .pending) == "$2" ]] || { echo "$1 has not $2 jobs pending" >&2 && false; }
}

# time_at NAME RUNS COMMAND: prints the median latency, the daemon's CPU time, and that with the command's, in ms a run.
time_at() {
    local pid before
    pid=$(daemon_of "$1")
    before=$(cpu_ns "$pid")
    at_twin "$1" hyperfine --shell none --runs "$2" --export-json times.json "$3" &> /dev/null
    jq -r --argjson daemon "$(calculate "($(cpu_ns "$pid") - $before) / 1e6 / $2" 4)" \
        '.results[0] | "\(1000 * .median) \($daemon) \($daemon + 1000 * (.user + .system))"' times.json
}

# growth WHAT SMALL LARGE UNIT [TEST]
growth() {
    local digits=$(($(calculate "($3 < 100)" 0) * 2))
    report "$1: $(calculate "$2" $digits), $(calculate "$3" $digits) $4" "$(calculate "$3 / $2")" times "${@:5}"
}

# cpu_growth WHAT RUNS COMMAND TEST: from the twin `small` to the twin `large`.
cpu_growth() {
    local small large
    small=$(time_at small "$2" "$3")
    large=$(time_at large "$2" "$3")
    growth "  $1" "${small##* }" "${large##* }" ms "$4"
}

# sbatch_growth WHAT OPTION...
sbatch_growth() {
    local small large
    read -ra small <<< "$(time_at small 100 "sbatch -o /dev/null ${*:2} --wrap true")"
    read -ra large <<< "$(time_at large 100 "sbatch -o /dev/null ${*:2} --wrap true")"
    growth "  $1" "${small[0]}" "${large[0]}" ms '<= 1.5'
    growth "    the daemon's CPU" "${small[1]}" "${large[1]}" ms
}

# arrays_waiting_for WHAT MAX_JOBS RUNNING WAITING: the last two are options of sbatch.
arrays_waiting_for() {
    local twin array running waiting
    local -A arrays=([small]=1 [large]=100)
    read -ra running <<< "$3"
    read -ra waiting <<< "$4"
    for twin in small large; do
        open_twin $twin -m 5000.toml --max-jobs "$2"
        [[ $3 != *--reservation* ]] || at_twin $twin scontrol create reservation ReservationName=class StartTime=now \
            Duration=600 Nodes=n1 Accounts=project > /dev/null
        submit_to $twin --exclusive "${running[@]}" --wrap 'sleep 999'
        for ((array = 0; array < arrays[$twin]; ++array)); do submit_to $twin -a 1-1000 "${waiting[@]}" --wrap true; done
        expect_pending $twin $((1000 * arrays[$twin]))
    done
    sbatch_growth "$1" "$4"
    close_twins small large
}

# queue_burst NAME JOBS: they wait behind a job that leaves one node.
queue_burst() {
    write_burst "$2"
    open_twin "$1" -m 5000.toml
    submit_to "$1" -N 4999 --exclusive --wrap 'sleep 999'
    gemello shell --state "$1" --load "$2.sacct" -- true
    expect_pending "$1" "$2"
}

# restart_ms NAME
restart_ms() {
    local old
    old=$(daemon_of "$1")
    kill -KILL "$old"
    while [[ -e /proc/$old ]]; do sleep 0.01; done
    calculate "$(cpu_ns "$(daemon_of "$1")") / 1e6"
}

# idle_ms NAME SECONDS
idle_ms() {
    local pid before
    pid=$(daemon_of "$1")
    sleep 0.1
    before=$(cpu_ns "$pid")
    sleep "$2"
    calculate "($(cpu_ns "$pid") - $before) / 1e6"
}

scale_of_queue() {
    echo 'sbatch behind 1,000 and 100,000 jobs that wait'
    arrays_waiting_for 'for resources' 64 -N5000 -N2
    arrays_waiting_for 'for a hold' 64 -N1 -H
    arrays_waiting_for 'for a dependency' 64 -N1 '-d afterok:1 --kill-on-invalid-dep=yes'
    arrays_waiting_for 'for a begin time' 64 -N1 '-b now+1day'
    arrays_waiting_for 'for a QOS limit' 64 '-q single' '-q single --exclusive'
    arrays_waiting_for "for the host's cap" 1 -N1 -N1
    arrays_waiting_for 'for a named node' 64 '-w n1' '-w n1'
    arrays_waiting_for 'in a reservation' 64 --reservation=class --reservation=class
    queue_burst small 1000
    queue_burst large 100000
    sbatch_growth 'of many users and shapes' -N2 --exclusive

    echo 'CPU time of a command and the daemon, with 1,000 and 100,000 of those'
    cpu_growth 'squeue -j' 30 'squeue -j 500' '<= 1.5'
    cpu_growth 'scontrol show job' 30 'scontrol show job 500' '<= 1.5'
    cpu_growth 'sacct -j' 30 'sacct -j 500' '<= 1.5'
    cpu_growth sinfo 30 sinfo '<= 1.5'
    cpu_growth 'sbatch and scancel' 30 "sh -c 'scancel \$(sbatch --parsable -N2 --wrap true)'" '<= 1.5'
    cpu_growth 'a job, from start to end' 30 'env GEMELLO_USER=root sbatch -W -o /dev/null --nice=-9999 --wrap true' '<= 1.5'
    report '  CPU time of the idle daemon in 2 s' "$(idle_ms large 2)" ms
    close_twins small

    echo 'The same, with 10,000 and 100,000'
    queue_burst small 10000
    growth "  the daemon's memory" "$(peak_mib small)" "$(peak_mib large)" MiB '<= 15'
    cpu_growth squeue 2 squeue '<= 15'
    cpu_growth sacct 2 'sacct -a' '<= 15'
    growth '  a restart' "$(restart_ms small)" "$(restart_ms large)" ms '<= 15'
    cpu_growth 'scancel of all' 1 'env GEMELLO_USER=root scancel -t pending' '<= 15'
    expect_pending large 0
    close_twins small large
}

# command_growth WHAT RUNS COMMAND: its CPU time, where {nodes} is 5000 and 160000.
command_growth() {
    local times
    hyperfine --shell none --runs "$2" -L nodes 5000,160000 --export-json times.json "$3" &> /dev/null
    read -ra times <<< "$(jq -r '[.results[] | 1000 * (.user + .system)] | join(" ")' times.json)"
    growth "  $1" "${times[@]}" ms '<= 48'
}

scale_of_machine() {
    echo 'CPU time on 5,000 and 160,000 nodes'
    printf '#!/bin/sh\n#SBATCH -N 64 -t 10\nsrun hostname\n' > job.sh
    gemello generate -m 5000.toml --days 2 --out days.sacct &> /dev/null
    command_growth 'gemello shell' 5 'gemello shell --ephemeral -m {nodes}.toml -- true'
    command_growth 'gemello describe' 5 'gemello describe -m {nodes}.toml'
    command_growth 'gemello check' 5 'gemello check -m {nodes}.toml job.sh'
    command_growth 'gemello replay' 1 'gemello replay -m {nodes}.toml days.sacct --out out'
    open_twin small -m 5000.toml
    open_twin large -m 160000.toml
    cpu_growth sbatch 100 'sbatch -H --wrap true' '<= 1.5'
    cpu_growth 'a job, from start to end' 30 'sbatch -W -o /dev/null --wrap true' '<= 1.5'
    cpu_growth sinfo 5 sinfo '<= 48'
    cpu_growth 'scontrol show node' 5 'scontrol show node n7' '<= 48'
    growth "  the daemon's memory" "$(peak_mib small)" "$(peak_mib large)" MiB '<= 48'
    close_twins small large
}

bench_scale() {
    write_machine 5000
    write_machine 160000
    scale_of_queue
    scale_of_machine
}

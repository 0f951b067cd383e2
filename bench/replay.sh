# shellcheck shell=bash
# Replays. Their inputs are made once, and kept.

# keep FILE COMMAND...: FILE is the output of COMMAND.
keep() {
    [[ -e $1 ]] && return
    echo "making $1" >&2
    "${@:2}" > "$1.part"
    mv "$1.part" "$1"
}

# replay_leonardo DAYS LOAD [OPTION...]: on one core. It sets $seconds and $mebibytes.
replay_leonardo() {
    local kibibytes
    keep "$1-$2.sacct" "$SHARED/bench/leonardo-trace" --days "$1" --load "$2"
    /usr/bin/time -o time.txt -f '%e %M' taskset -c 0 gemello replay "$1-$2.sacct" --out out "${@:3}" > /dev/null
    read -r seconds kibibytes < time.txt
    mebibytes=$((kibibytes / 1024))
}

audit() {
    report "  faults found by the audit" \
        "$("$SHARED/bench/audit-schedule" "$1" out/jobs.csv | sed -nE 's/^[0-9]+ jobs, ([0-9]+) faults.*/\1/p')" '' '== 0'
}

bench_year() {
    replay_leonardo 365 0.9
    year_seconds=$seconds
    report "a year of Leonardo, $(jq .jobs_run out/summary.json) jobs" "$seconds" s '<= 60'
    report '  peak memory' "$mebibytes" MiB '<= 1024'
    audit 365-0.9.sacct
}

# against_year WHAT DAYS LOAD MOST_TIMES
against_year() {
    [[ -v year_seconds ]] || bench_year
    replay_leonardo "$2" "$3"
    report "$1, $(jq .jobs_run out/summary.json) jobs" "$seconds" s
    report '  against the year' "$(calculate "$seconds / $year_seconds")" times "<= $4"
    report '  peak memory' "$mebibytes" MiB '<= 1024'
}

bench_overload() {
    against_year 'a year at load 1.1' 365 1.1 5
    audit 365-1.1.sacct
}

bench_decade() { against_year 'ten years' 3650 0.9 12; }

bench_easy() {
    local log name jobs
    for log in "$SHARED"/traces/*.swf.gz; do
        name=$(basename "$log" .gz)
        keep "$name" repeat-swf "$log" 1000000
        hyperfine --shell none --runs 7 --warmup 1 --prepare 'rm -rf out' --export-json times.json \
            {'','taskset -c 0 '}"gemello replay $name --policy easy --out out" &> /dev/null
        jobs=$(jq .jobs_run out/summary.json)
        report "easy, $name" "$(calculate "$jobs / $(median_s times.json)" 0)" jobs/s '>= 1000000'
        report '  on one core' "$(calculate "$jobs / $(median_s times.json 1)" 0)" jobs/s
    done
}

# The year with all of Slurm's policy at work.
bench_policy() {
    local settings=(
        scheduling.topology=true scheduling.backfill_per_user=20
        preemption.by=qos preemption.mode=requeue preemption.exempt_time=10m
        qos.boost_qos_dbg.preempts=normal qos.dcgp_qos_dbg.preempts=normal qos.normal.grace_time=2m
        'reservations.monthly={nodes = "ALL", start = "20d", duration = "8h", every = "30d", maintenance = true}'
        'reservations.daily={nodes = "lrdn[0001-0032]", start = "9h", duration = "4h", every = "1d"}'
        failures.node_mtbf=1000d failures.repair_time=8h
        node_types.booster.weight=10 node_types.dcgp.weight=5
        qos.normal.per_user_run_minutes.cpus=20000000 qos.normal.per_account_run_minutes.cpus=40000000
        priority.weight_job_size=500 priority.weight_partition=500 priority.weight_association=500
        'priority.weight_tres={cpus = 500, memory = 100, gpus = 1000}'
    ) setting options=()
    for setting in "${settings[@]}"; do options+=(--set "$setting"); done
    replay_leonardo 365 0.9 "${options[@]}"
    report "the year with all policy, $(jq .jobs_run out/summary.json) jobs" "$seconds" s '<= 60'
    report '  peak memory' "$mebibytes" MiB '<= 1024'
    report '  jobs that never ran' "$(jq '.jobs_read - .jobs_run' out/summary.json)" '' '== 0'
    report '  preemptions' "$(jq .preemptions out/summary.json)" '' '> 0'
    report '  runs that a node failure ended' "$(jq .runs_failed out/summary.json)" '' '> 0'
}

# capped_year WHAT SETTING...: beside the plain year.
capped_year() {
    local setting options=()
    for setting in "${@:2}"; do options+=(--set "$setting"); done
    replay_leonardo 365 0.9 "${options[@]}"
    report "the year with $1" "$seconds" s
    report '  against the year' "$(calculate "$seconds / $year_seconds")" times '<= 2'
    report '  peak power' "$(jq '.peak_power_w | floor' out/summary.json)" W '<= 6000000'
    report '  time with lower clocks' "$(jq '.power | .slowed_s / .span_s * 100 | round' out/summary.json)" %
}

bench_power() {
    [[ -v year_seconds ]] || bench_year
    capped_year 'a cap of 6 MW' power.cap=6MW
    capped_year 'that cap kept by delay' power.cap=6MW power.keep_cap_by=delay
    capped_year 'that cap, 5 MW by day, suspended nodes' power.cap=6MW power.suspend_after=30m \
        'power.caps.day={cap = "5MW", start = "10h", duration = "6h", every = "1d"}'
}

# What it costs and changes if backfill names the nodes of its reservations, as Slurm's does.
bench_named() {
    local named
    for named in 0 32 500; do
        replay_leonardo 14 0.9 --set "scheduling.backfill_named=$named"
        report "14 days with $named reservations named" "$seconds" s
        report '  mean wait' "$(jq '.mean_wait_s | round' out/summary.json)" s
        report '  CPUs used' "$(jq '.utilization * 1000 | round / 10' out/summary.json)" %
    done
}

# One core and two take turns, so that a change in the host's load falls on both.
bench_sweep() {
    local cpus round
    keep 90-0.9.sacct "$SHARED/bench/leonardo-trace" --days 90 --load 0.9
    rm -f sweep-times-*
    for round in 1 2 3; do
        for cpus in 0 0,1; do
            rm -rf "sweep-$cpus"
            /usr/bin/time -a -o "sweep-times-$cpus" -f %e taskset -c "$cpus" gemello sweep 90-0.9.sacct \
                --set priority.weight_age=1000,10000 --seeds 6 --out "sweep-$cpus" > /dev/null
        done
        diff -r sweep-0 sweep-0,1 > /dev/null || { echo "the results differ in round $round" >&2 && return 1; }
    done
    local one two
    one=$(sort -n sweep-times-0 | sed -n 2p)
    two=$(sort -n sweep-times-0,1 | sed -n 2p)
    report 'a sweep of 12 runs of 90 days, on one core' "$one" s
    report '  on two' "$two" s
    report '  as fast' "$(calculate "$one / $two")" times '>= 1.8'
}

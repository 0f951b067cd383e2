# shellcheck shell=bash
# The flow solver at full size, beside SimGrid, and in a replay.

# booster_pattern NAME ROUTING MOST_SECONDS
booster_pattern() {
    local kibibytes
    /usr/bin/time -o time.txt -f '%e %M' gemello fabric traffic --pattern "$1" --nodes booster --routing "$2" > /dev/null
    read -r seconds kibibytes < time.txt
    report "$1 over the Booster, $2 routing" "$seconds" s "<= $3"
    report '  peak memory' $((kibibytes / 1024)) MiB '<= 2048'
}

bench_fabric() {
    local routing
    for routing in adaptive static valiant; do
        booster_pattern permutation $routing 1
        booster_pattern alltoall $routing 10
    done
    replay_leonardo 30 0.9 --contention
    report "a month of Leonardo with contention, $(jq .jobs_run out/summary.json) jobs" "$seconds" s '<= 60'
    replay_leonardo 30 0.9 --pattern alltoall --communication 0.5 --io 0.3
    report '  with links and storage overloaded' "$seconds" s '<= 60'
}

# beside_simgrid COUNT [--starts SECONDS]
beside_simgrid() {
    local result apart twin_s simgrid_s
    ../../scripts/setup libsimgrid-dev
    result=$(against-simgrid leonardo "$@")
    read -r apart twin_s simgrid_s <<< "$result"
    report "$1 flows: $(calculate "$twin_s" 3) s, and in SimGrid $(calculate "$simgrid_s" 1) s" "$(calculate "$simgrid_s / $twin_s" 0)" times '>= 10'
    report '  the greatest difference of a finish' "$apart" % '<= 0.1'
}

bench_simgrid() {
    local count
    for count in 1000 5000 10000; do beside_simgrid $count; done
    beside_simgrid 50000 --starts 5
}

# SimGrid takes hours.
bench_simgrid-large() { beside_simgrid 50000; }

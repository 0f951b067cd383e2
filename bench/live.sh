# shellcheck shell=bash
# The live twin of Leonardo.

# The nanoseconds for which a process's threads have run.
cpu_ns() { cat "/proc/$1"/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'; }

bench_live() {
    local timing=(hyperfine --shell none --runs 50 --warmup 3 --export-json times.json) pid before
    "${timing[@]}" 'gemello shell --ephemeral -- true' &> /dev/null
    report 'gemello shell --ephemeral -- true' "$(calculate "1000 * $(median_s times.json)" 1)" ms '< 100'

    gemello shell --ephemeral -- "${timing[@]}" 'sbatch --wait -o /dev/null --wrap true' &> /dev/null
    report 'sbatch --wait --wrap true' "$(calculate "1000 * $(median_s times.json)" 1)" ms '< 100'

    rm -rf state
    gemello shell --state state -- sbatch --wait -o /dev/null --wrap true &> /dev/null
    pid=$(gemello status --state state --json | jq .pid)
    sleep 1
    before=$(cpu_ns "$pid")
    sleep 10
    report 'CPU time of an idle daemon in 10 s' "$(calculate "($(cpu_ns "$pid") - $before) / 1e6")" ms '== 0'
    gemello stop --state state > /dev/null
}

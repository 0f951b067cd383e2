# shellcheck shell=bash
# Replays. Their inputs are made once, and kept.

# keep FILE COMMAND...: FILE is the output of COMMAND.
keep() {
    [[ -e $1 ]] && return
    echo "making $1" >&2
    "${@:2}" > "$1.part"
    mv "$1.part" "$1"
}

# replay_leonardo DAYS LOAD: on one core. It sets $seconds and $mebibytes.
replay_leonardo() {
    local kibibytes
    keep "$1-$2.sacct" "$SHARED/bench/leonardo-trace" --days "$1" --load "$2"
    /usr/bin/time -o time.txt -f '%e %M' taskset -c 0 gemello replay "$1-$2.sacct" --out out > /dev/null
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

# shellcheck shell=bash
# Reports, and the dashboard. Chromium draws them without a GPU.

measure_page() { node ../../web/tools/measure.js "$1" > page.json; }

# report_of WHAT TRACE: the replays with and without it share one core, so that the host's load falls on both alike.
report_of() {
    local round replay=(taskset -c 0 gemello replay "$2")
    for round in 1 2 3; do
        /usr/bin/time -f '%U %S' -o without.txt "${replay[@]}" --no-report --out bare > /dev/null &
        /usr/bin/time -f '%U %S' -o with.txt "${replay[@]}" --out out > /dev/null
        wait $!
        paste with.txt without.txt | awk '{ printf "%.2f\n", $1 + $2 - $3 - $4 }'
    done > added.txt
    report "the report of $1, $(jq .jobs_run out/summary.json) jobs" "$(calculate "$(stat -c %s out/report.html) / 1e6")" MB '< 5'
    report "  adds to the replay's CPU time, median of $round" "$(sort -g added.txt | sed -n 2p)" s '<= 2'
    measure_page out/report.html
    report '  opens in' "$(jq .open page.json)" ms '< 1000'
    report '  zooms in' "$(jq .zoom page.json)" ms
}

bench_report() {
    ../../scripts/setup-browser
    keep 380-0.9.sacct "$SHARED/bench/leonardo-trace" --days 380 --load 0.9
    report_of Leonardo 380-0.9.sacct
    keep CEA-Curie-2011-sample.swf repeat-swf "$SHARED/traces/CEA-Curie-2011-sample.swf.gz" 1000000
    report_of Curie CEA-Curie-2011-sample.swf
}

bench_dashboard() {
    local server
    ../../scripts/setup-browser
    gemello generate --days 3 --out days.sacct &> /dev/null
    rm -rf state served.json
    gemello shell --state state --load days.sacct -- gemello advance 37h > /dev/null
    gemello serve --state state --json > served.json &
    server=$!
    until [[ -s served.json ]]; do sleep 0.1; done
    measure_page "$(jq -r .url served.json)"
    report "the dashboard, with $(gemello status --state state --json | jq .running) jobs running, opens in" "$(jq .open page.json)" ms '< 1000'
    report '  draws the room in' "$(jq .room page.json)" ms '< 50'
    report '  asks the twin, and colours it anew, in' "$(jq .recolour page.json)" ms '< 200'
    report '  draws the fabric in' "$(jq .fabric page.json)" ms
    hyperfine --shell none --runs 10 --export-json times.json "curl -sf --noproxy '*' $(jq -r .metrics_url served.json)" &> /dev/null
    report '/metrics' "$(calculate "1000 * $(median_s times.json)" 0)" ms
    kill "$server"
    gemello stop --state state > /dev/null
}

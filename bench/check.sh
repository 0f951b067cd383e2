# shellcheck shell=bash
# `gemello check` on the users' scripts for Leonardo, good and bad.

bench_check() {
    local timing=(hyperfine --shell none --ignore-failure --warmup 3 --export-json ../times.json) scripts copy
    rm -rf scripts
    mkdir scripts
    mapfile -t scripts < <(awk -F'\t' '$2 == "leonardo" { print $1 }' "$SHARED/users/expected.tsv")
    for ((copy = 0; copy < 1000; ++copy)); do cp "$SHARED/users/scripts/${scripts[copy % ${#scripts[@]}]}" "scripts/$copy.sh"; done

    (cd scripts && "${timing[@]}" --runs 20 --parameter-scan copy 0 $((${#scripts[@]} - 1)) 'gemello check {copy}.sh' &> /dev/null)
    report 'check, the slowest script' "$(calculate "1000 * $(jq '[.results[].median] | max' times.json)" 1)" ms '< 20'
    (cd scripts && "${timing[@]}" --runs 10 "gemello check $(echo *.sh)" &> /dev/null)
    report 'check, 1,000 scripts in one call' "$(calculate "$(median_s times.json)")" s '< 1'
}

# shellcheck shell=bash

# field FILE NAME: a number at the top level of a JSON file.
field() { sed -n "s/^  \"$2\": \([0-9.]*\),\{0,1\}$/\1/p" "$1"; }

test_a_replay_runs_every_generated_job_at_the_load_asked_for() {
    local machine utilization
    for machine in leonardo ascend wilson ranger lonestar; do
        gemello generate -m "$machine" --days 7 --load 0.6 --out week.sacct --json >made.json
        gemello replay -m "$machine" week.sacct --out run >/dev/null
        assert_equal "$(field run/summary.json jobs_run)" "$(field made.json jobs)"
        assert_equal "$(field made.json jobs)" "$(($(wc -l <week.sacct) - 1))"
        utilization=$(field run/summary.json utilization)
        [[ $utilization == 0.5[4-9]* || $utilization == 0.6[01]* ]] || fail "$machine: utilization $utilization"
    done
}

test_a_pipe_a_packed_file_and_a_shuffled_file_replay_alike() {
    gemello generate -m wilson --jobs 500 --seed 3 | sort -s -t'|' -u -k7,7 | sort -s -n >jobs.sacct
    gemello replay -m wilson jobs.sacct --out plain >/dev/null
    gzip <jobs.sacct | gemello replay -m wilson /dev/stdin --out piped >/dev/null
    (head -n 1 jobs.sacct && tail -n +2 jobs.sacct | tac) | gzip >reversed.gz
    gemello replay -m wilson reversed.gz --out reversed >/dev/null
    cmp plain/jobs.csv piped/jobs.csv
    cmp plain/jobs.csv reversed/jobs.csv
}

test_a_truncated_trace_is_refused_and_leaves_no_output() {
    gemello generate -m wilson --jobs 5000 | gzip >whole.gz
    head -c -4 whole.gz >cut.gz
    assert_fails 2 "cut.gz: the file is damaged or cut short" gemello replay -m wilson cut.gz --out run
    [[ ! -e run ]] || fail "the replay left a folder"
}

test_a_file_gets_the_bytes_of_stdout() {
    assert_contains "$(gemello generate -m ascend --jobs 300 --seed 5 --out jobs.sacct)" "jobs.sacct: 300 jobs over"
    gemello generate -m ascend --jobs 300 --seed 5 | cmp - jobs.sacct
}

test_bad_usage_is_refused_and_leaves_the_file_alone() {
    echo kept >jobs.sacct
    assert_fails 2 "give --days or --jobs, not both" gemello generate --days 1 --jobs 1 --out jobs.sacct
    assert_fails 2 "--load" gemello generate --load 0 --out jobs.sacct
    assert_fails 2 "--load" gemello generate --load nan --out jobs.sacct
    assert_fails 2 "needs --out" gemello generate --json
    assert_fails 2 "cannot write" gemello generate --out missing/jobs.sacct
    assert_fails 2 "cannot write" bash -c 'gemello generate --jobs 1 >/dev/full'
    assert_equal "$(ls && cat jobs.sacct)" $'jobs.sacct\nkept'
}

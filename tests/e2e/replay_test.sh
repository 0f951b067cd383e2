# shellcheck shell=bash

# swf_job ID SUBMIT RUN PROCESSORS LIMIT
swf_job() { echo "$1 $2 -1 $3 $4 -1 -1 $4 $5 -1 1 7 3 -1 -1 -1 -1 -1"; }

# Job 2 must wait for job 1. Job 3 would delay job 4, which would not delay job 2. Job 5 passes its limit.
write_small_log() {
    echo '; MaxProcs: 4'
    swf_job 1 1000 100 3 100
    swf_job 2 1001 10 2 10
    swf_job 3 1002 10 4 10
    swf_job 4 1003 200 1 200
    swf_job 5 2000 50 1 20
}

starts() { tail -n +2 "$1/jobs.csv" | sort -n | cut -d, -f7 | xargs; }

test_each_textbook_policy_gives_its_own_schedule() {
    write_small_log > log.swf
    for policy in fcfs easy conservative; do gemello replay log.swf --policy "$policy" --out "$policy"; done
    assert_equal "$(starts fcfs)" '1000 1100 1110 1120 2000'
    assert_equal "$(starts easy)" '1000 1100 1203 1003 2000'
    assert_equal "$(starts conservative)" '1000 1100 1110 1120 2000'
}

test_an_swf_log_runs_under_easy_on_a_flat_machine_of_its_size() {
    write_small_log | gzip > log.swf.gz
    gemello replay log.swf.gz --out out --json > printed.json
    cmp printed.json out/summary.json
    assert_equal "$(jq -c '[.policy, .jobs_read, .jobs_run, .jobs_skipped, .mean_wait_s, .makespan_s]' printed.json)" \
        '["easy",5,5,{},60,1020]'
    assert_equal "$(jq '.utilization * 4 * 1020 | round' printed.json)" 580
    assert_equal "$(head -2 out/jobs.csv | cut -d, -f1-3,6-14)" \
        $'job_id,user,account,submit,start,end,state,nodes,cpus,gpus,memory_mib,nodelist\n1,7,3,1000,1000,1100,COMPLETED,3,3,0,0,p[1-3]'
    assert_equal "$(tail -1 out/jobs.csv | cut -d, -f8,9)" '2020,TIMEOUT'
}

test_a_sacct_trace_runs_on_the_machine_with_times_from_the_first_submission() {
    cat > trace <<'END'
JobID|User|Account|Partition|QOS|Submit|Timelimit|Elapsed|State|NNodes|ReqTRES
1|=cmd|a,b|boost_usr_prod|boost_qos_dbg|2025-03-01T10:00:00|00:30:00|00:10:00|FAILED|2|cpu=64,gres/gpu=8,mem=960G,node=2
2|=cmd|a,b|boost_usr_prod|boost_qos_dbg|2025-03-01T10:01:00|00:30:00|00:00:00|COMPLETED|1|cpu=8,gres/gpu=1,mem=120G,node=1
END
    gemello replay trace --out out
    assert_equal "$(tail -n +2 out/jobs.csv)" \
        "1,'=cmd,\"a,b\",boost_usr_prod,boost_qos_dbg,0,0,600,FAILED,2,64,8,983040,lrdn[0001-0002],0,,0,0,1932480
2,'=cmd,\"a,b\",boost_usr_prod,boost_qos_dbg,60,600,600,COMPLETED,1,8,1,122880,lrdn0001,60,,0,0,0"
}

test_every_job_that_does_not_run_is_counted_with_its_reason() {
    cat > trace <<'END'
Partition|Submit|Elapsed|Timelimit|NNodes
boost_usr_prod|2025-03-01T10:00:00|00:10:00|01:00:00|1
boost_usr_prod|2025-03-01T10:00:00|00:10:00|01:00:00|300
nosuch|2025-03-01T10:00:00|00:10:00|01:00:00|1
lrd_all_serial|2025-03-01T10:00:00|00:10:00|01:00:00|1
END
    assert_contains "$(gemello replay trace --out out)" 'line 3: QOSMaxNodePerJobLimit'
    assert_equal "$(jq -c '[.jobs_read, .jobs_run, .jobs_skipped]' out/summary.json)" \
        '[4,1,{"accounting_policy":1,"held_by_limit":1,"invalid_partition":1}]'
}

test_a_trace_out_of_order_or_from_a_pipe_gives_the_same_result() {
    write_small_log > log.swf
    { head -1 log.swf && tail -n +2 log.swf | tac; } > reversed.swf
    gemello replay log.swf --out sorted
    gemello replay reversed.swf --out reversed
    gemello replay <(cat reversed.swf) --out piped
    sed -i -E 's/(gemello replay) [^ ]+/\1 TRACE/' {sorted,reversed,piped}/report.html
    diff -r -x settings.json sorted reversed
    diff -r -x settings.json sorted piped
}

test_the_same_input_gives_the_same_bytes_and_settings_change_them() {
    gemello generate -m wilson --days 10 --load 1.2 --out trace
    gemello replay -m wilson trace --out first
    gemello replay -m wilson trace --out second
    gemello replay -m wilson trace --out plain --set scheduling.backfill=false
    diff -r first second
    if cmp -s first/jobs.csv plain/jobs.csv; then fail 'backfill made no difference'; fi
}

test_a_bad_trace_names_its_line_and_leaves_the_output_as_it_was() {
    write_small_log > log.swf
    gemello replay log.swf --out old
    cp -r old kept
    swf_job 6 3000 ten 1 20 >> log.swf
    assert_fails 2 'log.swf:7: field 4' gemello replay log.swf --out old
    diff -r old kept
    assert_fails 2 'log.swf:7' gemello replay log.swf --out new/deeper/
    [[ ! -e new ]] || fail 'a folder was left behind'
}

test_a_full_disk_is_an_error_and_leaves_no_summary() {
    gemello generate -m wilson --jobs 20000 --out trace
    mkdir out
    ln -s /dev/full out/jobs.csv
    assert_fails 2 'No space left' gemello replay -m wilson trace --policy fcfs --out out
    assert_equal "$(ls out)" jobs.csv
}

test_an_interrupted_replay_leaves_no_file() {
    gemello generate --days 20 --load 3 --out trace
    gemello replay trace --policy conservative --out out &
    until compgen -G 'out/summary.json.part*'; do sleep 0.01; done
    sleep 0.1
    kill $!
    wait $! || true
    assert_equal "$(ls out)" ''
}

test_bad_usage_says_what_to_do() {
    write_small_log | tail -n +2 > log.swf
    assert_fails 2 'MaxProcs' gemello replay log.swf --out out
    assert_fails 2 'conservative' gemello replay log.swf --out out --policy fifo
    assert_fails 2 'nosuch' gemello replay nosuch --out out
    assert_fails 2 'cannot make the folder' gemello replay -m ranger log.swf --out log.swf
}

# shellcheck shell=bash
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

preempting=(--set preemption.by=qos --set qos.high.preempts=normal)

test_compare_says_who_wins_and_who_loses() {
    write_rivals
    gemello replay trace --out base
    gemello replay trace --out changed "${preempting[@]}"
    gemello compare base changed/ --json > result.json
    assert_equal "$(jq -c '.runs[1] | [.change.mean_wait_s, .winners.users[].name, .losers.accounts[]]' result.json)" \
        '[-300,"bob",{"name":"physics","jobs":1,"mean_wait_change_s":300,"total_wait_change_s":300}]'
    assert_equal "$(jq -c '[.partitions, .qos, .sizes | .[] | [.name, .runs[].mean_wait_s]]' result.json)" \
        '[["main",450,150],["high",900,0],["normal",0,300],["2-4 nodes",450,150]]'
    assert_contains "$(gemello compare base changed)" '1 job started sooner, 1 later and 0 as before'
}

test_compare_counts_only_jobs_that_ran_in_all_and_refuses_what_is_no_run() {
    write_rivals
    gemello replay trace --out base
    gemello replay trace --out narrow --set partitions.main.max_nodes=2
    assert_equal "$(gemello compare base narrow base --json | jq -c '[.jobs_in_all, .runs[1:][].jobs_lost]')" '[1,1,0]'
    assert_fails 2 'at least two' gemello compare base
    assert_fails 2 'no such folder' gemello compare base nosuch
    echo 3,4 >> narrow/jobs.csv
    assert_fails 2 'narrow/jobs.csv:3: the header has' gemello compare base narrow
}

write_queue() {
    write_four_nodes
    cat > trace <<'END'
JobID|User|QOS|Submit|Eligible|ElapsedRaw|Timelimit|NNodes
1|ada|small|1000|1000|500|01:00:00|1
2|ada|small|1000|1000|100|01:00:00|1
3|bob|normal|2000|2000|600|01:00:00|3
4|eve|normal|2010|2010|100|01:00:00|4
5|joe|normal|2020|2050|100|02:00:00|2
6|joe|normal|2030|2030|100|02:00:00|9
7|joe|normal|2030|2030|100|02:00:00|0
END
    gemello replay trace --out run
}

causes() { gemello why "$@" --json | jq -c '[.causes[] | [.reason, .seconds, .blockers[].job_id]]'; }

test_why_gives_the_time_for_each_cause_and_what_stood_in_the_way() {
    write_queue
    assert_contains "$(gemello why run 1)" 'did not wait'
    assert_equal "$(causes run 2)" '[["QOSMaxNodePerUserLimit",500,"1"]]'
    assert_contains "$(gemello why run 2)" 'The QOS small has a limit of node=1 for each user.'
    assert_equal "$(causes run 4)" '[["Resources",590,"3"]]'
    assert_contains "$(gemello why run 4)" 'It started on n[1-4], when job 3 ended.'
    assert_equal "$(causes run 5)" '[["Priority",550,"3"],["Resources",100,"4"],["BeginTime",30]]'
    assert_contains "$(gemello why run 5)" 'led by job 4 of eve'
}

test_why_explains_a_skipped_job_and_refuses_an_unknown_one() {
    write_queue
    assert_equal "$(gemello why run 6 --json | jq -r .skipped.reason)" too_many_cpus
    assert_contains "$(gemello why run 7)" 'no_size'
    assert_fails 2 'has no job 8' gemello why run 8
}

test_why_tells_of_preemption_failures_and_maintenance() {
    write_rivals
    gemello replay trace --out run "${preempting[@]}" --set 'failures.outages.x={nodes = "n4", start = "400s", duration = "1m"}'
    assert_equal "$(gemello why run 1 --json | jq -r '[.events[].kind] | join(" ")')" \
        'submitted started preempted requeued started node_failed requeued started ended'
    assert_contains "$(gemello why run 1)" 'It was preempted by job 2.'
    assert_contains "$(gemello why run 2)" 'It preempted job 1.'
    gemello replay trace --out run --set 'reservations.upgrade={nodes = "ALL", start = "30m", duration = "1h", maintenance = true}'
    assert_contains "$(gemello why run 2)" 'when the reservation upgrade ended'
}

test_why_does_not_mistake_a_job_that_comes_as_this_one_ends_for_it() {
    write_rivals
    sed -i 's/|5100|/|6000|/' trace
    gemello replay trace --out run
    assert_contains "$(gemello why run 1)" 'under the QOS normal'
}

test_why_falls_back_on_the_rows_if_the_trace_has_changed_or_gone() {
    write_queue
    cp trace copy
    sed -i 's/|600|/|700|/' trace
    assert_contains "$(gemello why run 4)" 'has changed'
    rm trace four.toml
    assert_equal "$(causes run 4)" '[["Unknown",590,"3"]]'
    assert_equal "$(causes run 4 --trace copy)" '[["Resources",590,"3"]]'
}

test_a_sweep_runs_every_point_as_a_replay_would() {
    write_rivals
    gemello sweep trace --out grid --set preemption.by=none,qos --set 'qos.high.preempts=[normal,small],[small]' \
        --set priority.weight_age=5 --policy slurm,fcfs --json > printed.json
    cmp printed.json grid/sweep.json
    assert_equal "$(jq -c '[.points[].mean_wait_s.mean][:4]' printed.json)" '[450,450,150,450]'
    assert_equal "$(jq -c '.points[7] | [.policy, .set["qos.high.preempts"], .mean_wait_s.ci95_low]' printed.json)" \
        '["fcfs","[small]",null]'
    gemello replay trace --out alone "${preempting[@]}"
    cmp alone/jobs.csv "grid/$(jq -r '.points[2].runs[0].folder' printed.json)/jobs.csv"
}

test_seeds_give_confidence_intervals_and_can_be_replayed() {
    gemello generate -m wilson --days 2 --load 1.5 --out trace
    gemello sweep -m wilson trace --out grid --set scheduling.backfill=true,false --seeds 3
    assert_equal "$(jq '[.points[].runs | map(.mean_wait_s)] as [$base, $other] | [range(3) | $other[.] - $base[.]] as $d
        | ($d | add / 3) as $mean | ($d | map(pow(. - $mean; 2)) | add / 6 | sqrt * 4.302653) as $margin
        | $margin > 0 and (.points[1].change.mean_wait_s.ci95_high - $mean - $margin | fabs) < $margin / 1e5' grid/sweep.json)" true
    run=grid/$(jq -r '.points[0].runs[2].folder' grid/sweep.json)
    gemello replay -m wilson trace --out alone --seed 3
    cmp alone/jobs.csv "$run/jobs.csv"
    assert_equal "$(gemello why "$run" 50 --json | jq .replayed)" true
}

test_without_a_trace_each_seed_generates_a_workload() {
    gemello sweep -m wilson --days 1 --out grid --policy easy,fcfs --seeds 2
    gemello generate -m wilson --days 1 --seed 2 | gemello replay -m wilson - --policy fcfs --out alone
    run=grid/$(jq -r '.points[1].runs[1].folder' grid/sweep.json)
    cmp alone/jobs.csv "$run/jobs.csv"
    assert_equal "$(gemello why "$run" 5 --json | jq .replayed)" true
}

test_a_killed_sweep_goes_on_where_it_was_and_gives_the_same_bytes() {
    gemello generate -m wilson --days 2 --out trace
    options=(-m wilson trace --set 'priority.weight_age=0,5000' --seeds 4)
    gemello sweep "${options[@]}" --out whole
    gemello sweep "${options[@]}" --out killed --jobs 1 &
    until compgen -G 'killed/runs/????????????/summary.json'; do sleep 0.01; done
    kill -KILL $! || true
    wait $! || true
    first=$(compgen -G 'killed/runs/????????????/summary.json' | head -1)
    before=$(stat -c %i,%y "$first")
    assert_contains "$(gemello sweep "${options[@]}" --out killed 2>&1)" 'of 8 runs done'
    assert_equal "$(stat -c %i,%y "$first")" "$before"
    diff -r whole killed
}

test_a_sweep_never_takes_the_runs_of_another_trace_or_machine() {
    write_rivals
    mean() { gemello sweep trace --out grid --json | jq '.points[0].mean_wait_s.mean'; }
    assert_equal "$(mean)" 450
    sed -i 's/|1000|/|2000|/' trace
    assert_equal "$(mean)" 950
    sed -i 's/1-4/1-6/' four.toml
    assert_equal "$(mean)" 0
}

test_a_bad_sweep_is_refused_before_any_run() {
    write_rivals
    assert_fails 2 'weight_age=many' gemello sweep trace --out grid --set priority.weight_age=1,many
    assert_fails 2 'set twice' gemello sweep trace --out grid --set priority.weight_age=1 --set priority.weight_age=2
    assert_fails 2 'none of' gemello sweep trace --out grid --policy easy,hard
    assert_fails 2 'not a pipe' gemello sweep <(cat trace) --out grid
    assert_fails 2 '--on slurm' gemello sweep trace --out grid -- -A project
    [[ ! -e grid ]] || fail 'a folder was left behind'
    echo '3|eve' >> trace
    assert_fails 2 'trace:4: the header has' gemello sweep trace --out grid
}

test_a_sweep_on_slurm_gives_the_results_of_a_local_one() {
    start_booster --set scheduling.max_array_size=3
    write_rivals
    unset GEMELLO_MACHINE
    options=(trace -m four.toml --set 'preemption.by=none,qos' --set qos.high.preempts=normal --seeds 2)
    gemello sweep "${options[@]}" --out here
    out="it's \$HOME %j"
    assert_fails 2 'sbatch did not take' gemello sweep "${options[@]}" --out "$out" --on slurm -- -p nosuch
    assert_fails 2 'cannot give sbatch --array' gemello sweep "${options[@]}" --out "$out" --on slurm -- -a 1-2
    assert_contains "$(gemello sweep "${options[@]}" --out "$out" --on slurm -- --time 5 -J mine 2>&1)" '4 runs in 3 tasks'
    diff -r -x slurm here "$out"
    assert_equal "$(sacct -nXP -o JobName,Timelimit,State | uniq -c | xargs)" '3 mine|00:05:00|COMPLETED'
}

test_a_sweep_on_slurm_waits_for_its_array_again_and_resubmits_only_what_failed() {
    start_booster
    write_rivals
    unset GEMELLO_MACHINE
    options=(trace -m four.toml --seeds 3 --out grid --on slurm)
    gemello sweep "${options[@]}" -- --hold &
    eventually test -s grid/slurm/job
    kill $!
    wait $! || true
    job=$(< grid/slurm/job)
    scancel "${job}_1"
    gemello sweep "${options[@]}" -- --hold 2> errors &
    eventually grep -q "Waiting for job $job" errors
    scontrol release "$job"
    eventually grep -q '1 run in 1 task' errors
    scancel "$(< grid/slurm/job)"
    if wait $!; then fail 'a missing run went unnoticed'; fi
    assert_contains "$(< errors)" '1 of 3 runs did not finish, the first being seed 2'
    gemello sweep "${options[@]}"
    assert_equal "$(jq '.points[0].runs | length' grid/sweep.json)" 3
}

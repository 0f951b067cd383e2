# shellcheck shell=bash
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

test_real_sacct_output_of_every_kind_of_job_is_replayed_and_counted() {
    write_four_nodes
    gemello replay "$REPOSITORY/tests/trace/samples/kinds.sacct" --out out --set licenses.matlab=2
    assert_equal "$(summary out '[.jobs_read, .jobs_run, .jobs_skipped, .still_running, .ignored]')" \
        '[34,11,{"cancelled_before_start":1,"still_pending":22},1,{}]'
    assert_equal "$(column out start)" '1:0 14+0:32 14+1:32 2:0 3_0:5 3_1:5 3_2:13 3_3:13 3_4:21 3_5:21 3_6:29'
}

test_a_requeued_job_has_one_row_and_its_earlier_run_holds_nodes() {
    write_four_nodes
    gemello replay "$REPOSITORY/tests/trace/samples/requeues.sacct" --out out
    assert_equal "$(column out submit start end state restarts)" '1:0:7:13:COMPLETED:1 2:0:0:3:NODE_FAIL:0 3:0:13:13:COMPLETED:0'
    assert_equal "$(summary out '[.jobs_read, .jobs_skipped, .earlier_runs, .ignored]')" \
        '[8,{"cancelled_before_start":5},2,{"reservation":2}]'
    assert_equal "$(summary out '.utilization * 8 * 13 | round')" 12
}

test_the_components_of_a_heterogeneous_job_start_together_under_every_policy() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|ElapsedRaw|NNodes
1|100|600|2
2+0|110|60|1
2+1|111|60|2
4+0|120|60|1
4+1|120|60|9
END
    for policy in slurm fcfs easy conservative; do
        gemello replay trace --out out --policy "$policy"
        assert_equal "$(column out start)" '1:0 2+0:600 2+1:600'
        assert_equal "$(summary out .jobs_skipped)" '{"component_refused":1,"too_many_cpus":1}'
    done
}

test_a_job_that_was_cancelled_in_the_queue_blocks_others_until_then() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|Start|End|State|Timelimit|NNodes
1|100|100|1100|COMPLETED|20:00|3
2|110|None|400|CANCELLED by 7|20:00|4
3|120|400|500|COMPLETED|02:00:00|1
4|2000|None|9000|CANCELLED by 7|20:00|4
5|2010|9000|9100|COMPLETED|20:00|4
END
    for policy in slurm fcfs easy conservative; do
        gemello replay trace --out out --policy "$policy"
        assert_equal "$(column out start)" '1:0 3:300 5:1910'
        assert_equal "$(summary out .jobs_skipped)" '{"cancelled_before_start":2}'
    done
}

test_waits_stand_beside_the_recorded_ones_and_count_from_eligibility_too() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|Eligible|Start|End|NNodes
1|1000|1000|1010|1110|4
2|1000|1000|1120|1220|4
3|1000|1500|1530|1630|4
END
    assert_contains "$(gemello replay trace --out out)" recorded
    assert_equal "$(column out eligible start recorded_start)" '1:0:0:10 2:0:100:120 3:500:500:530'
    for figures in .recorded '.partitions[0].recorded'; do
        assert_equal "$(summary out "$figures | [.jobs, .mean_wait_s, .median_wait_s, .p95_wait_s, .replay.mean_wait_s,
            .mean_absolute_error_s, .mean_wait_from_eligible_s * 3, .replay.mean_wait_from_eligible_s * 3] | map(round)")" \
            '[3,220,120,489,200,20,160,100]'
    done
    printf '; MaxProcs: 1\n1 0 7 5 1 -1 -1 1 5 -1 1 1 1 -1 -1 -1 -1 -1\n' > log.swf
    GEMELLO_MACHINE='' gemello replay log.swf --out swf
    assert_equal "$(summary swf '.recorded | [.mean_wait_s, .replay.mean_wait_s]')" '[7,0]'
}

test_jobs_that_ran_when_the_window_began_are_on_their_recorded_nodes() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|Start|End|NNodes|NodeList
1|2025-01-01T00:00:00|2025-01-01T10:00:00|2025-01-02T02:00:00|2|n[3-4]
2|2025-01-01T01:00:00|2025-01-01T12:00:00|2025-01-02T01:00:00|1|elsewhere
3|2025-01-01T02:00:00|2025-01-02T01:00:00|2025-01-02T01:10:00|2|n[1-2]
4|2025-01-02T00:00:00|2025-01-02T02:00:00|2025-01-02T03:00:00|4|n[1-4]
END
    assert_contains "$(gemello replay trace --out told --since 2025-01-02)" 'with 2 jobs running, 1 on the recorded nodes'
    assert_equal "$(column told start nodelist)" '1:36000:n[3-4] 2:43200:n1 3:90000:n[1-2] 4:93600:n[1-4]'
    assert_equal "$(summary told '.recorded | [.jobs, .mean_absolute_error_s]')" '[2,0]'
    gemello replay trace --out found
    cmp told/jobs.csv found/jobs.csv
    gemello replay trace --out empty --since none
    assert_contains "$(column empty start)" '1:0 2:3600'
    gemello replay trace --out late --since 2025-01-02T01:30
    assert_equal "$(summary late .jobs_skipped)" '{"before_window":2}'
    assert_fails 2 'neither a date' gemello replay trace --out bad --since monday
}

test_dependencies_and_throttles_follow_the_replay_rather_than_the_record() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|Eligible|ElapsedRaw|NNodes|SubmitLine
3|100|9000|50|1|sbatch -d afterok:2 last.sh
2_0|100|100|100|1|sbatch --array=0-2%2 each.sh
2_1|100|100|200|1|sbatch --array=0-2%2 each.sh
2_2|100|5000|300|1|sbatch --array=0-2%2 each.sh
7|110|700|50|1|sbatch --dependency=afterany:1 gone.sh
8|110|9000|50|1|sbatch --dependency=after:3+1 late.sh -d afterok:8
END
    gemello replay trace --out out
    assert_equal "$(column out start)" '2_0:0 2_1:0 2_2:100 3:400 7:600 8:460'
    gemello replay trace --out failed --set scheduling.requeue=false \
        --set 'failures.outages.x={nodes = "n1", start = "50s", duration = "1s"}'
    assert_equal "$(summary failed .jobs_skipped)" '{"dependency_never_satisfied":1}'
}

test_licences_and_reservations_count_if_the_machine_has_them() {
    write_four_nodes
    cat > trace <<'END'
JobID|Submit|ElapsedRaw|Reservation|AllocTRES
1|2025-03-01T10:00:00|100||cpu=1,license/matlab=2,node=1
2|2025-03-01T10:00:00|100||cpu=1,license/matlab=1,node=1
3|2025-03-01T10:00:00|100|course|cpu=1,node=1
END
    gemello replay trace --out with --set licenses.matlab=2 \
        --set 'reservations.course={nodes = "n4", start = "2025-03-01T11:00", duration = "1h"}'
    assert_equal "$(column with start nodelist)" '1:0:n1 2:100:n1 3:3600:n4'
    gemello replay trace --out without
    assert_equal "$(column without start) $(summary without .ignored)" '1:0 2:0 3:0 {"license":2,"reservation":1}'
}

test_preemption_cancels_requeues_or_suspends() {
    write_rivals
    preempt() { gemello replay trace --out out --set preemption.by=qos --set qos.high.preempts=normal "$@"; }
    preempt --set preemption.mode=cancel --set qos.normal.grace_time=30s
    assert_equal "$(column out start end state)" '1:0:130:PREEMPTED 2:130:330:COMPLETED'
    preempt --set preemption.mode=requeue
    assert_equal "$(column out start end restarts)" '1:300:1300:1 2:100:300:0'
    assert_equal "$(summary out '[.preemptions, .requeues, .lost_cpu_s, (.utilization * 8 * 1300 | round)]')" '[1,1,800,9600]'
    sed -i 's/|NNodes/|NCPUS/; s/|4$/|8/; s/|2$/|4/' trace
    preempt --set preemption.mode=suspend
    assert_equal "$(column out start end suspended)" '1:0:1200:200 2:100:300:0'
    assert_equal "$(summary out '[.preemptions, .suspensions, .lost_cpu_s]')" '[1,1,0]'
}

test_an_outage_ends_the_jobs_on_its_nodes_and_requeues_them() {
    write_rivals
    gemello replay trace --out out --set 'failures.outages.x={nodes = "n4", start = "50s", duration = "10m"}'
    assert_equal "$(column out start end restarts)" '1:650:1650:1 2:100:300:0'
    assert_equal "$(summary out '[.node_failures, .runs_failed, .requeues, .lost_cpu_s]')" '[1,1,1,400]'
    gemello replay trace --out out --set 'failures.outages.x={nodes = "n4", start = "50s"}'
    assert_equal "$(column out end state)" '1:50:NODE_FAIL 2:300:COMPLETED'
    gemello replay trace --out out --set 'failures.outages.x={nodes = "n4", start = "50s", drain = true}'
    assert_equal "$(column out end state)" '1:1000:COMPLETED 2:1200:COMPLETED'
}

test_a_replay_ends_though_a_job_can_never_start_or_outlast_the_failures() {
    write_rivals
    gemello replay trace --out out --set 'reservations.x={nodes = "n1", duration = "50m", every = "1h"}'
    assert_equal "$(summary out '[.jobs_run, .jobs_skipped]')" '[1,{"nodes_unavailable":1}]'
    gemello replay trace --out out --set failures.node_mtbf=5m --set failures.repair_time=1h
    assert_equal "$(column out state)" '1:COMPLETED 2:COMPLETED'
}

test_random_failures_follow_their_seed() {
    gemello generate -m wilson --days 3 --out trace
    for run in 1 1-again 2; do
        gemello replay -m wilson trace --out "$run" --set failures.node_mtbf=5d --set "failures.seed=${run%-*}"
    done
    diff -r 1 1-again
    if cmp -s 1/jobs.csv 2/jobs.csv; then fail 'the seed made no difference'; fi
    assert_equal "$(summary 1 '[.runs_failed > 0, .jobs_run == .jobs_read]')" '[true,true]'
}

test_anonymized_outputs_and_traces_have_no_names_and_the_same_schedule() {
    write_four_nodes
    cat >> four.toml <<'END'
accounts.secretlab = { group = { nodes = 1 }, adopts = ["secretsub"] }
users.secretada.secretlab = { shares = 3 }
reservations.secretcourse = { nodes = "n4", start = "1h", duration = "1h", users = ["secretbob"] }
END
    cat > secret.sacct <<'END'
JobID;JobName;User;Account;Submit;ElapsedRaw;NNodes;State;Reservation;WorkDir;SubmitLine
1;secretname;secretada;SecretLab;100;100;1;CANCELLED by 4242;;/home/secretada;sbatch secret.sh
1.0;secretstep;;SecretLab;100;100;1;COMPLETED;;;srun secret
2;secretname;secreteve;secretsub1;100;100;1;COMPLETED;;/home/secreteve;sbatch -J secretname secret.sh
3;secretname;secretbob;other;100;100;1;COMPLETED;secretcourse;/home/secretbob;sbatch secret.sh
4;secretname;secretbob;other;100;100;1;COMPLETED;;/home/secretbob;sbatch -d afterok:2 secret.sh
END
    gemello replay secret.sacct --out plain
    cp -r plain masked
    gemello replay secret.sacct --out masked --anonymize
    assert_contains "$(gemello anonymize secret.sacct --out shared.sacct)" '--machine-out'
    gemello anonymize secret.sacct --out shared.sacct --machine-out shared.toml
    if grep -ri 'secret\|4242\|/tmp' masked shared.sacct shared.toml; then fail 'a name is left'; fi
    gemello replay shared.sacct -m shared.toml --out again
    assert_equal "$(column plain start)" '1:0 2:100 3:3600 4:200'
    assert_equal "$(column again start end nodelist)" "$(column plain start end nodelist)"
    cmp masked/jobs.csv again/jobs.csv
    assert_fails 2 'would be lost' gemello anonymize secret.sacct --out ./secret.sacct
}

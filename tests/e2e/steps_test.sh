# shellcheck shell=bash disable=SC2016,SC2317
# What real Slurm cannot show without cgroups and usage sampling, or shows only slowly.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

# A command that fills this many MiB, and ends.
filler() { echo "dd if=/dev/zero of=/dev/null bs=${1}M count=1 status=none"; }

# A command that holds this many MiB until it is killed: it writes to a pipe that nobody reads.
holder() { echo "dd if=/dev/zero bs=${1}M count=1 status=none | sleep 600"; }

step_field() { sacct -nP --noconvert -j "$1" -o "JobID,$2" | sed -n "s/^$1|//p"; }

has_ended() { [[ -z $(squeue -h -j "$1") ]]; }

test_a_script_that_passes_its_memory_is_killed() {
    start_twin -m wilson
    job=$(submit --mem=40M -o out --wrap 'exec dd if=/dev/zero of=/dev/null bs=200M')
    eventually has_ended "$job"
    assert_equal "$(step_field "$job" State,ExitCode)" "OUT_OF_MEMORY|0:125"
    assert_equal "$(step_field "$job.batch" State,ExitCode)" "OUT_OF_MEMORY|0:125"
    assert_contains "$(<out)" "slurmstepd: error: Detected 1 oom-kill event(s) in StepId=$job.batch. Some of your"
}

test_a_step_that_passes_its_memory_ends_alone() {
    start_twin -m wilson
    job=$(submit -W --mem=1G -o out --wrap "srun --mem=40M $(filler 200); echo status \$?")
    assert_contains "$(<out)" "srun: error: wcwn001: task 0: Out Of Memory"
    assert_contains "$(<out)" "status 1"
    assert_equal "$(step_field "$job.0" State,ExitCode)" "OUT_OF_MEMORY|0:125"
    assert_equal "$(step_field "$job.batch" State)" COMPLETED
}

test_overlapping_steps_share_their_jobs_memory() {
    start_twin -m wilson
    step="srun --overlap dd if=/dev/zero of=/dev/null bs=60M"
    submit --mem=100M -o out --wrap "$step & $step; wait"
    eventually grep -qs "Out Of Memory" out
}

test_pages_that_processes_share_count_once() {
    start_twin -m wilson
    srun --mem=100M bash -c 'printf -v text "%20000000s" ""; for _ in {1..8}; do { sleep 0.5; :; } & done; wait'
}

test_a_steps_use_is_its_own_and_not_the_scripts() {
    start_twin -m wilson
    task="if [ \$SLURM_PROCID = 1 ]; then $(filler 100); fi"
    job=$(submit -W -N2 -o out --wrap "srun sh -c '$task'")
    assert_equal "$(step_field "$job.0" MaxRSSNode,MaxRSSTask,MaxDiskWriteTask)" "wcwn002|1|1"
    rss=$(step_field "$job.0" MaxRSS)
    ((${rss%K} > 100 * 1024 && ${rss%K} < 120 * 1024)) || fail "the step's MaxRSS is $rss"
    rss=$(step_field "$job.batch" MaxRSS)
    ((${rss%K} < 50 * 1024)) || fail "the script's MaxRSS is $rss"
}

test_sstat_measures_a_running_step() {
    start_twin -m wilson
    job=$(submit -N2 -o out --wrap "srun sh -c '$(holder 50)'")
    is_large() { [[ $(sstat -nP --noconvert -o JobID,NTasks,AveRSS "$job") == "$job.0|2|"5????K ]]; }
    eventually is_large
    assert_equal "$(sstat -inP "$job" | cut -d'|' -f2 | xargs)" "wcwn001 wcwn002"
}

test_sbcast_gives_each_node_its_own_copy() {
    start_twin -m wilson
    needs_node_views
    printf '#!/bin/sh\nhostname; rm "$0"\n' >program
    chmod +x program
    sent=/tmp/sent$$
    assert_equal "$(salloc -Q -N2 sh -c "sbcast program $sent && srun $sent" | sort | xargs)" "wcwn001 wcwn002"
    sbatch -QW -N2 -o out --wrap "sbcast program $sent && srun $sent"
    assert_equal "$(sort out | xargs)" "wcwn001 wcwn002"
    [[ ! -e $sent ]] || fail "the host has a copy"
}

test_a_steps_own_time_limit_follows_the_twins_clock() {
    start_twin -m wilson
    job=$(submit -o out --wrap 'srun -t 5 sh -c "touch up; exec sleep 600"; echo status $?')
    eventually test -e up
    gemello advance --state "$twin" 6m
    eventually in_state "$job" COMPLETED
    assert_contains "$(<out)" "DUE TO TIME LIMIT ***"$'\n'"srun: error: wcwn001: task 0: Terminated"
    assert_contains "$(<out)" "status 143"
}

test_a_requeued_job_is_told_why_it_ended_and_how_often() {
    start_twin -m wilson
    job=$(submit -o out --open-mode=append --wrap 'echo "run ${SLURM_RESTART_COUNT-first}"; exec sleep 600')
    eventually grep -qs "run first" out
    scontrol requeue "$job"
    eventually in_state "$job" PENDING
    assert_contains "$(<out)" "DUE TO JOB REQUEUE ***"
    gemello advance --state "$twin" 5m
    eventually grep -q "run 1" out
}

test_suspending_a_job_stops_its_steps_processes() {
    start_twin -m wilson
    job=$(submit -o out --wrap "srun sh -c 'sleep 600 & echo \$! >pid; wait'")
    eventually test -s pid
    is_in() { grep -q "^State:.$1" "/proc/$(<pid)/status"; }
    scontrol suspend "$job"
    eventually is_in T
    scontrol resume "$job"
    eventually is_in S
}

test_a_step_whose_output_nobody_reads_is_cancelled_at_once() {
    start_twin -m wilson
    mkfifo pipe
    exec 9<>pipe
    srun -n2 sh -c 'echo $$ >pid$SLURM_PROCID; head -c 100000 /dev/zero; touch full; exec yes' >pipe 2>err &
    eventually test -s pid1 -a -e full
    scancel --me
    eventually is_gone "$(<pid1)"
}

test_a_killed_shepherd_leaves_no_process() {
    start_twin -m wilson
    has_died() { ! grep -qs '^State:.[RS]' "/proc/$(<pid)/status"; }
    orphan='sleep 600 & echo $! >pid; until grep -q sleep /proc/$!/comm; do :; done; kill -9 $PPID; wait'
    assert_fails 1 "the node was lost" srun sh -c "$orphan"
    eventually has_died
    job=$(submit --no-requeue -o out --wrap "$orphan")
    eventually in_state "$job" NODE_FAIL
    eventually has_died
}

test_a_task_sees_the_libraries_that_the_user_keeps_in_tmp() {
    start_twin -m wilson
    local libraries
    libraries=$(mktemp -d -p /tmp)
    echo 'print("found")' > "$libraries/own.py"
    PYTHONPATH=/none:$libraries srun python3 -c 'import own' > out || true
    rm -r "$libraries"
    assert_equal "$(cat out)" found
}

test_a_tasks_own_file_has_its_two_streams_in_order() {
    start_twin -m wilson
    # shellcheck disable=SC2016
    srun -n2 -o 'out%t' sh -c 'for n in $(seq 1 2 200); do echo $n; echo $((n + 1)) >&2; done'
    assert_equal "$(cat out0 out1)" "$(seq 200 && seq 200)"
}

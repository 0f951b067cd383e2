# shellcheck shell=bash
# The clock, failures, played users and background load; and what only an administrator may do.
# shellcheck disable=SC2016

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

start_wilson() {
    start_twin -m wilson "$@"
    export GEMELLO_STATE=$twin
}

as() { gemello shell --as "$1" -- "${@:2}"; }
shown() { squeue -h -t all -j "$1" -o "$2"; }
accounted() { sacct -XnP -j "$1" -o "$2" "${@:3}" | xargs; }

# sleeper OPTION...: submits a job that runs for long, and waits until it does.
sleeper() {
    local job
    job=$(submit "$@" --wrap 'echo "run ${SLURM_RESTART_COUNT:-0} on $SLURM_JOB_NODELIST"; exec sleep 1000')
    eventually grep -qs run "slurm-$job.out"
    echo "$job"
}

kill_daemon() { kill -KILL "$(twin_status .pid)"; }

test_advance_plays_a_chain_of_limits_in_order() {
    start_wilson
    local before first second third
    before=$(twin_status .time)
    first=$(sleeper -t 60)
    second=$(submit -t 30 -d "afternotok:$first" --wrap 'sleep 1000')
    third=$(submit --begin=now+3hours --wrap true)
    assert_equal "$(gemello advance 2h --json | jq -c '[.running, .pending]')" '[0,1]'
    assert_equal "$(accounted "$first,$second" State,Elapsed)" 'TIMEOUT|01:00:00 TIMEOUT|00:30:00'
    assert_contains "$(cat "slurm-$first.out")" "CANCELLED AT $(accounted "$first" End | cut -c1-13)"
    assert_equal "$(shown "$third" %r)" BeginTime
    kill_daemon
    squeue > /dev/null
    (($(twin_status .time) >= before + 7200)) || fail 'the clock went back'
}

test_a_jump_warns_then_terminates_then_kills() {
    start_wilson
    local job
    job=$(submit -t 60 --signal=B:USR1@600 -o out \
        --wrap 'trap "echo warned" USR1; trap "echo told" TERM; touch up; while :; do sleep 0.05; done')
    eventually test -e up
    gemello advance 61m
    assert_equal "$(grep -xE 'warned|told' out | xargs)" 'warned told'
    assert_equal "$(sacct -nP -j "$job" -o State,ExitCode | xargs)" 'TIMEOUT|0:0 CANCELLED|0:9'
}

test_speed_reaches_a_limit_sooner_and_ends_with_the_twin() {
    start_wilson --speed 1800
    assert_fails 1 Submitted sbatch --wait -t 60 --wrap 'sleep 100'
    assert_equal "$(accounted 7000001 State)" TIMEOUT
    gemello stop
    assert_equal "$(gemello shell -- gemello status --json | jq .speed)" 1
}

test_bad_scenes_are_refused() {
    assert_fails 2 'no twin is running' gemello advance 1h
    assert_fails 2 'no such file' gemello shell --ephemeral --load none.swf -- true
    assert_fails 2 "no user's name" gemello shell --ephemeral --as 'a b' -- true
    printf 'Submit|Elapsed|NNodes\n2025-01-01T00:00:00|01:00:00|1\n2025-01-01T00:00:00|long|1\n' > bad.sacct
    assert_fails 2 'bad.sacct:3' gemello shell --ephemeral --load bad.sacct -- true
    start_wilson
    assert_fails 2 'no duration' gemello advance soon
    assert_fails 2 'Invalid node name' gemello fail nowhere
    assert_fails 2 'no job 5' gemello fail 5
    assert_fails 2 'is PENDING' gemello fail "$(submit -H --wrap true)"
}

test_a_failed_node_requeues_what_it_can_and_takes_no_job() {
    start_wilson
    local again lost
    again=$(sleeper)
    lost=$(sleeper --no-requeue)
    assert_equal "$(gemello fail wcwn001 --json | jq -c '[.jobs[].requeued]')" '[true,false]'
    eventually grep -q 'run 1 on wcwn002' "slurm-$again.out"
    assert_equal "$(accounted "$again" State -D)" 'NODE_FAIL RUNNING'
    assert_equal "$(accounted "$lost" State -D)" NODE_FAIL
    assert_contains "$(cat "slurm-$lost.out")" 'DUE TO NODE FAILURE'
    local pinned
    pinned=$(submit -w wcwn001 --wrap true)
    kill_daemon
    assert_equal "$(shown "$pinned" %r)" 'ReqNodeNotAvail, UnavailableNodes:wcwn001'
    scontrol update node=wcwn001 state=resume
    eventually in_state "$pinned" COMPLETED
}

test_a_job_fails_as_asked() {
    start_wilson
    local job
    job=$(sleeper)
    assert_equal "$(gemello fail "$job")" "Job $job is NODE_FAIL."
    job=$(sleeper)
    assert_equal "$(gemello fail --preempt "$job")" "Job $job is PREEMPTED."
    job=$(sleeper)
    gemello fail --oom "$job"
    eventually in_state "$job" OUT_OF_MEMORY
    assert_equal "$(accounted "$job" ExitCode)" 0:125
    job=$(sleeper)
    assert_equal "$(gemello fail --preempt --requeue "$job")" "Job $job was requeued."
    eventually grep -q 'run 1' "slurm-$job.out"
}

test_played_users_keep_to_their_own_jobs() {
    start_wilson
    local job
    job=$(as alice sbatch --parsable -t 10 -o out --wrap 'echo $SLURM_JOB_USER; squeue --me -ho %u; touch up; sleep 1000')
    eventually in_state "$job" RUNNING
    assert_fails 1 'Access/permission denied' as bob scontrol hold "$job"
    assert_fails 1 'Access/permission denied' as alice scontrol update "job=$job" TimeLimit=20
    assert_fails 1 'Access/permission denied' as alice scontrol suspend "$job"
    assert_fails 1 'Invalid user id' as alice scontrol update node=wcwn001 state=drain reason=no
    as bob scancel "$job" || true
    as root scontrol update "job=$job" TimeLimit=20
    assert_equal "$(shown "$job" '%u %T %l')" 'alice RUNNING 20:00'
    eventually test -e up
    assert_equal "$(xargs < out)" 'alice alice'
    assert_equal "$(as bob squeue --me -h)" ''
}

test_a_suspended_job_stops_and_its_limit_waits() {
    start_wilson
    local job
    job=$(submit -t 60 --wrap 'srun sh -c "echo \$\$ > pid; exec sleep 1000"')
    eventually test -s pid
    scontrol suspend "$job"
    eventually grep -qs 'T (stopped)' "/proc/$(cat pid)/status"
    kill_daemon
    squeue > /dev/null
    gemello advance 2h
    assert_equal "$(shown "$job" %T)" SUSPENDED
    scontrol resume "$job"
    eventually grep -q 'S (sleeping)' "/proc/$(cat pid)/status"
    gemello advance 50m
    assert_equal "$(shown "$job" %T)" RUNNING
    gemello advance 11m
    assert_equal "$(accounted "$job" State)" TIMEOUT
}

test_a_trace_keeps_the_machine_busy() {
    {
        echo 'JobID|User|Account|Submit|Elapsed|Timelimit|NNodes|NCPUS|State'
        echo '1|ann|physics|2025-01-01T00:00:00|02:00:00|03:00:00|90|1440|COMPLETED'
        echo '2|ben|physics|2025-01-01T05:00:00|01:00:00|02:00:00|1|16|FAILED'
        echo '3|ben|physics|2025-01-01T05:00:00|01:00:00|02:00:00|500|8000|COMPLETED'
    } > busy.sacct
    start_wilson --strict --max-jobs 1 --load busy.sacct
    local job
    job=$(submit --wrap true)
    assert_equal "$(squeue -h -S i -o '%u %T %D' | head -1)" 'ann RUNNING 90'
    assert_equal "$(squeue -h --start -j "$job" -o %S)" "$(shown 7000001 %e)"
    kill_daemon
    squeue > /dev/null
    gemello advance 7h
    assert_equal "$(sacct -aXnP -S now-1days -o State | xargs)" 'COMPLETED COMPLETED FAILED'
    assert_equal "$(accounted "$job" Start)" "$(accounted 7000001 End)"
    assert_equal "$(twin_status '.load | "\(.jobs_read) \(.jobs_refused)"')" '3 1'
}

test_a_reservation_is_for_its_users_while_it_lasts() {
    start_wilson --strict
    local member outsider
    assert_equal "$(scontrol create reservation ReservationName=r nodes=wcwn007 start=now+1hour duration=60 users=alice)" \
        'Reservation created: r'
    assert_fails 1 'overlaps with another' scontrol create res=s nodes='wcwn[007-008]' start=now duration=90 users=bob
    assert_fails 1 'Access denied to requested reservation' as bob sbatch --reservation=r --wrap true
    member=$(as alice sbatch --parsable --reservation=r --wrap 'sleep 1000')
    outsider=$(submit -w wcwn007 --wrap true)
    assert_equal "$(shown "$member" %r)" Reservation
    assert_fails 1 'reservation is in use' scontrol delete res=r
    gemello advance 61m
    assert_equal "$(accounted "$member,$outsider" State,NodeList)" 'RUNNING|wcwn007 PENDING|None assigned'
    gemello advance 1h
    assert_equal "$(accounted "$member,$outsider" State)" 'TIMEOUT COMPLETED'
    assert_fails 1 'reservation is invalid' as alice sbatch --reservation=r --wrap true
}

test_a_changed_partition_spares_the_jobs_that_it_has() {
    start_wilson
    local running waiting
    running=$(sleeper -p wc_test -t 120)
    scontrol update partition=wc_test state=down
    waiting=$(submit -p wc_test -t 120 --wrap true)
    assert_equal "$(shown "$waiting" %r)" PartitionDown
    scontrol update partition=wc_test maxtime=60 state=up
    assert_equal "$(shown "$running" %T) $(shown "$waiting" %r)" 'RUNNING PartitionTimeLimit'
    assert_fails 1 'time limit is invalid' sbatch -p wc_test -t 61 --wrap true
    scontrol update partition=wc_test maxtime=unlimited
    eventually in_state "$waiting" COMPLETED
    scontrol update partition=wc_test state=drain
    assert_fails 1 'inactive or drain' sbatch -p wc_test --wrap true
}

test_updates_and_requeues_survive_the_daemon() {
    start_wilson
    local early late
    early=$(submit -H --wrap true)
    late=$(sleeper)
    scontrol update "job=$early" "Dependency=afterany:$late" Name=renamed
    scontrol release "$early"
    scontrol requeue "$late"
    kill_daemon
    eventually in_state "$late" PENDING
    assert_equal "$(shown "$early" '%j %r') $(shown "$late" %r)" 'renamed Dependency BeginTime'
    gemello advance 3m
    eventually grep -q 'run 1' "slurm-$late.out"
    scancel "$late"
    eventually in_state "$early" COMPLETED
}

test_a_job_that_requeues_itself_sees_its_scontrol_finish() {
    start_wilson
    # The unknown ids keep scontrol busy until the job's SIGTERM has come.
    submit --wrap 'trap : TERM; scontrol requeue $SLURM_JOB_ID $(seq 500) 2> /dev/null; echo $? > status' > /dev/null
    eventually test -s status
    assert_equal "$(cat status)" 1
}

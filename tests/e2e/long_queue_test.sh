# shellcheck shell=bash
# What the twin does to stay quick with a long queue must not show.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

restart_daemon() {
    local old
    old=$(twin_status .pid)
    kill -KILL "$old"
    eventually is_gone "$old"
}

test_a_task_that_is_changed_or_requeued_knows_its_whole_array_after_a_restart() {
    start_booster --max-jobs 1
    local array
    # shellcheck disable=SC2016
    array=$(submit -H -a 2-8:3 -o /dev/null --wrap \
        'echo $SLURM_ARRAY_TASK_ID:$SLURM_ARRAY_TASK_COUNT:$SLURM_ARRAY_TASK_MIN:$SLURM_ARRAY_TASK_MAX:$SLURM_ARRAY_TASK_STEP >> seen')
    scontrol update JobId="${array}_5" Comment=changed
    scontrol release "${array}_2"
    eventually in_state "${array}_2" COMPLETED
    scontrol requeue "${array}_2"
    restart_daemon
    scontrol release "${array}_[5,8]"
    gemello advance 3m --state "$twin" > /dev/null
    eventually in_state "$array" COMPLETED
    assert_equal "$(sort seen | xargs)" '2:3:2:8:3 2:3:2:8:3 5:3:2:8:3 8:3:2:8:3'
}

test_a_failure_cancels_a_chain_as_far_as_its_jobs_ask_for_that() {
    start_booster
    local first last kill
    first=$(submit -H --wrap true)
    last=$first
    for kill in yes yes no yes; do last=$(submit -d "afterok:$last" --kill-on-invalid-dep=$kill --wrap true); done
    restart_daemon
    scancel "$first"
    assert_equal "$(squeue -h -t all -S i -o %t | xargs)" 'CA CA CA PD PD'
    scancel $((last - 1))
    assert_equal "$(squeue -h)" ''
}

test_many_names_at_once_select_just_their_jobs() {
    start_booster
    local before array after
    before=$(submit -H --wrap true)
    array=$(submit -H -a 1-9:2 --wrap true)
    after=$(submit -H -a 1-3 --wrap true)
    assert_equal "$(squeue -h -r -S i -o %i -j "${array}_9,${after}_2,${array}_4,${array}_1,$before,${array}_1" | xargs)" \
        "$before ${array}_1 ${array}_9 ${after}_2"
    scancel "${array}_[3-7]" "$after" "$before"
    assert_equal "$(squeue -h -r -S i -o %i | xargs)" "${array}_1 ${array}_9"
}

test_sinfo_counts_the_running_jobs_across_a_restart() {
    start_booster
    local job
    submit -H -a 1-100 --wrap true > /dev/null
    job=$(submit -N2 --exclusive -o /dev/null --wrap 'sleep 1000')
    busy() { sinfo -h -p boost_usr_prod -o %A | cut -d/ -f1; }
    assert_equal "$(busy)" 2
    restart_daemon
    assert_equal "$(busy)" 2
    scancel "$job"
    eventually in_state "$job" CANCELLED
    assert_equal "$(busy)" 0
}

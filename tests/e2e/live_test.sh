# shellcheck shell=bash disable=SC2016,SC2119
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

test_a_two_node_srun_prints_two_node_names() {
    assert_equal "$(gemello shell --ephemeral -- srun -A project -p boost_usr_prod -N2 hostname | sort | xargs)" \
        "lrdn0001 lrdn0002"
}

test_without_bubblewrap_hostname_still_names_the_node_and_status_says_what_is_missing() {
    mkdir broken
    printf '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2\nexit 1\n' >broken/bwrap
    chmod +x broken/bwrap
    PATH=$PWD/broken:$PATH
    start_booster
    sbatch -QW -N2 -o out --wrap 'srun hostname | sort'
    assert_equal "$(xargs <out)" "lrdn0001 lrdn0002"
    assert_contains "$(gemello status --state "$twin")" "No permissions to create new namespace"
    assert_equal "$(hostname)" "$(uname -n)"
}

test_a_node_has_its_name_its_neighbours_and_a_tmp_of_its_own() {
    start_booster
    needs_node_views
    echo visible >here
    sbatch -QW -N2 -o out --wrap 'uname -n; getent hosts lrdn4992; cat here; echo first >/tmp/note-$SLURM_JOB_ID
        srun -l sh -c "cat /tmp/note-$SLURM_JOB_ID 2>/dev/null || echo none" | sort'
    assert_equal "$(xargs <out)" "lrdn0001 127.0.0.1 lrdn4992 visible 0: first 1: none"
    [[ ! -e /tmp/note-7000001 ]] || fail "the job wrote to the host's /tmp"
}

test_shell_exits_with_the_status_of_its_command() {
    assert_fails 7 "" gemello shell --ephemeral -- sh -c 'exit 7'
    assert_fails 127 "cannot run nosuch" gemello shell --ephemeral -- nosuch
    assert_fails 2 "exclude each other" gemello shell --ephemeral --state x -- true
}

test_the_twins_commands_stay_first_whatever_bash_starts_with() {
    start_booster
    echo 'PATH=/usr/bin:/bin' | tee .bashrc >.bash_profile
    export HOME=$PWD SHELL=/bin/bash
    local session
    session=$(echo 'command -v sbatch; echo "${PS1@P}"' | gemello shell --state "$twin" -- sh -c \
        'exec bash --rcfile "$GEMELLO_STATE/libexec/bashrc" -i' 2>/dev/null)
    assert_contains "$session" "$twin/bin/sbatch"$'\n'"[leonardo] "
    printf '#!/bin/bash -l\ncommand -v srun\n' | sbatch -QW --export=NONE -o out
    assert_equal "$(tail -1 out)" "$twin/bin/srun"
    assert_fails 1 "not supported by the gemello twin" sview
}

test_an_ephemeral_twin_leaves_no_process_or_file() {
    mkdir tmp
    TMPDIR=$PWD/tmp gemello shell --ephemeral -- bash -ec '
        sbatch -Q -o /dev/null --wrap "trap \"\" TERM; setsid sleep 300 & echo \$! \$\$ >job; wait"
        srun -Q sh -c "echo \$\$ >task; exec sleep 300" &
        until [[ -s job && -s task ]]; do sleep 0.05; done
        gemello status --json | jq .pid >daemon'
    local pid
    for pid in $(<job) $(<task) $(<daemon); do is_gone "$pid" || fail "process $pid is left"; done
    assert_equal "$(ls -A tmp)" ""
    [[ ! -e $XDG_STATE_HOME ]] || fail "it made a state folder"
}

test_an_ephemeral_twin_cleans_up_even_if_its_shell_is_killed() {
    mkdir tmp
    TMPDIR=$PWD/tmp gemello shell --ephemeral -- bash -ec '
        sbatch -Q -o /dev/null --wrap "echo \$\$ >job; exec sleep 300"
        until [[ -s job ]]; do sleep 0.05; done
        kill -KILL $PPID' || true
    eventually is_gone "$(<job)"
    eventually rmdir tmp 2>/dev/null
}

test_a_killed_daemon_comes_back_with_no_job_lost_or_run_twice() {
    start_booster --max-jobs 4
    local round ids=() waiter
    srun -N2 sh -c 'touch up; until [ -e go ]; do sleep 0.05; done; echo step' >step &
    waiter=$!
    eventually test -e up
    for round in 1 2 3 4 5 6; do
        (for _ in 1 2 3 4 5; do submit -o /dev/null --wrap 'echo $SLURM_JOB_ID >>ran; sleep 0.05'; done >>ids) &
        sleep "0.0$round"
        kill -KILL "$(twin_status .pid)"
        wait $!
    done
    touch go
    wait "$waiter"
    mapfile -t ids <ids
    eventually in_state "$(paste -sd, ids)" COMPLETED
    assert_equal "${#ids[@]}" 30
    assert_equal "$(sort ran)" "$(sort ids)"
    assert_equal "$(xargs <step)" "step step"
    assert_equal "$(sacct -XnP -o State | uniq -c | xargs)" "31 COMPLETED"
}

test_a_job_can_start_steps_under_a_later_daemon() {
    start_booster
    local job
    job=$(submit -N2 -o out --wrap 'touch up; until [ -e go ]; do sleep 0.05; done; srun hostname | sort')
    eventually test -e up
    kill -KILL "$(twin_status .pid)"
    sbatch -QW --wrap 'touch go'
    eventually in_state "$job" COMPLETED
    assert_equal "$(xargs <out)" "lrdn0001 lrdn0002"
}

test_a_job_that_ends_while_no_daemon_runs_keeps_its_status() {
    start_booster
    local job daemon keeper
    job=$(submit --wrap 'echo $$ >job; until [ -e go ]; do sleep 0.05; done; exit 5')
    submit -d "afternotok:$job" --wrap 'touch after' >/dev/null
    eventually test -s job
    daemon=$(twin_status .pid)
    keeper=$(cut -d' ' -f4 "/proc/$daemon/stat")
    kill -KILL "$keeper" "$daemon"
    touch go
    eventually is_gone "$(<job)"
    eventually in_state "$job" FAILED
    assert_equal "$(sacct -XnP -j "$job" -o ExitCode)" "5:0"
    eventually test -e after
}

test_the_descendants_of_a_job_or_step_end_with_it() {
    start_booster
    sbatch -QW --wrap '(setsid sleep 300 & echo $! >orphan); srun sh -c "sleep 300 & echo \$! >child"'
    is_gone "$(<orphan)" || fail "the script's orphan is left"
    is_gone "$(<child)" || fail "the task's child is left"
    srun sh -c 'echo $$ >task; exec sleep 300' &
    eventually test -s task
    kill -KILL $!
    eventually is_gone "$(<task)"
    eventually in_state 7000002 CANCELLED
}

test_a_job_past_its_limit_gets_sigterm_and_then_sigkill() {
    start_booster --set partitions.boost_usr_prod.default_time=2s --set scheduling.kill_wait=1s
    assert_fails 1 "" sbatch -QW -o out --wrap 'trap "echo warned" TERM; while :; do sleep 0.1; done'
    assert_contains "$(<out)" "DUE TO TIME LIMIT ***"
    assert_contains "$(<out)" "warned"
    assert_equal "$(sacct -nP -o State,ExitCode | xargs)" "TIMEOUT|0:0 CANCELLED|0:9"
}

test_the_caps_on_jobs_and_tasks_say_how_to_raise_them() {
    start_booster --max-jobs 1 --max-tasks 3
    assert_fails 1 "gemello shell --max-tasks 4" srun -n4 true
    sbatch -Q -a 1-2 --wrap 'sleep 300'
    assert_equal "$(squeue -h -o '%t %r' | xargs)" "PD HostJobLimit R None"
    assert_fails 1 "gemello shell --max-jobs" srun --immediate true
}

test_stop_cancels_running_jobs_and_keeps_pending_ones() {
    start_booster
    local running held
    running=$(submit --wrap 'trap "" TERM; echo $$ >job; sleep 300')
    held=$(submit -H --wrap 'touch ran')
    eventually test -s job
    assert_equal "$(twin_status '[.pending, .running] | @csv')" "1,1"
    assert_equal "$(gemello stop --state "$twin")" "Stopped the twin of leonardo, and cancelled 1 running job."
    is_gone "$(<job)" || fail "the job is left"
    assert_fails 1 "No twin is running" gemello status --state "$twin"
    start_twin --set scheduling.kill_wait=5s
    in_state "$running" CANCELLED || fail "it was not cancelled"
    scontrol release "$held"
    eventually test -e ran
    assert_equal "$(submit -H --wrap true)" $((held + 1))
}

test_a_pending_job_that_the_changed_machine_cannot_hold_is_cancelled() {
    start_booster
    sbatch -Q --begin=now+1day -t 10:00:00 --wrap true
    sbatch -QH -w lrdn0100 --wrap true
    gemello stop --state "$twin"
    start_twin --set partitions.boost_usr_prod.max_time=1h --set 'partitions.boost_usr_prod.nodes=lrdn[0001-0099]'
    scontrol update job=7000001 starttime=now timelimit=5
    eventually in_state 7000001 COMPLETED
    assert_equal "$(squeue -h -t all -j 7000002 -o '%T %r')" "CANCELLED BadConstraints"
}

test_a_folder_with_another_twin_or_other_files_is_refused() {
    start_twin -m wilson
    assert_fails 2 "holds a twin of wilson, not of ascend" gemello shell --state "$twin" -m ascend -- true
    assert_fails 2 "is running with no --strict" gemello shell --state "$twin" --strict -- true
    assert_fails 2 "is running with --max-jobs 64" gemello shell --state "$twin" --max-jobs 2 -- true
    gemello stop --state "$twin"
    assert_fails 2 "holds a twin of wilson, not of ascend" gemello shell --state "$twin" -m ascend -- true
    assert_equal "$(gemello shell --state "$twin" -- srun printenv SLURM_CLUSTER_NAME)" wilson
    touch mine
    assert_fails 2 "holds other files" gemello shell --state . -- true
    assert_equal "$(ls)" mine
}

test_a_twin_of_a_changed_copy_is_not_taken_for_the_built_in_machine() {
    trap 'gemello stop >/dev/null' EXIT
    sed 's/^first_job_id = .*/first_job_id = 5/' "$REPOSITORY/machines/leonardo.toml" >copy.toml
    gemello shell -m copy.toml -- true
    assert_fails 2 "another version of the machine file" gemello shell -- true
}

test_shells_that_start_at_once_share_one_private_twin() {
    twin=$XDG_STATE_HOME/gemello/leonardo
    trap 'gemello stop >/dev/null' EXIT
    for _ in {1..8}; do gemello shell -- sbatch -QH -A project --wrap true & done
    wait
    assert_equal "$(twin_status .pending)" 8
    assert_equal "$(stat -c %a "$twin")" 700
}

test_a_deep_state_folder_works() {
    twin=$PWD/$(printf 'a rather long name %d/' {1..20})twin
    start_booster
    sbatch -QW -N2 -o out --wrap 'srun printenv SLURMD_NODENAME | sort'
    assert_equal "$(xargs <out)" "lrdn0001 lrdn0002"
}

test_a_twin_ends_when_its_folder_is_removed() {
    start_twin
    local daemon
    daemon=$(twin_status .pid)
    rm -r "$twin"
    hash -r
    eventually is_gone "$daemon"
}

test_an_idle_daemon_never_wakes() {
    start_booster
    sbatch -QW --wrap true
    local daemon before
    daemon=$(twin_status .pid)
    is_asleep() {
        before=$(grep ctxt_switches "/proc/$daemon/status")
        sleep 2
        [[ $(grep ctxt_switches "/proc/$daemon/status") == "$before" ]]
    }
    is_asleep || is_asleep || is_asleep || fail "it keeps waking"
}

test_oversized_scripts_and_requests_are_refused() {
    start_booster
    { echo '#!/bin/sh' && head -c 4194304 /dev/zero | tr '\0' '#'; } >big.sh
    assert_fails 1 "limit of 4 MiB" sbatch big.sh
    assert_fails 1 "limit of 4 MiB" sbatch /dev/zero
    seq -f 'a-node-with-a-very-long-name-indeed-%g-x' 500000 >nodes
    assert_fails 1 "limit of 16 MiB" sbatch --nodefile nodes --wrap true
    assert_equal "$(squeue -h -t all)" ""
}

test_it_runs_as_an_ordinary_user() {
    prepare_ordinary_user
    "${become[@]}" env HOME="$PWD" PATH=/usr/bin:/bin TMPDIR="$PWD" ./gemello shell --ephemeral -- \
        sbatch -QW -p boost_usr_prod -N2 -o out --wrap 'srun hostname | sort; id -u'
    assert_equal "$(xargs <out)" "lrdn0001 lrdn0002 $((EUID == 0 ? 65534 : EUID))"
}

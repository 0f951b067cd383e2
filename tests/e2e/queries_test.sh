# shellcheck shell=bash
# What squeue, sinfo, scancel and scontrol show of things that only an administrator, or the twin's clock, can bring about.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

start_queried() {
    start_twin -m wilson
    export GEMELLO_STATE=$twin
}

running() {
    local job
    job=$(submit "$@" --wrap 'exec sleep 1000')
    eventually in_state "$job" RUNNING
    echo "$job"
}

node_states() { sinfo -h -p wc_cpu -o '%t:%N' "$@" | xargs; }

test_sinfo_orders_and_filters_closed_and_reserved_nodes() {
    start_queried
    running -N2 -n2 >/dev/null
    scontrol update NodeName='wcwn[002,010]' State=drain Reason='bad disk'
    scontrol update NodeName=wcwn012 State=down Reason=dead
    scontrol create ReservationName=class StartTime=now Duration=60 Nodes='wcwn[020-021]' Users=root >/dev/null
    scontrol create ReservationName=repairs StartTime=now Duration=60 Nodes='wcwn[012,022]' Users=root Flags=maint >/dev/null
    assert_equal "$(node_states -n 'wcwn[001-002,010,012,020-022]')" \
        'maint:wcwn022 down$:wcwn012 drng:wcwn002 drain:wcwn010 resv:wcwn[020-021] mix:wcwn001'
    assert_equal "$(node_states -t alloc)" 'drng:wcwn002 mix:wcwn001'
    assert_equal "$(node_states -t 'idle&drain')" 'drain:wcwn010'
    assert_equal "$(sinfo -h -p wc_cpu -o '%F %C')" '2/86/2/90 2/1391/47/1440'
    assert_equal "$(sinfo -h -R -o %E:%N | xargs)" 'dead:wcwn012 bad disk:wcwn[002,010]'
    assert_equal "$(scontrol show node wcwn002 | grep -o 'State=[^ ]*')" 'State=MIXED+DRAIN'
    assert_equal "$(sinfo -Th | awk 'NR == 1 { print $1, $2, $6 }')" 'class ACTIVE wcwn[020-021]'
    assert_equal "$(scontrol show reservation class | grep -o 'NodeCnt.*Cnt=[0-9]*')" 'NodeCnt=2 CoreCnt=32'
    scontrol update PartitionName=wc_test State=inactive
    assert_equal "$(sinfo -h -p wc_test -o %a)" inactive
}

test_a_suspended_job_keeps_its_time_and_frees_its_cpus() {
    start_queried
    local job before
    job=$(running -t 60)
    scontrol suspend "$job"
    before=$(squeue -h -o '%t %M %L')
    gemello advance 10m >/dev/null
    assert_equal "$(squeue -h -o '%t %M %L')" "$before"
    assert_equal "${before%% *}" S
    assert_equal "$(sinfo -h -n wcwn001 -N -o %t)" idle
}

test_start_tells_when_a_job_will_run() {
    start_queried
    local first second
    first=$(running -p wc_gpu_ppc --exclusive -t 60)
    second=$(submit -p wc_gpu_ppc --exclusive -t 60 --wrap true)
    assert_equal "$(squeue -h --start -j "$second" -o %S)" "$(squeue -h -j "$first" -o %e)"
}

test_only_the_owner_or_root_cancels_a_job() {
    start_queried
    local job status=0
    job=$(gemello shell --as ada -- sbatch --parsable -H --wrap true)
    assert_equal "$(squeue -h -u ada -o %u)" ada
    gemello shell --as bob -- scancel "$job" 2>said || status=$?
    assert_equal "$status $(<said)" "210 scancel: error: Kill job error on job id $job: Access/permission denied"
    gemello shell --as root -- scancel -u ada
    in_state "$job" CANCELLED
}

test_topology_shows_the_switches_above_some_nodes() {
    start_queried
    assert_equal "$(scontrol show topology wcwn001 | cut -d' ' -f1 | xargs)" 'SwitchName=leaf1 SwitchName=cell1'
    assert_equal "$(scontrol show topology wcwn001,wcwn100 | cut -d' ' -f1,2)" 'SwitchName=cell1 Level=1'
}

test_listpids_and_pidinfo_find_a_jobs_processes() {
    start_queried
    local job pid
    # shellcheck disable=SC2016
    job=$(submit --wrap 'echo $$ >pid; exec sleep 1000')
    eventually test -s pid
    pid=$(<pid)
    assert_equal "$(scontrol listpids "$job" | awk -v pid="$pid" '$1 == pid { print $2, $3 }')" "$job batch"
    assert_equal "$(scontrol pidinfo "$pid" | grep -o 'Slurm JobId=[0-9]*')" "Slurm JobId=$job"
}

test_iterate_reports_again() {
    start_queried
    assert_equal "$({ sinfo -h -i 1 -p wc_test -o %R || true; } | head -3 | paste -sd' ')" 'wc_test  wc_test'
}

test_counted_resources_in_use_are_shown_in_full() {
    start_twin -m leonardo
    local job
    job=$(running -p dcgp_usr_prod --gres=tmpfs:100g -N2)
    assert_contains "$(scontrol -d show job "$job")" JOB_GRES=tmpfs:214748364800
    assert_equal "$(sinfo -h -p dcgp_usr_prod -t mix -O GresUsed:0)" gpu:0,tmpfs:107374182400
}

test_json_shows_a_node_as_configured_with_the_parts_that_slurm_keeps() {
    start_twin -m wilson --set node_types.cpu.weight=7 --set node_types.cpu.slurm.tmp_disk=500M \
        --set node_types.cpu.slurm.system_cores=2 --set node_types.cpu.slurm.system_memory=1000M
    assert_equal "$(sinfo --json | jq -r '.nodes[] | select(.name == "wcwn001") |
        [.cpus, .idle_cpus, .sockets, .cores, .real_memory, .temporary_disk, .weight] | join(" ")')" \
        "16 16 2 8 128000 500 7"
}

# shellcheck shell=bash disable=SC2016,SC2119
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

admits() { sbatch -Q --test-only "$@" --wrap true || fail "refused: $*"; }
refuses() { assert_fails 1 "$1" sbatch "${@:2}" --wrap true; }

test_leonardo_admits_and_refuses_as_its_guide_says() {
    start_twin
    admits -n 4 --mem=30800 -t 4:00:00 --gres=tmpfs:200G
    refuses "time limit is invalid" -t 4:01:00
    refuses QOSMaxGRESPerNode --gres=tmpfs:2T
    admits -p boost_usr_prod -N 64 --gres=gpu:4 -t 24:00:00
    refuses QOSMaxNodePerJobLimit -p boost_usr_prod -N 65
    refuses "node configuration is not available" -p boost_usr_prod --gres=gpu:5
    admits -p boost_usr_prod -q boost_qos_dbg -N 2 -t 30
    refuses QOSMaxWallDurationPerJobLimit -p boost_usr_prod -q boost_qos_dbg -t 31
    admits -p boost_usr_prod -q boost_qos_bprod -N 256
    refuses QOSMinNode -p boost_usr_prod -q boost_qos_bprod -N 64
    admits -p boost_usr_prod -q boost_qos_lprod -N 3 -t 4-0
    admits -p dcgp_usr_prod -N 16 --ntasks-per-node=112 --gres=tmpfs:3T
    refuses QOSMaxNodePerJobLimit -p dcgp_usr_prod -N 17
    admits -p dcgp_usr_prod -q dcgp_qos_bprod -N 128 --ntasks-per-node=112
    assert_equal "$(squeue -h -t all)" ""
}

test_a_site_rule_speaks_and_accounts_are_trusted_unless_strict() {
    assert_equal "$(gemello shell --ephemeral -- sbatch -H --wrap true 2>&1)" \
        "sbatch: no account specified, using your default account project"$'\n'"Submitted batch job 7000001"
    gemello shell --ephemeral -- sbatch -H -A anything --wrap true
    assert_fails 1 "Invalid account" gemello shell --ephemeral --strict -- sbatch -H -A anything --wrap true
}

test_the_examples_run() {
    start_twin
    sbatch -QW "$REPOSITORY/examples/gpu-job.sh"
    assert_equal "$(sed -n '1p;2p;9p' gpu-job-7000001.out | xargs -d'\n')" \
        "job 7000001 has lrdn[0001-0002] rank 0 on lrdn0001 sees GPU 0 rank 7 on lrdn0002 sees GPU 3"
    sbatch -QW "$REPOSITORY/examples/array-job.sh"
    assert_equal "$(awk '{ sum += $1 } END { print NR, sum }' primes-*.out)" "8 7837"
    assert_fails 1 QOSMaxNodePerJobLimit sbatch "$REPOSITORY/examples/too-big.sh"
    sbatch -QW --qos=boost_qos_bprod "$REPOSITORY/examples/too-big.sh"
}

test_a_script_gets_its_arguments_folder_variables_and_files() {
    start_booster
    mkdir run
    printf '#!/bin/sh\n#SBATCH -J named -o %%x.out -e %%x.err\necho "$1" "${PWD##*/}" ${A-none} $B; echo oops >&2; exit 3\n' >a.sh
    A=1 assert_fails 3 "" sbatch -QW -D run --export=B=2 a.sh 'one two'
    assert_equal "$(cat run/named.out run/named.err)" $'one two run none 2\noops'
    assert_equal "$(sacct -nP -o JobID,JobName,State,ExitCode)" $'7000001|named|FAILED|3:0\n7000001.batch|batch|FAILED|3:0'
    assert_fails 1 "" sbatch -QW -o missing/out --wrap 'touch ran'
    [[ ! -e ran ]] || fail "it ran without its output file"
}

test_arrays_dependencies_and_holds_decide_when_jobs_run() {
    start_booster
    local array doomed
    array=$(submit -H -a 0-9%2 --wrap 'echo $SLURM_ARRAY_TASK_ID >>ran; [ $SLURM_ARRAY_TASK_ID != 5 ]')
    doomed=$(submit -d "afterok:$array" --kill-on-invalid-dep=yes --wrap true)
    scancel "${array}_3"
    assert_equal "$(squeue -h -o '%i %r' -S i)" "${array}_[0-2,4-9%2] JobHeldUser"$'\n'"$doomed Dependency"
    scontrol release "$array"
    sbatch -QW -d "afterany:$array" -o out --wrap 'sort ran'
    assert_equal "$(xargs <out)" "0 1 2 4 5 6 7 8 9"
    in_state "$doomed" CANCELLED || fail "the job whose dependency failed stays"
    assert_equal "$(sacct -XnP -j "$array" -s FAILED -o JobID)" "${array}_5"
    sbatch -QW -J late --begin=now+2 --wrap true
    assert_equal "$(SLURM_TIME_FORMAT=%s sacct -XnP --name late -o Submit,Start | awk -F'|' 'END { print ($2 - $1 >= 1) }')" 1
}

test_srun_carries_input_output_and_statuses() {
    start_booster
    assert_equal "$(seq 50000 | srun -N2 -n3 -l sh -c '[ $SLURM_PROCID = 1 ] || wc -l' | sort | xargs)" "0: 50000 2: 50000"
    assert_equal "$(srun -N2 -n4 seq 100000 | sort -n | uniq -c | awk '$1 != 4' | wc -l)" 0
    assert_fails 3 "lrdn0001: task 1: Exited with exit code 3" srun -n2 sh -c 'exit $((SLURM_PROCID * 3))'
    assert_fails 143 "task 0: Terminated" srun -K -n2 sh -c '[ $SLURM_PROCID = 0 ] && exec sleep 300; exit 1'
    assert_fails 2 "execve(): nosuch: No such file" srun nosuch
    srun -N2 -o 'part-%t-%N' printenv SLURM_PROCID
    assert_equal "$(cat part-0-lrdn0001 part-1-lrdn0002 | xargs)" "0 1"
    assert_equal "$(srun -n2 yes 2>/dev/null | head -1 || true)" y
}

test_steps_share_out_their_job_and_wait_for_room() {
    start_booster
    cat >a.sh <<'END'
#!/bin/sh
#SBATCH -N2 --ntasks-per-node=1 --gres=gpu:2 -o out
for i in 1 2; do srun -N1 -n1 sh -c 'touch $SLURMD_NODENAME; until [ -e go ]; do sleep 0.05; done' & done
until [ -e lrdn0001 ] && [ -e lrdn0002 ]; do sleep 0.05; done
srun --overlap -w lrdn0002 -N1 -n1 --gres=gpu:1 printenv SLURMD_NODENAME CUDA_VISIBLE_DEVICES
srun -Q -n3 true
srun true 2>waited &
until [ -s waited ]; do sleep 0.05; done
touch go
wait
END
    sbatch -QW a.sh
    assert_equal "$(<out)" $'lrdn0002\n0\nsrun: error: Unable to create step for job 7000001: More processors requested than permitted'
    assert_contains "$(<waited)" "Step created for job 7000001"
}

test_a_cancelled_jobs_steps_have_time_to_end() {
    start_booster
    local job
    job=$(submit --wrap 'srun sh -c "trap \"sleep 0.5; touch saved; exit\" TERM; touch up; while :; do sleep 0.05; done"')
    eventually test -e up
    scancel "$job"
    eventually in_state "$job" CANCELLED
    [[ -e saved ]] || fail "the step was killed at once"
}

test_signals_reach_the_steps_or_the_script() {
    start_booster
    local job
    cat >a.sh <<'END'
#!/bin/sh
trap 'echo script' USR1 USR2
srun sh -c 'trap "echo step; exit" USR1; touch up; while :; do sleep 0.05; done' &
until wait; do :; done
END
    job=$(submit -o out -t 1 --signal=B:USR2@60 a.sh)
    eventually test -e up -a -s out
    scancel -s USR1 "$job"
    eventually in_state "$job" COMPLETED
    assert_equal "$(grep -xE 'script|step' out | xargs)" "script step"
}

test_salloc_holds_nodes_while_its_command_runs() {
    start_booster
    assert_fails 4 "Relinquishing job allocation 7000001" salloc -N2 -c8 --gres=gpu:1 sh -c '
        sinfo -h -p boost_usr_prod -o "%t %D %C" >nodes; scontrol -o show node lrdn0001 >node
        srun printenv SLURM_NODEID | sort >ranks; exit 4'
    assert_equal "$(xargs <nodes)" "mix 2 16/48/0/64 idle 3454 0/110528/0/110528"
    assert_contains "$(<node)" "AllocTRES=cpu=8,mem=123200M,gres/gpu=1"
    assert_equal "$(xargs <ranks)" "0 1"
    assert_equal "$(squeue -h)" ""
}

test_squeue_filters_sorts_and_formats() {
    start_booster
    sbatch -QH -J b -t 59 --wrap true
    sbatch -QH -J a -t 1:00:00 -p dcgp_usr_prod --wrap true
    sbatch -Q -J c -t 9 -w lrdn0007 --wrap 'sleep 300'
    assert_equal "$(squeue -h -S -l -o %j | xargs)" "a b c"
    assert_equal "$(squeue -h -t pd -p boost_usr_prod -O Name:3,TimeLimit:.6)" "b   59:00"
    assert_equal "$(squeue -h --me -w 'lrdn[0001-0009]' -o '%j|%R')" "c|lrdn0007"
    assert_equal "$(squeue -h -j 7000001,7000002 -n a -o %i)" 7000002
    assert_contains "$(scontrol show job 7000003)" "   NodeList=lrdn0007"$'\n'
    assert_contains "$(scontrol show config)" "ClusterName             = leonardo"
    assert_fails 1 "--yaml is not supported" squeue --yaml
}

test_closed_standard_streams_do_no_harm() {
    start_booster
    sbatch -W --wrap 'touch ran' <&- >&-
    [[ -e ran ]] || fail "it did not run"
}

test_every_command_has_help_and_a_version() {
    start_twin
    local command
    for command in sbatch srun salloc squeue sinfo scancel sacct scontrol; do
        assert_contains "$("$command" --help)" "Usage: $command "
        assert_equal "$("$command" --version)" "slurm 22.05.8"
    done
}

test_gpu_bind_deals_the_devices_to_tasks() {
    start_booster
    local show=(-n2 --gres=gpu:4 -l printenv CUDA_VISIBLE_DEVICES)
    assert_equal "$(srun --gpu-bind=map_gpu:3,1 "${show[@]}" | sort | xargs)" "0: 3 1: 1"
    assert_equal "$(srun --gpu-bind=per_task:2 "${show[@]}" | sort | xargs)" "0: 0,1 1: 2,3"
}

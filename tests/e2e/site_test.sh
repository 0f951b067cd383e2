# shellcheck shell=bash disable=SC2016
# The site as its users know it: host names, folders, temporary space, budgets and commands.

# shellcheck source=tests/e2e/twin.sh
source "$(dirname "${BASH_SOURCE[0]}")/twin.sh"

# in_shell SCRIPT: runs it as a user who has logged in.
in_shell() { gemello shell --state "$twin" -- bash -euc "$1"; }

# spend DURATION SBATCH_OPTION...: runs a job for that long by the twin's clock.
spend() {
    local job
    job=$(submit -t 24:00:00 -o /dev/null "${@:2}" --wrap 'sleep 1000')
    eventually in_state "$job" RUNNING
    gemello advance --state "$twin" "$1" > /dev/null
    scancel "$job"
    eventually in_state "$job" CANCELLED
}

# consumed ACCOUNT [SALDO_OPTION...]
consumed() { saldo -b "${@:2}" | awk -v account="$1" '$1 == account { print $6 }'; }

test_a_shell_is_on_the_login_node_with_the_sites_folders() {
    start_booster --as ada
    needs_node_views
    assert_equal "$(gemello shell --state "$twin" --as ada -- sh -c 'hostname; echo $WORK $FAST $CINECA_SCRATCH $PUBLIC')" \
        "login01
/leonardo_work/project /leonardo_scratch/fast/project /leonardo_scratch/large/userexternal/ada /leonardo/pub/userexternal/ada"
    assert_equal "$(unset TMPDIR && in_shell 'dirname "$(mktemp)"')" /scratch_local
    assert_equal "$(in_shell 'getent hosts lrdn3456' | awk '{ print $1 }')" 127.0.0.1
    [[ ! -e /leonardo_work ]] || fail "the host got a folder"
}

test_files_of_the_site_are_shared_by_nodes_and_outlast_a_stop() {
    start_booster
    needs_node_views
    in_shell 'cd "$WORK" && srun -N2 sh -c "hostname > \$SLURM_PROCID"'
    gemello stop --state "$twin" > /dev/null
    assert_equal "$(in_shell 'cat /leonardo_work/project/[01]')" $'lrdn0001\nlrdn0002'
}

test_a_script_may_spell_out_the_folders_of_its_account() {
    start_booster
    needs_node_views
    sbatch -QW -A IscrC_Mine -o /leonardo_work/IscrC_Mine/job.out --wrap 'cd /leonardo_scratch/fast/IscrC_Mine && pwd'
    assert_equal "$(in_shell 'cat /leonardo_work/IscrC_Mine/job.out')" /leonardo_scratch/fast/IscrC_Mine
}

test_a_job_that_is_passed_no_variables_gets_those_of_a_login() {
    start_booster
    sbatch -QW --export=NONE -o out --wrap 'test -d "$WORK" && echo "$WORK"'
    assert_contains "$(cat out)" /leonardo_work/project
}

test_on_the_host_the_folders_are_in_the_twins() {
    start_booster
    assert_equal "$(gemello shell --state "$twin" --on-host -- sh -c 'hostname; cd "$WORK" && pwd')" \
        "$(hostname)"$'\n'"$twin/fs/leonardo_work/project"
}

test_tmp_has_the_size_of_the_partitions_rule() {
    start_twin
    needs_node_views
    size() { in_shell "srun $* sh -c 'df -h --output=size \$TMPDIR | tail -1'" | xargs; }
    assert_equal "$(size -p boost_usr_prod)" 10G
    assert_equal "$(size -p dcgp_usr_prod)" 10G
    assert_equal "$(size -p dcgp_usr_prod -N2 --gres=tmpfs:200G)" "200G 200G"
    assert_equal "$(size -p lrd_all_serial --gres=tmpfs:1T)" 1.0T
    assert_fails 1 "No space left on device" \
        in_shell "srun -p dcgp_usr_prod --gres=tmpfs:1M sh -c 'head -c 2M /dev/zero > \$TMPDIR/big'"
    assert_fails 1 "error" sbatch -p boost_usr_prod --gres=tmpfs:20G --wrap true
}

test_tmp_and_shm_end_with_their_job() {
    start_twin
    needs_node_views
    sbatch -QW -p dcgp_usr_prod -o out --wrap "touch /tmp/t$$ /dev/shm/s$$ && srun ls /tmp/t$$ /dev/shm/s$$"
    assert_equal "$(cat out)" "/dev/shm/s$$"$'\n'"/tmp/t$$"
    sbatch -QW -p dcgp_usr_prod -o out --wrap "ls /tmp/t$$ /dev/shm/s$$ 2>&1 | grep -c 'No such'"
    assert_equal "$(cat out)" 2
    [[ ! -e /dev/shm/s$$ ]] || fail "the host got the job's file"
}

test_each_node_has_its_own_tmpdir_under_the_jobs_name() {
    start_twin -m ascend
    needs_node_views
    job=$(submit -W -N2 -o out --wrap 'srun sh -c "touch \$TMPDIR/\$(hostname)"; srun sh -c "echo \$TMPDIR/*" | sort')
    assert_equal "$(cat out)" "/tmp/slurmtmp.$job/a0101"$'\n'"/tmp/slurmtmp.$job/a0102"
}

test_sh_is_bash_where_the_site_has_that() {
    start_booster
    sbatch -QW -o out --wrap 'list=(a b); echo "${list[1]}"'
    assert_equal "$(cat out)" b
}

test_a_job_pays_for_the_largest_share_that_it_takes_of_a_node() {
    start_booster
    spend 10h -A one_gpu -c8 --gres=gpu:1
    spend 10h -A all_cores -c32 --gres=gpu:1
    spend 10h -A half_memory -c1 --mem=247000 -N2
    spend 1h -A disk -p dcgp_usr_prod -c1 --gres=tmpfs:1536G
    assert_equal "$(consumed one_gpu) $(consumed all_cores) $(consumed half_memory)" "80 320 320"
    assert_equal "$(consumed disk) $(consumed disk --dcgp) $(consumed one_gpu --dcgp)" "0 56 0"
}

test_a_running_job_counts_and_charges_outlast_a_stop() {
    start_booster
    job=$(submit -t 24:00:00 -c4 --wrap 'sleep 1000')
    eventually in_state "$job" RUNNING
    gemello advance --state "$twin" 5h > /dev/null
    assert_equal "$(consumed project)" 20
    gemello stop --state "$twin" > /dev/null
    assert_equal "$(consumed project)" 20
}

test_a_spent_budget_refuses_jobs_until_it_is_renewed() {
    start_booster --set budgets.booster.core_hours=64 --set budgets.booster.accounts.rich=1000
    spend 1h -c32
    assert_equal "$(saldo -b | awk '$1 == "project" { print $4, $7 }')" "64 50.0"
    spend 1h -c32
    for command in 'sbatch --wrap true' 'srun true' 'salloc true'; do
        assert_fails 1 "invalid account or expired budget" sh -c "$command"
    done
    sbatch -QW -p lrd_all_serial --wrap true
    sbatch -QW -p dcgp_usr_prod --wrap true
    sbatch -QW -A rich --wrap true
    gemello advance --state "$twin" 366d > /dev/null
    assert_equal "$(consumed project)" 0
    sbatch -QW --wrap true
}

test_saldo_says_what_it_takes() {
    start_booster
    assert_fails 1 "usage: saldo -b" saldo
    assert_fails 1 "saldo --help" saldo -b --nonsense
    assert_equal "$(saldo -ba Other | awk 'NR > 4 { print $1, $4, $8 }')" "other 1000000 83333"
}

test_cindata_counts_the_sites_folders() {
    start_booster
    in_shell 'truncate -s 250GB "$WORK/data"; truncate -s 5GB "$PUBLIC/data"; ln -s "$WORK/data" "$FAST/link"'
    assert_equal "$(cindata | awk '$3 == "WORK" { print $2, $8, $9, $10 }')" "/leonardo_work/project 250G 1T 25.0%"
    assert_equal "$(cindata | awk '$3 == "PUBLIC" { print $5, $6, $7 }')" "5G 50G 10.0%"
    assert_equal "$(cindata | awk '$3 == "FAST" { print $8 }')" 0
}

test_nvidia_smi_lists_the_gpus_of_the_job() {
    start_booster
    assert_fails 6 "No devices were found" nvidia-smi
    assert_fails 6 "No devices were found" srun nvidia-smi
    table=$(srun --gres=gpu:3 nvidia-smi)
    assert_contains "$table" "This is the twin's nvidia-smi"
    assert_equal "$(grep -c 'A100.*65536MiB' <<< "$table")" 3
    query=(nvidia-smi '--query-gpu=index,memory.total' '--format=csv,noheader,nounits')
    assert_equal "$(srun --gres=gpu:2 "${query[@]}")" $'0, 65536\n1, 65536'
    assert_equal "$(srun --gres=gpu:2 "${query[@]}" -i 1)" '1, 65536'
    assert_equal "$(srun -l -n2 --gpus-per-task=1 "${query[@]}" | sort)" $'0: 0, 65536\n1: 1, 65536'
    assert_equal "$(srun -N2 --gres=gpu:4 nvidia-smi -L | grep -o 'GPU-[-0-9a-f]*' | sort -u | wc -l)" 8
    assert_fails 2 'Field "colour" is not a valid field' srun --gres=gpu:1 nvidia-smi --query-gpu=colour --format=csv
}

test_nvidia_smi_leaves_out_the_gpus_of_other_jobs() {
    start_booster
    first=$(submit -w lrdn0001 --gres=gpu:3 --wrap 'sleep 1000')
    eventually in_state "$first" RUNNING
    sbatch -QW -w lrdn0001 --gres=gpu:1 -o out -e /dev/null \
        --wrap 'echo $CUDA_VISIBLE_DEVICES; nvidia-smi --query-gpu=index --format=csv -lms 10 | head -4'
    assert_equal "$(xargs < out)" "3 index 3 3 3"
}

test_a_machine_file_declares_commands_of_its_own() {
    cat > lab.toml << 'EOF'
format = 1
name = "lab"
node_types.plain = { nodes = "n[1-2]", cores = 4, memory = "8G" }
partitions.main = { nodes = "ALL" }
budgets.cpu = { partitions = ["main"], core_hours = 120, months = 3 }
commands.balance = { kind = "budgets" }
commands.greet = { script = 'echo "hello, $1"' }
EOF
    start_twin -m lab.toml
    assert_equal "$(srun greet 'a b')" "hello, a b"
    assert_equal "$(balance -b | awk '$1 == "project" { print $4, $8 }')" "120 40"
    [[ ! -e $twin/bin/saldo ]] || fail "it has another site's command"
    assert_fails 2 "sbatch is a command of the twin itself" \
        gemello shell --ephemeral -m lab.toml --set 'commands.sbatch={script="true"}' -- true
}

test_the_example_of_the_site_runs() {
    start_booster
    sbatch -QW -o out "$REPOSITORY/examples/site.sh"
    assert_contains "$(cat out)" "GPU 1: NVIDIA A100"
    assert_contains "$(cat out)" "totConsumed"
    assert_equal "$(in_shell 'cat "$WORK"/result-*')" "made on lrdn0001"
}

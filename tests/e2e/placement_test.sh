# shellcheck shell=bash disable=SC2016,SC2317
# gemello place, the binding of live steps, and export hwloc.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

ranges='def ranges: reduce .[] as $n ([]; if .[-1][1] == $n - 1 then .[-1][1] = $n else . + [[$n, $n]] end)
    | map(unique | join("-")) | join(",");'

# placed FILTER OPTION...: what jq's FILTER makes of each task on Ascend.
placed() { gemello place -m ascend --json "${@:2}" | jq -r "$ranges [.tasks[] | $1] | join(\" \")"; }
cpus() { placed '.cpus | ranges' "$@"; }

# `COUNT NODE` for each run of ranks on a node.
node_runs() { placed .node "$@" | xargs -n1 | uniq -c | xargs; }

# script OPTION...: writes job.sh, with a directive for each.
script() { printf '#!/bin/bash\n' >job.sh && printf '#SBATCH %s\n' "$@" >>job.sh; }

needs_hwloc() { command -v lstopo-no-graphics >/dev/null || skip "hwloc-nox is not installed"; }

# The examples of Ascend's guide.

test_guide_mpi_on_two_nodes() {
    script --nodes=2 --ntasks-per-node=48
    assert_equal "$(node_runs --script job.sh)" "48 a0101 48 a0102"
    assert_equal "$(cpus --script job.sh | cut -d' ' -f1-4,47-50)" "0 60 1 61 23 83 0 60"
    assert_contains "$(gemello place -m ascend --script job.sh)" "a0102: ranks 48-95, placed as on a0101"
}

test_guide_mpi_on_whole_nodes() {
    script --nodes=2 --exclusive
    assert_equal "$(cpus --script job.sh)" "0-119 0-119"
    assert_equal "$(node_runs --script job.sh -n 16 --ntasks-per-node=8)" "8 a0101 8 a0102"
    assert_contains "$(gemello place -m ascend --script job.sh -n 16 --ntasks-per-node=8)" "all on the same CPUs"
    assert_equal "$(placed '.numa_domains | ranges' --script job.sh -n 16 --ntasks-per-node=8 -c15)" \
        "0 4 1 5 2 6 3 7 0 4 1 5 2 6 3 7"
    # As the guide prints it, the second directive is a comment, and the job has one CPU on each node.
    sed -i 's/#SBATCH --exclusive/#SBATCh --exclusive/' job.sh
    assert_fails 1 "More processors requested" gemello place -m ascend --script job.sh -n 16 --ntasks-per-node=8
}

test_guide_openmp() {
    script --ntasks-per-node=8
    assert_equal "$(cpus --script job.sh -n1)" "0-3,60-63"
    assert_equal "$(cpus --cpus-per-task=8)" "0-7"
}

test_guide_hybrid() {
    script --nodes=2 --ntasks-per-node=80
    # Four tasks of 40 CPUs need twice the 80 that the job has on a node.
    assert_fails 1 "More processors requested" gemello place -m ascend --script job.sh -n 8 -c 40 --ntasks-per-node=4
    assert_equal "$(cpus --script job.sh -n 8 -c 20 --ntasks-per-node=4)" \
        "0-19 60-79 20-39 80-99 0-19 60-79 20-39 80-99"
    assert_equal "$(cpus --script job.sh -n 4 -c 40 --ntasks-per-node=2)" "0-39 60-99 0-39 60-99"
}

test_guide_compact_scattered_and_cyclic_ranks() {
    assert_equal "$(placed '.sockets[0]' -n4 -m block:block)" "0 0 0 0"
    assert_equal "$(placed '.sockets[0]' -n4 -m block:cyclic)" "0 1 0 1"
    script --nodes=2 --ntasks-per-node=2
    assert_equal "$(placed .node --script job.sh)" "a0101 a0101 a0102 a0102"
    assert_equal "$(SLURM_DISTRIBUTION=cyclic placed .node --script job.sh)" "a0101 a0102 a0101 a0102"
}

test_guide_cores_for_memory() {
    script --ntasks-per-node=1 --cpus-per-task=30
    assert_equal "$(cpus --script job.sh --job -pquad)" "0-29"
    script --ntasks-per-node=1 --cpus-per-task=4 --mem=300G
    assert_equal "$(cpus --script job.sh --job -pquad)" "0-3"
}

test_guide_cpu_jobs_leave_a_core_for_each_gpu() {
    assert_equal "$(cpus -c118)" "0-58,60-118"
    assert_equal "$(cpus -pquad -c84)" "0-41,44-85"
    assert_fails 1 "node configuration is not available" gemello place -m ascend -c119
    assert_fails 1 "node configuration is not available" gemello place -m ascend -pquad -c85
}

test_guide_gpu_jobs() {
    local show='"\(.node):\(.cpus | ranges):\(.gpus | ranges)"'
    script --time=5:00:00 --nodes=1 --ntasks-per-node=1 --cpus-per-task=20 --gpus-per-task=2
    assert_equal "$(placed "$show" --script job.sh)" "a0101:0-9,60-69:0-1"
    script --time=5:00:00 --nodes=1 --ntasks-per-node=2 --cpus-per-task=10 --gpus-per-task=1
    assert_equal "$(placed "$show" --script job.sh -c10)" "a0101:0-9:0 a0101:60-69:1"
    assert_equal "$(placed "$show" --script job.sh)" "a0101:0-9,60-69:0 a0101:0-9,60-69:1"
    script --nodes=1 --ntasks-per-node=1 --cpus-per-task=88 --gpus-per-node=4
    assert_equal "$(placed "$show" --script job.sh)" "a0001:0-87:0-3"
    assert_equal "$(placed "$show" --gpus-per-node=1 --partition=quad)" "a0001:0:0"
}

# The command.

test_the_drawing_shows_cores_domains_and_devices() {
    cat >tiny.toml <<'END'
format = 1
name = "tiny"
partitions.all = { nodes = "ALL" }
[node_types.box]
nodes = "n[1-2]"
sockets = 2
cores = 8
numa_domains = 4
memory = "8G"
gpus = 2
gpu_domains = [3, 0]
nic = { count = 2, port_gbit_s = 100 }
nic_domains = [1, 2]
END
    assert_equal "$(gemello place -m tiny.toml --job '-N2 --ntasks-per-node=6 --gres=gpu:2' -n4 -c2 -m cyclic \
        --ntasks-per-node=2 --gpu-bind=closest)" "4 tasks on 2 nodes of tiny, partition all

n1: ranks 0,2, bound to cores
  socket 0  NUMA 0  0-1  0 0  GPU 1
            NUMA 1  2-3  - .  NIC 0
  socket 1  NUMA 2  4-5  2 2  NIC 1
            NUMA 3  6-7  - .  GPU 0

  rank  CPUs  socket  NUMA  GPUs  NIC
     0  0-1   0       0     1     0
     2  4-5   1       2     0     1

n2: ranks 1,3, placed as on n1

A CPU shows its rank; * several ranks; - the job's, but no rank's; . not the job's."
}

test_m_names_a_machine_or_a_distribution() {
    local expected="a0101 a0102 a0101 a0102" form
    for form in "-m cyclic -m ascend" "-mascend -mcyclic:block" "--machine ascend --dist=cyclic" \
        "-m ascend -- -m plane=1" "-m ascend srun -m cyclic"; do
        # shellcheck disable=SC2086
        assert_equal "$(gemello place $form -N2 --ntasks-per-node=2 ./program -n9 --json |
            jq -r '[.tasks[].node] | join(" ")')" "$expected"
    done
    assert_fails 2 "ascend" gemello place -m ascent
    assert_fails 2 "Invalid --distribution" gemello place -m block:sideways
}

test_bad_options_and_refusals_have_their_own_status() {
    assert_fails 2 "unrecognized option '--sideways'" gemello place --sideways
    assert_fails 2 'unrecognized --cpu-bind argument "corners"' gemello place --cpu-bind=corners
    assert_fails 2 "Unable to open file missing.sh" gemello place --script missing.sh
    assert_fails 2 "one component" gemello place -n1 : -n2
    assert_fails 2 "at most 1,000,000 tasks" gemello place -N1 -n2000000 --overcommit
    assert_fails 1 "would run in boost_usr_prod" gemello place -N2 --gres=gpu:4
    assert_fails 1 "Entire node must be allocated for rank" gemello place -n2 --cpu-bind=rank
    assert_fails 1 "more threads per core" gemello place --job --hint=nomultithread --threads-per-core=2
}

test_options_imply_a_binding() {
    threaded() { gemello place --json "$@" | jq -r "$ranges"'[.tasks[].cpus | ranges] | join(" ")'; }
    assert_equal "$(threaded -n4)" "0 64 1 65"
    assert_equal "$(threaded -n2 -c2 --hint=nomultithread)" "0,2 4,6"
    assert_equal "$(threaded -n2 -c2 --threads-per-core=1)" "0,2 4,6"
    assert_equal "$(threaded -n2 --hint=compute_bound)" "0-1 64-65"
    assert_equal "$(threaded -n2 --ntasks-per-core=1)" "0-1 64-65"
    assert_equal "$(threaded -n4 --hint=nomultithread --cpu-bind=sockets)" "0-1 64-65 0-1 64-65"
    assert_equal "$(cpus -n4 -c2 --ntasks-per-socket=2)" "0-3 60-63 0-3 60-63"
    assert_equal "$(cpus -n4 -c2 --ntasks-per-socket=2 --cpu-bind=cores -m block:block)" "0-1 2-3 60-61 62-63"
    assert_equal "$(placed '.gpus[0]' --gpus=2 --ntasks-per-gpu=2)" "0 1 0 1"
}

# Live steps.

# `RANK NODE CPUS GPUS` for each task of an srun, from what it is told.
told() {
    srun -Q "$@" python3 -c '
import os
env = os.environ
items = env["SLURM_CPU_BIND_LIST"].split(",")
item = items[int(env["SLURM_LOCALID"]) % len(items)]
mask = 1 << int(item) if env["SLURM_CPU_BIND_TYPE"] == "map_cpu:" else int(item, 16)
cpus = ",".join(str(bit) for bit in range(mask.bit_length()) if mask >> bit & 1)
print(env["SLURM_PROCID"], env["SLURMD_NODENAME"], cpus, env.get("CUDA_VISIBLE_DEVICES", ""))' | sort -n
}

drawn() {
    gemello place --json "$@" | jq -r '.tasks[] | "\(.rank) \(.node) \(.cpus | join(",")) \(.gpus | join(","))"'
}

test_a_step_gets_what_place_draws() {
    start_twin -m ascend
    local options expected
    while read -r -a options; do
        expected=$(drawn -m ascend "${options[@]}")
        [[ $expected == 0* ]] || fail "nothing drawn for ${options[*]}"
        assert_equal "$(told "${options[@]}" </dev/null)" "$expected"
    done <<'END'
-N2 -n6 -c3 -m cyclic:fcyclic
-N2 -n5 --exclusive -m plane=2
-n3 -c20 --cpu-bind=ldoms
-n2 --cpu-bind=map_cpu:60,0
-pquad -N1 -n4 -c22 --gres=gpu:4 --gpu-bind=closest
-pquad --gpus=4 --ntasks-per-gpu=2
END
}

test_place_draws_a_step_of_the_enclosing_job() {
    start_twin -m ascend
    export GEMELLO_STATE=$twin
    export -f told drawn
    salloc -Q --no-shell -w a0101 -c5
    sbatch -QW -o out -w a0101 -N1 -n4 -c2 --wrap 'bash -c "told -c2 >told; drawn -c2 >drawn"'
    assert_equal "$(<drawn)" "$(<told)"
    assert_equal "$(cut -d' ' -f3 drawn | xargs)" "5,6 7,8 9,10 11,12"
    assert_equal "$(drawn -n1)" "0 a0101 0 "
    assert_fails 1 "Invalid job id" gemello place --jobid=5
}

test_verbose_binding_is_reported_as_slurm_does() {
    start_twin -m wilson
    srun -n2 -c2 --cpu-bind=verbose -o 'out%t' sh -c 'echo $$; env | grep ^SLURM_CPU_BIND | sort'
    assert_equal "$(<out1)" "cpu-bind=MASK - wcwn001, task  1  1 [$(sed -n 2p out1)]: mask 0xc set
$(sed -n 2p out1)
SLURM_CPU_BIND=verbose,mask_cpu:0x0003,0x000C
SLURM_CPU_BIND_LIST=0x0003,0x000C
SLURM_CPU_BIND_TYPE=mask_cpu:
SLURM_CPU_BIND_VERBOSE=verbose"
    assert_fails 192 "allocated CPUs are: 0x0101." srun -n2 --cpu-bind=map_cpu:0,1 true
    # The numbers are the twin's, and no process is pinned to them.
    assert_equal "$(srun -n1 grep Cpus_allowed_list /proc/self/status)" "$(grep Cpus_allowed_list /proc/self/status)"
}

test_steps_side_by_side_get_different_cores() {
    start_twin -m wilson
    cat >job.sh <<'END'
#!/bin/bash
for step in 1 2 3; do
    srun -n1 -c4 sh -c "echo \$SLURM_CPU_BIND_LIST >$step; until [ -s 3 ]; do sleep 0.05; done" &
    until [[ -s $step ]]; do sleep 0.05; done
done
wait
END
    sbatch -QW -N1 -n3 -c4 job.sh
    assert_equal "$(cat 1 2 3 | xargs)" "0x000F 0x00F0 0x0F00"
}

test_jobs_keep_their_cores_across_a_crash_and_give_them_back() {
    start_twin -m wilson
    hold() { salloc --no-shell "$@" 2>&1 | sed -n 's/.*Granted job allocation //p'; }
    cores() { scontrol -d show job "$1" | grep -o 'Nodes=[^ ]* CPU_IDs=[^ ]*' | xargs; }
    first=$(hold -w wcwn001 -c3)
    second=$(hold -w wcwn001 -c2)
    daemon=$(twin_status .pid)
    kill -KILL "$daemon"
    eventually is_gone "$daemon"
    assert_equal "$(cores "$(hold -w 'wcwn[001-003]' -N3 -c2)")" \
        "Nodes=wcwn001 CPU_IDs=5-6 Nodes=wcwn[002-003] CPU_IDs=0-1"
    scancel "$first"
    eventually in_state "$first" CANCELLED
    assert_equal "$(cores "$(hold -w wcwn001 -c4)")" "Nodes=wcwn001 CPU_IDs=0-2,7"
    assert_equal "$(cores "$second")" "Nodes=wcwn001 CPU_IDs=3-4"
}

test_a_site_that_binds_no_tasks_says_so() {
    assert_contains "$(gemello place --set site.binds_tasks=false -n2)" "binds no tasks"
    start_twin -m wilson --strict
    assert_equal "$(srun -n1 sh -c 'echo "${SLURM_CPU_BIND-none}"')" none
}

# hwloc.

test_lstopo_reads_every_node_type() {
    needs_hwloc
    local machine name cores gpus
    for machine in leonardo ascend wilson ranger lonestar; do
        gemello export hwloc -m "$machine" --out "$machine/" >/dev/null
        while read -r name cores gpus; do
            HWLOC_DEBUG_CHECK=1 lstopo-no-graphics --input "$machine/$name.xml" >shown 2>errors
            assert_equal "$(<errors)" ""
            assert_equal "$(grep -c 'Core L#' shown) $(grep -c CoProc shown)" "$cores $gpus"
        done < <(gemello describe -m "$machine" --json | jq -r '.node_types[] | "\(.name) \(.cores) \(.gpus)"')
    done
}

test_hwloc_agrees_with_place_on_domains_and_devices() {
    needs_hwloc
    gemello export hwloc -m ascend --node a0007 --out quad.xml --json >written
    assert_equal "$(jq -r '.files[0].node_type' written)" quad
    local cpus domain gpu
    while read -r cpus domain gpu; do
        assert_equal "$(hwloc-calc --input quad.xml --physical -I numa "pu:$cpus")" "$domain"
        assert_contains "$domain" "$(hwloc-calc --input quad.xml --physical -I numa "os=cuda$gpu")"
    done < <(placed '"\(.cpus | ranges) \(.numa_domains | join(",")) \(.gpus[0])"' \
        -pquad -N1 -n4 -c22 --gres=gpu:4 --gpu-bind=closest | xargs -n3)
}

test_hwloc_keeps_a_models_name_as_text_and_takes_odd_caches() {
    needs_hwloc
    gemello export hwloc -m ascend --set 'node_types.quad.cpu.model=<a> & "b"' \
        --set node_types.quad.cpu.cores_per_l3=7 --set node_types.quad.threads_per_core=2 --out - >odd.xml
    assert_contains "$(HWLOC_DEBUG_CHECK=1 lstopo-no-graphics --input odd.xml -v)" '<a> & "b"'
    assert_equal "$(hwloc-calc --input odd.xml -N pu all) $(hwloc-calc --input odd.xml -N numa all)" "192 8"
}

test_export_says_what_is_wrong() {
    assert_fails 2 "its types are quad, dual" gemello export hwloc -m ascend --node-type huge --out x.xml
    assert_fails 2 "hwloc" gemello export visio --out x.xml
    assert_fails 2 "missing/x.xml" gemello export hwloc --out missing/x.xml
    [[ ! -e x.xml ]] || fail "a file was left"
}

test_the_example_runs() {
    "$REPOSITORY/examples/placement.sh" >out 2>&1 || fail "$(<out)"
    assert_contains "$(<out)" "1  44-65  1       4-5   2     0"
    assert_contains "$(<out)" "1: CUDA_VISIBLE_DEVICES=2"
}

# shellcheck shell=bash
# Real MPI programs in a twin. The scripts in single quotes are the jobs' to expand.
# shellcheck disable=SC2016
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

in_blocks='0/4 on lrdn0001 with 0 got 6
1/4 on lrdn0001 with 0 got 10
2/4 on lrdn0002 with 2 got 14
3/4 on lrdn0002 with 2 got 18'
in_turns='0/4 on lrdn0001 with 0 got 6
1/4 on lrdn0002 with 1 got 10
2/4 on lrdn0001 with 0 got 14
3/4 on lrdn0002 with 1 got 18'

# in_twin [BWRAP_OPTION...] [-m MACHINE] -- COMMAND...
in_twin() {
    local options=()
    while [[ $1 != -- && $1 != -m ]]; do options+=("$1") && shift; done
    bwrap --dev-bind / / --unshare-net true 2> /dev/null || skip "bubblewrap does not work here"
    [[ -e gemello ]] || cp "$(command -v gemello)" .
    chmod 755 ..
    PATH=/usr/bin:/bin "$REPOSITORY/tests/e2e/isolated" "${options[@]}" ./gemello shell --ephemeral "$@"
}

# job SCRIPT [BWRAP_OPTION...]: runs it with four tasks on two nodes. Its streams are left in `out` and `errors`.
job() {
    in_twin "${@:2}" -- sbatch -QW -A project -p boost_usr_prod -N2 --ntasks-per-node=2 -c8 -t2 -o out -e errors \
        --wrap "set -e; $1" || fail "the job failed: $(cat out errors)"
}

# build mpich|openmpi
build() {
    needs "mpicc.$1"
    "mpicc.$1" -o ranks "$REPOSITORY/tests/e2e/programs/mpi_ranks.c"
}

check_ranks_meet_under_srun() {
    job "srun ./ranks | sort; srun --mpi=$1 -m cyclic ./ranks | sort; srun -N1 -n1 ./ranks; ./ranks"
    assert_equal "$(cat out errors)" "$in_blocks
$in_turns
0/1 on lrdn0001 with 0 got 0
0/1 on lrdn0001 with 0 got 0"
    job 'srun -N1 -n1 ./ranks : -N1 -n2 ./ranks | sort'
    assert_equal "$(cat out errors)" '0/3 on lrdn0001 with 0 got 3
1/3 on lrdn0002 with 1 got 6
2/3 on lrdn0002 with 1 got 9'
}

test_mpich_starts_under_srun() {
    build mpich
    check_ranks_meet_under_srun pmi2
}

test_open_mpi_starts_under_srun() {
    build openmpi
    check_ranks_meet_under_srun pmix
}

test_open_mpi_can_fetch_addresses_on_demand_and_start_twice_in_a_step() {
    build openmpi
    job 'OMPI_MCA_pmix_base_async_modex=1 OMPI_MCA_pmix_base_collect_data=0 srun ./ranks | sort
        srun sh -c "./ranks > /dev/null && ./ranks window" | sort'
    assert_equal "$(cat out errors)" "$in_blocks"$'\n'"$in_blocks"
}

test_slurms_own_pmi2_library_starts_under_srun() {
    [[ -e /usr/include/slurm/pmi2.h ]] || skip "libpmi2-0-dev is not installed"
    cc -o ranks "$REPOSITORY/tests/e2e/programs/pmi2_ranks.c" -lpmi2
    job 'srun --mpi=pmi2 ./ranks | sort'
    assert_equal "$(cat out errors)" '0/4 (vector,(0,2,2)) a;b=0 a;b=0 a;b=3 a;b=1
1/4 (vector,(0,2,2)) a;b=0 a;b=0 a;b=0 a;b=2
2/4 (vector,(0,2,2)) a;b=0 a;b=2 a;b=1 a;b=3
3/4 (vector,(0,2,2)) a;b=0 a;b=2 a;b=2 a;b=0'
}

test_mpiexec_launches_through_srun() {
    build mpich
    job 'mpiexec.mpich ./ranks | sort; sacct -nP -o JobName,NodeList -j $SLURM_JOB_ID.0'
    assert_equal "$(cat out errors)" "$in_blocks"$'\nhydra_pmi_proxy|lrdn[0001-0002]'
}

test_mpirun_launches_through_srun_and_maps_ranks_to_the_nodes_cores() {
    build openmpi
    job 'mpirun.openmpi --map-by socket:PE=8 --report-bindings ./ranks | sort
        sacct -nP -o JobName,NodeList -j $SLURM_JOB_ID.0'
    assert_equal "$(cat out)" "$in_blocks"$'\norted|lrdn0002'
    assert_contains "$(grep 'rank 3' errors)" CR8-15
}

test_mpirun_works_from_the_login_node_and_never_takes_the_srun_beside_it() {
    build openmpi
    local host_srun=()
    [[ ! -e /usr/bin/srun ]] || host_srun=(--ro-bind /bin/false /usr/bin/srun)
    in_twin "${host_srun[@]}" -- \
        salloc -Q -A project -p boost_usr_prod -N2 --ntasks-per-node=2 /usr/bin/mpirun.openmpi ./ranks > out
    assert_equal "$(sort out)" "$in_blocks"
}

# As in a container of CI: root without its rights, who can make no node views.
test_mpi_runs_as_root_where_nodes_have_no_names() {
    local nameless=${in_blocks//lrdn000?/$(hostname)}
    for library in mpich openmpi; do
        build "$library"
        job "srun ./ranks | sort; mpiexec.$library ./ranks | sort" --uid 0 --gid 0
        assert_equal "$(cat out errors)" "$nameless"$'\n'"$nameless"
    done
}

test_open_mpi_reads_the_nodes_of_every_machine() {
    build openmpi
    for place in leonardo:dcgp_usr_prod ascend:nextgen ascend:quad wilson:wc_cpu ranger:normal lonestar:normal; do
        in_twin -m "${place%:*}" -- salloc -Q -p "${place#*:}" -N2 --ntasks-per-node=2 mpirun.openmpi ./ranks > out
        assert_equal "$(sort out | cut -d' ' -f1,5,7 | xargs)" "0/4 0 6 1/4 0 10 2/4 2 14 3/4 2 18"
    done
}

test_a_script_that_names_the_sites_network_runs_on_loopback() {
    local site='export UCX_NET_DEVICES=mlx5_0:1 UCX_TLS=rc,sm OMPI_MCA_btl_tcp_if_exclude=lo OMPI_MCA_pml=ucx'
    for library in mpich openmpi; do
        build "$library"
        job "$site; srun ./ranks | sort"
        assert_equal "$(cat out errors)" "$in_blocks"
    done
}

test_an_abort_ends_the_step() {
    local script='srun ./ranks abort >&2 || echo $?; sacct -nP -o State -j $SLURM_JOB_ID.0'
    build openmpi
    job "$script"
    assert_equal "$(xargs < out)" "7 CANCELLED"
    build mpich
    job "$script"
    assert_equal "$(xargs < out)" "137 CANCELLED"
    assert_contains "$(cat errors)" "srun: Job step aborted"
}

test_no_rank_waits_for_one_that_has_crashed_under_pmix() {
    build openmpi
    job '! srun ./ranks crash'
    assert_contains "$(cat errors)" "srun: error: mpi/pmix: a task on lrdn0002 ended without finalising"
    assert_contains "$(cat errors)" "task 3: User defined signal 1"
}

test_a_cancelled_step_can_leave_no_server_and_no_file_on_the_host() {
    build openmpi
    job 'srun ./ranks sleep > started &
        until [ $(cat started | wc -l) = 4 ]; do sleep 0.05; done
        pgrep -c gemello-pmix
        ls -A /dev/shm
        scancel $SLURM_JOB_ID.0
        wait
        ! pgrep -c gemello-pmix'
    assert_equal "$(xargs < out)" "2 0"
}

test_a_step_without_mpi_starts_no_server_and_listens_only_on_loopback() {
    needs ss
    job 'srun -N1 -n1 sh -c "pgrep -c gemello-pmix; ss -Hltn | grep -c 127.0.0.1:; ss -Hltn | wc -l"
        srun -N1 -n1 --mpi=none ss -Hltn | wc -l'
    assert_equal "$(xargs < out)" "0 1 1 0"
}

test_each_step_is_offered_only_what_it_asks_for() {
    job 'offered() { srun -N1 -n1 "$@" sh -c "echo [\${PMI_FD+pmi2}\${PMIX_RANK+pmix}]"; }
        offered; offered --mpi=pmi2; offered --mpi=pmix_v3; SLURM_MPI_TYPE=none offered
        offered srun --overlap --mpi=none -N1 -n1'
    assert_equal "$(xargs < out)" "[pmi2pmix] [pmi2] [pmix] [] []"
    in_twin -- sh -c 'scontrol show config | grep MpiDefault; srun --mpi=list' > out 2>&1
    assert_contains "$(xargs < out)" "MpiDefault = pmi2 MPI plugin types are... pmix none pmi2"
}

test_what_is_no_pmi_request_ends_the_step_with_its_cause() {
    job '! srun -N1 -n1 bash -c "echo hello >&\$PMI_FD; sleep 100"'
    assert_contains "$(cat errors)" "srun: error: mpi/pmi2: task 0: a request does not begin with cmd="
}

test_without_libpmix_only_pmix_is_refused() {
    build mpich
    job 'srun ./ranks | sort; ! srun --mpi=pmix true' --ro-bind /dev/null "$(realpath /usr/lib/*/libpmix.so.2)"
    assert_equal "$(cat out)" "$in_blocks"
    assert_contains "$(cat errors)" "install the package libpmix2"
}

test_the_example_runs_under_both_launchers() {
    needs mpicc.openmpi
    [[ -e /usr/share/lmod || -e /usr/share/modules ]] || skip "no module system is installed"
    cp "$REPOSITORY/examples/mpi.sh" .
    in_twin -- sbatch -QW -o out mpi.sh || fail "$(cat out)"
    assert_equal "$(grep -c 'rank [01] on lrdn0001: the ranks add up to 6\|rank [23] on lrdn0002: .* 6' out)" 8
}

test_hpcc_passes_its_own_checks_on_two_nodes() {
    needs hpcc
    cp "$REPOSITORY/examples/hpcc.sh" .
    in_twin -- sbatch -QW -o out hpcc.sh || fail "$(cat out)"
    assert_equal "$(xargs < out)" "Success=1 CommWorldProcs=4 HPL_N=1000"
    # Its own tallies for PTRANS and HPL, as its lines of CPU time vary in number.
    assert_equal "$(grep -c FAILED hpccoutf.txt) $(awk '/tests completed and passed/ { print $1 }' hpccoutf.txt | xargs)" "0 5 1"
}

test_the_example_of_a_workflow_manager_runs() {
    needs snakemake
    cp "$REPOSITORY/examples/snakemake.sh" .
    in_twin -- ./snakemake.sh > out 2> errors || fail "$(cat errors)"
    assert_equal "$(cat out)" $'small had 2 cores\nlarge had 16 cores'
}

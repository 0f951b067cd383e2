# shellcheck shell=bash
# What real Slurm cannot show of the options of sbatch, srun and salloc.

# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

test_the_manuals_tables_are_those_of_the_option_tables() {
    cp "$REPOSITORY/docs/slurm.md" page.md
    "$REPOSITORY/scripts/slurm-manual" gemello page.md
    diff "$REPOSITORY/docs/slurm.md" page.md || fail "docs/slurm.md is stale: run scripts/slurm-manual"
}

test_what_the_twin_cannot_do_is_refused_by_name() {
    start_twin -m wilson
    assert_fails 1 "--container is not supported by the gemello twin" sbatch --container=/bundle --wrap true
    assert_fails 1 "--container is not supported" env SALLOC_CONTAINER=/bundle salloc true
    assert_fails 1 "--no-allocate is not supported" srun -Z -w wcwn001 true
    assert_fails 1 "--mpi=cray_shasta is not supported" srun --mpi=cray_shasta true
    assert_fails 1 "--tres-per-task=license/x is not supported" sbatch --tres-per-task=license/x=1 --wrap true
    assert_equal "$(squeue -h -t all)" ""
}

test_options_of_later_versions_count_only_in_full() {
    start_twin -m wilson
    sbatch -QW -p wc_gpu -n2 --tres-per-task=cpu=3,gres/gpu=1 --stepmgr --segment=1 --extra=x -o out \
        --wrap 'printenv SLURM_CPUS_ON_NODE SLURM_GPUS_ON_NODE'
    assert_equal "$(xargs <out)" "6 2"
    assert_fails 255 "unrecognized option '--stepm'" sbatch --stepm --wrap true
}

test_the_administrator_submits_for_others_and_sets_priorities() {
    start_twin -m wilson
    local job
    job=$(gemello shell --state "$twin" --as root -- sbatch --parsable --uid=ada --priority=77 -b now+1day --wrap true)
    assert_equal "$(squeue -h -j "$job" -o '%u %Q')" "ada 77"
    assert_fails 255 "--uid only permitted by root user" sbatch --uid=ada --wrap true
}

test_salloc_names_the_id_that_its_refused_job_used_up() {
    start_twin -m wilson
    assert_fails 1 $'configuration is not available\nsalloc: Job allocation 7000001 has been revoked.' salloc --gpus=1 true
    assert_equal "$(submit --hold --wrap true)" 7000002
}

test_salloc_says_when_its_job_runs_out_of_time() {
    start_twin -m wilson
    assert_fails 1 "has exceeded its time limit and its allocation has been revoked." \
        salloc -t1 -K sh -c 'gemello advance 2m; exec sleep 60'
}

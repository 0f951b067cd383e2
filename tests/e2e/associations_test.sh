# shellcheck shell=bash
# Associations that are for one partition alone.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

test_a_job_counts_once_for_the_association_of_its_partition() {
    start_twin -m wilson
    sacctmgr -i add account phys >/dev/null
    sacctmgr -i add user alice account=phys partition=wc_cpu,wc_gpu >/dev/null
    local job window=(start=now-1day end=now+2hours 'format=account,login,used')
    job=$(gemello shell --state "$twin" --as alice -- \
        sbatch --parsable -A phys -p wc_cpu --exclusive -t 2:00:00 --wrap 'sleep 100')
    eventually in_state "$job" RUNNING
    gemello advance --state "$twin" 1h
    assert_equal "$(sacct -nXP -j "$job" -o AssocID)" \
        "$(sacctmgr -nP show association user=alice partition=wc_cpu format=id)"
    assert_equal "$(sreport -nP -t hours cluster accountutil "${window[@]}" | xargs)" "root||16 phys||16 phys|alice|16"
    assert_equal "$(sreport -nP -t hours user top "${window[@]}")" "phys|alice|16"
    assert_equal "$(sshare -anmP -A phys -o Partition,TRESRunMins | sed -E 's/=[1-9][0-9]*/=some/; s/,.*//' | xargs)" \
        "|cpu=some wc_cpu|cpu=some wc_gpu|cpu=0"
}

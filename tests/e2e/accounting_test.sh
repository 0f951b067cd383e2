# shellcheck shell=bash
# What real Slurm's sandbox cannot show an ordinary user: changes to accounts, measured usage, and the passing of hours.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

start_wilson() {
    start_twin -m wilson "$@"
    unset SBATCH_ACCOUNT SLURM_ACCOUNT SALLOC_ACCOUNT
    me=$(id -un)
}

change() { sacctmgr -i "$@" >/dev/null; }

as() { gemello shell --state "$twin" --as "$1" -- "${@:2}"; }

waits_for() { [[ $(squeue -h -j "$1" -o %r) == "$2" ]]; }

test_sacctmgr_repeats_what_it_adds_in_slurms_words() {
    start_wilson
    assert_equal "$(sacctmgr -i add account Phys description='The Physics' fairshare=10 grptres=cpu=10,mem=4096 maxwall=60)" \
        " Adding Account(s)
  phys
 Settings
  Description     = the physics
  Organization    = Parent/Account Name
 Associations
  A = phys       C = wilson    
 Settings
  Fairshare     = 10
  GrpTRES       = cpu=10,mem=4G
  MaxWall       = 01:00:00
  Parent        = root"
    assert_equal "$(sacctmgr -i add qos fast priority=10 flags=overpart,deny maxcpus=3 maxnodes=2 maxjobs=2)" \
        " Adding QOS(s)
  fast
 Settings
  Description    = fast
  Flags                    = DenyOnLimit,OverPartQOS
  MaxJobsPerUser = 2
  MaxTRESPerJob            = cpu=3,node=2
  Priority                 = 10"
    assert_equal "$(sacctmgr -i add user alice account=phys qos+=fast)" " Adding User(s)
  alice
 Associations =
  U = alice     A = phys       C = wilson    
 Non Default Settings
  QOS           = +fast"
    assert_equal "$(sacctmgr -nP show assoc user=alice format=account,maxwall,grptres,qos)" "phys|01:00:00||fast,normal"
    assert_fails 1 " Nothing new added." sacctmgr -i add user alice account=phys
}

test_a_new_account_and_qos_decide_admission_and_survive_a_restart() {
    start_wilson --strict
    assert_fails 1 "Invalid account" sbatch -A phys --wrap true
    change add qos short maxwall=30 flags=DenyOnLimit
    change add account phys qos=normal,short defaultqos=short
    change add user "$me" account=phys
    gemello stop --state "$twin" >/dev/null
    start_wilson --strict
    assert_fails 1 QOSMaxWallDurationPerJobLimit sbatch -A phys -t 60 --wrap true
    assert_fails 1 "Invalid qos" sbatch -q short --wrap true
    assert_equal "$(squeue -h -j "$(submit -H -A phys -t 20 --wrap true)" -o '%a %q')" "phys short"
    assert_equal "$(squeue -h -j "$(submit -H --wrap true)" -o '%a %q')" "project normal"
    change modify user "$me" set defaultaccount=phys
    change modify qos short set maxwall=-1
    assert_equal "$(squeue -h -j "$(submit -H -t 60 --wrap true)" -o '%a %q')" "phys short"
}

test_a_limit_holds_jobs_back_until_it_is_cleared() {
    start_wilson
    local first second third
    first=$(submit --wrap 'sleep 100')
    eventually in_state "$first" RUNNING
    change modify user "$me" set maxjobs=1
    second=$(submit --wrap 'sleep 100')
    eventually waits_for "$second" AssocMaxJobsLimit
    change modify user where name="$me" set maxjobs=-1
    eventually in_state "$second" RUNNING
    third=$(submit -H -n 2 --wrap true)
    change modify account project set maxtres=cpu=1
    scontrol release "$third"
    eventually waits_for "$third" AssocMaxCpuPerJobLimit
    change modify account project set maxtres=cpu=0
    in_state "$first" RUNNING || fail "a lower limit ended a running job"
    change modify account project set maxtres=cpu=-1
    eventually in_state "$third" COMPLETED
}

test_limits_and_qos_are_inherited_down_the_tree() {
    start_wilson
    change add qos fast
    change add account upper maxjobs=4
    change add account lower parent=upper
    change add user alice account=lower qos=normal
    change modify account root set maxwall=90
    change modify account upper set qos+=fast
    assert_equal "$(sacctmgr -nP show assoc account=upper withsub tree format=account,user,maxjobs,maxwall,qos)" \
        $'upper||4|01:30:00|fast,normal\n lower||4|01:30:00|fast,normal\n  lower|alice|4|01:30:00|fast,normal'
    assert_equal "$(sacctmgr -nP show assoc user=alice woplimits format=maxjobs,maxwall)" "|"
    assert_fails 1 "its own ancestor" sacctmgr -i modify account upper set parent=lower
    change modify account lower set parent=root
    change modify user alice set qos-=fast
    assert_equal "$(sacctmgr -nP show user alice withassoc format=maxjobs,qos)" "|normal"
}

test_what_is_in_use_cannot_be_deleted() {
    start_wilson --strict
    change add qos first,second
    change add account phys qos=normal,second
    change add user alice account=phys
    local job
    job=$(as alice sbatch --parsable -H -q second --wrap true)
    assert_fails 1 "Job(s) active" sacctmgr -i delete user alice
    assert_fails 1 "Job(s) active" sacctmgr -i delete qos second
    change add user alice account=project
    assert_fails 1 "default account of a user" sacctmgr -i delete account phys
    change delete user alice account=project
    change delete qos first
    assert_equal "$(sacctmgr -nP show assoc user=alice format=qos)" "normal,second"
    as alice scancel "$job"
    change delete user alice
    change delete account phys
    assert_fails 1 "Invalid account" as alice sbatch --wrap true
    assert_equal "$(sacctmgr -nP show account format=account | xargs)" "project root"
}

test_sacctmgr_changes_nothing_without_a_yes_or_the_right() {
    start_wilson
    assert_contains "$(echo n | sacctmgr add account phys)" " Changes Discarded"
    assert_contains "$(sacctmgr add account phys </dev/null)" " Changes Discarded"
    assert_fails 1 " Problem adding accounts: Access/permission denied" as bob sacctmgr -i add account phys
    assert_fails 1 "the setting UsageThreshold is not supported" sacctmgr -i add qos low usagethreshold=0.5
    assert_equal "$(sacctmgr -nP show account phys)" ""
    assert_contains "$(echo y | sacctmgr add account phys)" "Would you like to commit changes?"
    assert_equal "$(sacctmgr -nP show account phys)" "phys|phys|phys"
}

test_accounts_made_on_first_use_are_listed_and_can_be_changed() {
    start_wilson
    as bob sbatch -H -A grant --wrap true
    assert_equal "$(sacctmgr -nP show user bob withassoc format=defaultaccount,account | xargs)" "project|grant project|project"
    change modify user bob where account=grant set maxsubmit=1
    assert_fails 1 AssocMaxSubmitJobLimit as bob sbatch -A grant --wrap true
    assert_equal "$(sacctmgr -nP show user bob format=defaultaccount)" project
}

test_usage_shows_in_shares_priorities_and_reports() {
    start_wilson
    change add qos high priority=10
    change add account phys qos=normal,high
    change add user alice account=phys
    local job mine hers window=(start=now-1day end=now+2hours)
    job=$(submit -w wcwn001 --exclusive -t 2:00:00 --wrap 'sleep 100')
    eventually in_state "$job" RUNNING
    mine=$(submit -w wcwn001 --wrap true)
    hers=$(as alice sbatch --parsable -w wcwn001 -q high --wrap true)
    gemello advance --state "$twin" 1h
    assert_equal "$(sshare -nUP -A project,phys -a -o Account,NormUsage,EffectvUsage,FairShare | xargs)" \
        "phys|0.000000|0.000000|1.000000 project|1.000000|1.000000|0.333333"
    assert_equal "$(sprio -h -S -y -o '%i %F %Q' | xargs)" "$hers 1000 10000 $mine 333 0"
    assert_equal "$(sprio -h -j "$hers" -o %Y)" "$(squeue -h -j "$hers" -o %Q)"
    assert_equal "$(($(sshare -nUP -o RawUsage) / 3500))" 16
    assert_equal "$(sreport -nP -t hours cluster accountutil "${window[@]}" format=account,login,used | xargs)" \
        "root||16 project||16 project|$me|16"
    assert_equal "$(sreport -nP -t hours user top "${window[@]}" format=login,used)" "$me|16"
    assert_equal "$(sreport -nP -t hours cluster util "${window[@]}" format=allocated,down,planned)" "16|0|2"
}

test_sacct_shows_your_own_jobs_and_earlier_runs_only_when_asked() {
    start_wilson
    local job
    job=$(as alice sbatch --parsable --wrap 'sleep 100')
    eventually in_state "$job" RUNNING
    assert_equal "$(as bob sacct -nXP -S now-1hour -o User)" ""
    assert_equal "$(as bob sacct -anXP -S now-1hour -o User)$(as bob sacct -nXP -j "$job" -o User)" alicealice
    as alice scontrol requeue "$job"
    eventually in_state "$job" PENDING
    assert_equal "$(sacct -nP -j "$job" -o State)" PENDING
    assert_equal "$(sacct -DnP -j "$job" -o State | xargs)" "REQUEUED CANCELLED PENDING"
}

test_sacct_leaves_suspended_and_truncated_time_out() {
    start_wilson
    local job
    job=$(submit --wrap 'sleep 100')
    eventually in_state "$job" RUNNING
    gemello advance --state "$twin" 2h
    assert_equal "$(sacct -nXPT -j "$job" -S now-90minutes -E now-1hour -o Elapsed,State)" "00:30:00|RUNNING"
    scontrol suspend "$job"
    gemello advance --state "$twin" 1h
    assert_equal "$(sacct -nXP -j "$job" -o State,Elapsed,Suspended | sed -E 's/(:..):../\1/g' | cut -c1-14,16-20)" \
        "SUSPENDED|02:0|01:0"
}

test_seff_and_sacct_tell_what_a_job_used() {
    start_wilson
    local job
    job=$(submit -c 2 --mem=1G -a 4 --wrap 'sleep 0.3; exit 3')
    eventually in_state "$job" FAILED
    [[ $(sacct -nP -j "${job}_4.batch" -o MaxRSS,MaxRSSNode --noconvert) =~ ^[1-9][0-9]*K\|wcwn ]] || fail "no MaxRSS"
    assert_equal "$(seff "${job}_4" | sed -E '/^(User|CPU|Job W|Memory U)/d; s/[0-9.]+%/N%/')" "Job ID: $job
Array Job ID: ${job}_4
Cluster: wilson
State: FAILED (exit code 3)
Nodes: 1
Cores per node: 2
Memory Efficiency: N% of 1.00 GB"
    assert_contains "$(seff "$(submit -H --wrap true)")" $'Cores: 1\nEfficiency not available for jobs in the PENDING state.'
    assert_fails 2 "Job not found." seff 12
}

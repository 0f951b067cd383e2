# shellcheck shell=bash

sites=$REPOSITORY/tests/site/sites

# The machine file without its comments and blank lines.
keys_of() { grep '^[^#]' "$1"; }

test_each_site_has_the_sinfo_that_real_slurm_printed() {
    local site
    for site in "$sites"/*/; do
        gemello import "$site" --out site.toml >/dev/null
        gemello shell -m site.toml --ephemeral -- "$sites/../sinfo-views" | diff "$site/sinfo.out" - || fail "$site"
    done
}

test_each_site_comes_back_the_same_from_an_export() {
    local site
    for site in "$sites"/*/; do
        gemello import "$site" --out first.toml >/dev/null
        gemello export slurm -m first.toml --out exported >/dev/null
        gemello import exported --out second.toml >/dev/null
        assert_equal "$(keys_of second.toml)" "$(keys_of first.toml)"
    done
}

test_a_built_in_machine_keeps_its_policy_through_an_export() {
    local policy='[.partitions[] | del(.source, .tmp, .allow_accounts)], [.qos[] | del(.source)], .priority, .scheduling'
    local name
    for name in leonardo ascend wilson ranger lonestar; do
        gemello export slurm -m "$name" --strict --out "$name" >/dev/null
        gemello import "$name" --out "$name.toml" >/dev/null
        assert_equal "$(gemello describe -m "$name.toml" --json | jq "$policy" | grep -v nodelist)" \
            "$(gemello describe -m "$name" --strict --json | jq "$policy" | grep -v nodelist)"
    done
}

test_what_a_twin_shows_imports_as_the_same_nodes_and_partitions() {
    gemello import "$sites/campus" --out campus.toml >/dev/null
    gemello shell -m campus.toml --ephemeral -- \
        sh -c 'scontrol show config; scontrol -o show node; scontrol -a show partition' >session.txt
    gemello import session.txt --out shown.toml >/dev/null
    local parts='.node_types, .partitions, .priority, .scheduling, .preemption, .licenses, .failures'
    assert_equal "$(gemello describe -m shown.toml --json | jq "$parts")" \
        "$(gemello describe -m campus.toml --json | jq "$parts")"
}

test_what_is_not_modelled_is_on_the_terminal_in_the_json_and_in_the_file() {
    local report
    report=$(gemello import "$sites/whole-nodes" --out mesa.toml | tr -s ' ')
    assert_contains "$report" "mesa.toml: mesa, with 22 nodes, 5 partitions"
    assert_contains "$report" "slurm.conf:6 SchedulerParameters=defer"
    assert_contains "$(tr -s ' ' <mesa.toml)" "# slurm.conf:3 ControlMachine=admin1"
    assert_equal "$(gemello import "$sites/whole-nodes" --out mesa.toml --json |
        jq -c '[.not_modelled[] | select(.file == "slurm.conf" and .line <= 6) | [.line, .setting, .affects_scheduling]]')" \
        '[[6,"SchedulerParameters=defer",true],[3,"ControlMachine=admin1",false],[6,"SchedulerParameters=bf_continue",false]]'
}

test_jobs_get_the_sites_defaults_and_limits() {
    gemello import "$sites/campus" --out campus.toml >/dev/null
    printf '#!/bin/sh\ntrue\n' >job.sh
    allocation() { gemello check -m campus.toml --json job.sh -- "$@" | jq -c '.allocation | [.cpus, .gpus, .memory_mib]'; }
    assert_equal "$(allocation -n 3)" "[3,0,6000]"
    assert_equal "$(allocation -p gpu --gres=gpu:2)" "[8,2,64000]"
    assert_equal "$(allocation -p gpu --gres=gpu:1g.10gb:3 -c 2)" "[2,3,96000]"
    assert_equal "$(allocation -p bigmem -c 4)" "[4,0,100000]"
    assert_fails 1 "Memory required by task" gemello check -m campus.toml job.sh -- --mem=241000
    assert_fails 1 "node configuration" gemello check -m campus.toml job.sh -- -p gpu --gres=gpu:3g.40gb:3
    assert_fails 1 "node configuration" gemello check -m campus.toml job.sh -- -p bigmem -c 77
    assert_fails 1 "partition" gemello check -m campus.toml job.sh --set partitions.retired.state=up -- -p retired

    gemello import "$sites/whole-nodes" --out campus.toml >/dev/null
    assert_equal "$(allocation -p development -n 1 --tmp=100G | jq '.[0]')" 56
    assert_fails 1 "Temporary disk" gemello check -m campus.toml job.sh -- -p development --tmp=200G
    assert_fails 1 "No partition specified" gemello check -m campus.toml job.sh
}

test_jobs_share_a_node_whose_memory_is_not_counted() {
    gemello import "$sites/cloud" --out cloud.toml >/dev/null
    assert_equal "$(gemello shell -m cloud.toml --ephemeral -- sh -c '
        for job in 1 2; do sbatch -Q -o /dev/null -w q1-st-c5-xlarge-1 --mem=7G --wrap "sleep 60"; done
        srun -I20 -w q1-st-c5-xlarge-1 squeue -h -o %T' | xargs)" "RUNNING RUNNING RUNNING"
}

test_a_workload_is_generated_and_replayed_on_each_site() {
    local site
    for site in "$sites"/*/; do
        gemello import "$site" --out site.toml >/dev/null
        gemello generate -m site.toml --jobs 200 --out jobs.sacct >/dev/null
        gemello replay jobs.sacct -m site.toml --out run >/dev/null
        (($(jq .jobs_run run/summary.json) > 100)) || fail "$site: $(jq -c .jobs_skipped run/summary.json)"
    done
}

test_a_bad_site_leaves_the_old_file() {
    cp -r "$sites/campus" site
    echo old >site.toml
    echo 'PartitionName=late Nodes=cn[12-13]' >>site/slurm.conf
    assert_fails 2 "site/slurm.conf:$(wc -l <site/slurm.conf): Nodes names 1 node that no NodeName defines: cn13" \
        gemello import site --out site.toml
    assert_equal "$(cat site.toml)" old
    assert_fails 2 "nowhere" gemello import nowhere --out site.toml
    mkdir empty
    assert_fails 2 "import needs a slurm.conf" gemello import empty --out site.toml
}

test_neither_command_overwrites_a_sites_own_files() {
    cp -r "$sites/cloud" site
    assert_fails 2 "one of the files that are imported" gemello import site --out site/slurm.conf
    assert_fails 2 "will not replace it" gemello export slurm -m wilson --out site
    diff -r "$sites/cloud" site
}

test_export_says_what_slurm_cannot_have() {
    assert_equal "$(gemello export slurm -m ascend --out out --json | jq -c '[.files[].path], .not_exported[0]' | xargs -d '\n')" \
        '["out/slurm.conf","out/gres.conf","out/topology.conf","out/accounting.sacctmgr"] "site.route"'
}

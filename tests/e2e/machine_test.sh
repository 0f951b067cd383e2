# shellcheck shell=bash

# The first TOML example of the manual.
write_lab() {
    awk '/^```toml/ { on = 1; next } on && /^```/ { exit } on' "$REPOSITORY/docs/machines.md" >lab.toml
}

test_machines_lists_the_built_in_ones() {
    assert_equal "$(gemello machines | awk 'NR > 1 { print $1, $2 }' | xargs)" \
        "leonardo 4,992 ascend 298 wilson 110 ranger 3,936 lonestar 1,300"
    assert_equal "$(gemello machines --json | jq -c '[.machines[].gpus]')" "[13824,728,30,0,0]"
}

test_describe_json_has_the_totals_node_types_and_partitions() {
    gemello describe --json >out.json
    assert_equal "$(jq -c '[.name, .nodes, .cores, .gpus, .switches]' out.json)" '["leonardo",4992,282624,13824,823]'
    assert_equal "$(jq -c '[.node_types[] | [.name, .count, .cores, .gpus, .memory_mib]]' out.json)" \
        '[["booster",3456,32,4,524288],["dcgp",1536,112,0,524288]]'
    assert_equal "$(jq -c '[.partitions[:3][].name]' out.json)" '["lrd_all_serial","boost_usr_prod","dcgp_usr_prod"]'
}

test_the_sheet_marks_what_is_assumed_or_changed() {
    local sheet
    sheet=$(gemello describe -m ascend --set partitions.quad.max_time=48h)
    assert_contains "$sheet" "728 GPUs (644 for jobs)"
    assert_contains "$sheet" "at most 2-00:00:00!, by default 01:00:00*"
    assert_contains "$sheet" "3 × NVIDIA A100 (PCIe), 40 GiB, 1555 GB/s*"
    assert_contains "$sheet" "[1] Ohio Supercomputer Center, Ascend documentation"
}

test_sources_lists_each_figure() {
    assert_contains "$(gemello describe --sources | tr -s ' ')" "fabric.gateways [2] section 2.2 4"
    assert_equal "$(gemello describe --sources --json | jq -r '.figures[] | select(.key == "priority.weight_age").source')" assumed
}

test_a_node_shows_its_switch_and_partitions() {
    assert_contains "$(gemello describe --node lrdn0011)" "isw10102, which has lrdn[0011-0020]"
    assert_equal "$(gemello describe --node lrdn3456 --json | jq -c '[.leaf.cell, .partitions]')" \
        '[20,["boost_usr_prod","boost_fua_dbg"]]'
    assert_fails 2 'no node named "lrdn1"' gemello describe --node lrdn1
}

test_the_option_outranks_the_variable() {
    assert_equal "$(GEMELLO_MACHINE=wilson gemello describe --json | jq -r .name)" wilson
    assert_equal "$(GEMELLO_MACHINE=wilson gemello describe -m Ranger --json | jq -r .name)" ranger
}

test_the_manuals_example_is_a_whole_machine() {
    write_lab
    assert_contains "$(gemello describe -m lab.toml)" "8 compute nodes, 256 cores, 32 GPUs"
    assert_equal "$(gemello describe -m lab.toml --set 'node_types.gpu.nodes=gpu[1-20]' --json | jq .gpus)" 80
}

test_a_printed_machine_file_is_the_same_machine() {
    gemello describe -m ascend --toml >copy.toml
    assert_equal "$(gemello describe -m copy.toml)" "$(gemello describe -m ascend)"
    assert_fails 2 "as it is written" gemello describe --toml --set name=other
}

test_a_misspelt_key_gets_its_line_and_prints_no_result() {
    write_lab
    sed -i 's/^cores/coers/' lab.toml
    assert_fails 2 'lab.toml:6: node_types.gpu: unknown key "coers"; did you mean "cores"?' gemello describe -m lab.toml
    assert_equal "$(gemello describe -m lab.toml --json 2>/dev/null)" ""
}

test_a_machine_that_cannot_be_read_says_why() {
    assert_fails 2 'did you mean "leonardo"?' gemello describe -m leonard
    assert_fails 2 "cannot read absent.toml: No such file" gemello describe -m absent.toml
    assert_fails 2 "Is a directory" gemello describe -m .
    assert_fails 2 "at most 16 MiB" gemello describe -m /dev/zero
}

# shellcheck shell=bash
# Scaling tables, and the table of published measurements.

asked() { gemello predict "${@:2}" --json | jq -c "$1"; }

test_the_page_of_measurements_is_what_validate_prints() {
    cp "$REPOSITORY/docs/validation.md" page.md
    "$REPOSITORY/scripts/validation-manual" gemello page.md
    diff "$REPOSITORY/docs/validation.md" page.md || fail "docs/validation.md is stale: run scripts/validation-manual"
    assert_equal "$(gemello validate -m lonestar --json | jq -c '.points[] | [.arguments, .fitted, .source]')" \
        '["pingpong --bytes 0 --distance 1",true,"K. Milfeld, HPC Hardware Overview, TACC, 2009, slide 12"]'
    assert_fails 2 'measurements.mine: unknown model "hlp"' gemello validate --set 'measurements={mine={model="hlp", value=1}}'
}

test_a_profile_gives_the_size_to_ask_for_and_the_budget() {
    # On one node, 36,000 s of memory traffic beside 1,000 s that no node shortens.
    cat > mine.toml <<'END'
steps = 1000
memory = "300G"
[step]
bytes = 236.16e12
byte_efficiency = 1
serial_s = 1
END
    assert_equal "$(asked '[.scaling[:4][] | [.nodes, (.time_s | round), (.core_hours | round)]]' app mine.toml)" \
        '[[2,19000,338],[4,10000,356],[8,5500,391],[16,3250,462]]'
    assert_equal "$(asked '.advice | [.nodes, .budget_core_hours]' app mine.toml --runs 100)" '[16,56000]'
    assert_equal "$(asked .advice.nodes app mine.toml --efficiency 0.9)" 4
    assert_fails 2 'does not fit 4 GPUs of 1 booster node' gemello predict app mine.toml --nodes 1
    sed -i 's/serial_s/serial/' mine.toml
    assert_fails 2 'mine.toml:6' gemello predict app mine.toml
}

test_the_advised_request_is_one_that_the_machine_takes() {
    local case options
    printf '#!/bin/sh\nsrun ./solver\n' > job.sh
    for case in 'leonardo app milc' 'leonardo app pluto --node-type dcgp' 'leonardo training --parameters 70B --tokens 1T --tensor-parallel 4' \
        'ascend app milc --node-type triple' 'wilson app milc --node-type v100' 'ranger app pluto'; do
        # shellcheck disable=SC2086
        options=$(gemello predict -m $case --json | jq -er .advice.request.options)
        eval "gemello check -m ${case%% *} job.sh -- $options" > /dev/null || fail "$case: refused: $options"
    done
    assert_equal "$(asked '[.scaling[].request.qos]' app milc --nodes 64,128,512)" '["normal","boost_qos_bprod",null]'
}

test_a_mark_before_three_digits_is_read_only_as_the_rest_of_the_file_shows() {
    local rows
    for rows in 'nodes,seconds\n1,7.400\n2,3.700' 'nodes;seconds\n1;7,400\n2;3,700' 'nodes;seconds\n1;7.400\n2;3.7' \
        'nodes\tseconds\n1\t7,400\n2\t3,7'; do
        printf '%b\n' "$rows" > runs.csv
        assert_equal "$(asked '.value * 100 | round' app runs.csv --nodes 4)" 185
    done
    for rows in 'nodes;seconds\n1;1.400\n2;700' 'nodes\tseconds\n1\t1,400\n2\t700' 'nodes\tseconds\n1\t1.400\n2\t700,5' \
        'nodes;seconds\n1;1,400\n2;700.5'; do
        printf '%b\n' "$rows" > runs.csv
        assert_fails 2 'runs.csv:2: in seconds 1' gemello predict app runs.csv
    done
}

test_timed_runs_are_fitted_however_they_are_written() {
    printf 'nodes,seconds\n1,7400\n2,3800\n4,2000\n' > plain.csv
    printf 'JobID|NNodes|Elapsed\n7|4|00:33:20\n8|1|02:03:20\n9|2|01:03:20\n' > sacct.txt
    printf 'Strong scaling\n\nGPUs;Time (s)\n4;7.400,0\n8;3800\n16;2000,0\n' > sheet.csv
    local file
    for file in plain.csv sacct.txt sheet.csv; do
        assert_equal "$(asked '[.scaling[] | [.nodes, (.time_s | round)]], .advice.nodes' app $file | xargs)" \
            '[[1,7400],[2,3800],[4,2000],[8,1100],[16,650]] 16'
    done
    printf 'nodes,seconds,energy_kwh\n1,3600,1\n2,1800,1\n' > metered.csv
    assert_equal "$(asked '.watts | round' app metered.csv --nodes 8)" 8000
    head -2 plain.csv > one.csv
    assert_fails 2 'a fit needs runs of two sizes at least' gemello predict app one.csv
    echo '8,soon' >> plain.csv
    assert_fails 2 'plain.csv:5: seconds "soon" is not a number' gemello predict app plain.csv
}

test_training_takes_its_flops_over_the_gpus_and_needs_room() {
    local llama=(training --parameters 7B --tokens 1T)
    # 6 flops for each parameter and token, at 35 to 50% of 64 times 354 Tflop/s.
    assert_equal "$(asked '6 * 7e9 * 1e12 / .value / (64 * 354e12) | . > 0.35 and . < 0.5' "${llama[@]}" --gpus 64)" true
    assert_equal "$(asked '.advice.request | [.qos, .jobs > 1]' "${llama[@]}")" '["boost_qos_bprod",true]'
    assert_contains "$(gemello predict "${llama[@]}" --nodes 24 --tensor-parallel 4 --pipeline-parallel 3)" "pipeline's bubble"
    assert_fails 2 'does not fit' gemello predict training --parameters 175B --tokens 300B --nodes 4
    assert_fails 2 'training needs --parameters and --tokens' gemello predict training
}

test_a_machine_that_lacks_a_figure_is_told_which() {
    printf 'format = 1\nname = "lab"\nnode_types.n = { nodes = "n[1-4]", cores = 8, memory = "64G" }\npartitions.p.nodes = "ALL"\n' > lab.toml
    assert_fails 2 '--set node_types.n.cpu.clock_ghz=' gemello predict peak -m lab.toml
    local figures=(--set 'node_types.n.cpu={clock_ghz = 2, flops_per_cycle = 16, memory_gb_s = 100}')
    assert_equal "$(asked .value peak -m lab.toml "${figures[@]}")" 1024000000000
    assert_fails 2 '--set node_types.n.nic.port_gbit_s=' gemello predict hpl -m lab.toml "${figures[@]}"
    assert_equal "$(asked '.value / 1024e9 | . > 0.7 and . < 0.82' hpl -m lab.toml "${figures[@]}" --set node_types.n.nic.port_gbit_s=100)" true
}

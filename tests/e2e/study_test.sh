# shellcheck shell=bash
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

# write_price FILE PRICE
write_price() { printf 'time_s,price\n0,%s\n' "$2" > "$1"; }

test_a_sweep_never_takes_the_runs_of_another_build_of_the_same_size() {
    write_rivals
    for build in a b; do
        { cat "$(command -v gemello)" && echo "$build"; } > "$build"
        chmod +x "$build"
        "./$build" sweep trace --out grid
    done
    assert_contains "$(./a sweep trace --out grid 2>&1)" 'Found 1 of 1 run done'
    assert_equal "$(compgen -G 'grid/runs/*' | wc -l)" 2
}

test_a_sweep_makes_again_only_the_runs_whose_prices_have_changed() {
    write_rivals
    options=(trace --out grid --policy 'slurm,fcfs' --set 'power.prices=a.csv,b.csv')
    costs() { jq -c '[.points[].energy_cost.mean] | [.[] / min | round]' grid/sweep.json; }
    assert_fails 2 'cannot read a.csv' gemello sweep "${options[@]}"
    assert_fails 2 'not a pipe' gemello sweep trace --out grid --prices <(true)
    write_price a.csv 1
    write_price b.csv 2
    gemello sweep "${options[@]}"
    assert_equal "$(costs)" '[1,2,1,2]'
    write_price b.csv 3
    assert_contains "$(gemello sweep "${options[@]}" 2>&1)" 'Found 2 of 4 runs done'
    assert_equal "$(costs)" '[1,3,1,3]'
}

test_a_sweep_on_slurm_finds_its_prices_by_a_relative_path() {
    # shellcheck disable=SC2119 # It takes options, and needs none.
    start_booster
    write_rivals
    unset GEMELLO_MACHINE
    write_price prices.csv 2
    gemello sweep trace -m four.toml --prices prices.csv --out here
    gemello sweep trace -m four.toml --prices prices.csv --out there --on slurm
    cmp here/runs.csv there/runs.csv
}

test_anonymize_refuses_two_names_of_one_output() {
    write_rivals
    ln -s . here
    for name in out ./out here/out "$PWD/out"; do
        assert_fails 2 'name the same file' gemello anonymize trace --out out --machine-out "$name"
    done
}

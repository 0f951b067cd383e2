# shellcheck shell=bash disable=SC2016
# Text from users stays text in all that is written, and files are read as people save them.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

unset LMOD_CMD MODULES_CMD MODULEPATH

# A shell, Tcl or Lua that took any of it for code would fail, or make the file `ran`.
awkward='a b "c'\'' $(touch ran) `touch ran` [exec touch ran] ]] ]==] {d \ é %s #'

assert_nothing_ran() { assert_equal "$(find . -name ran)" ""; }

test_formulas_in_a_trace_are_text_in_jobs_csv_and_come_back_as_they_were() {
    write_four_nodes
    cat >trace <<'EOF'
JobID|User|Account|Submit|ElapsedRaw|NNodes
=1|=cmd()|@sum(1,"2")|5000|100|4
2|'=cmd()|-x|5001|100|4
3|'ada|+y|5002|100|4
EOF
    gemello replay trace --out run
    assert_equal "$(column run user account)" "'=1:'=cmd():'@sum(1,\"2\") 2:''=cmd():'-x 3:'ada:'+y"
    assert_equal "$(gemello compare run run --json | jq -r '[.. | .name? | strings] | unique | .[]' | grep -E 'cmd|sum|ada')" \
        $'\'=cmd()\n\'ada\n=cmd()\n@sum(1,"2")'
    assert_equal "$(gemello why run =1 --json | jq -r '.user, .note // "replayed"')" $'=cmd()\nreplayed'
    rm trace
    assert_equal "$(gemello why run =1 --json | jq -r .account)" '@sum(1,"2")'
}

test_formulas_in_settings_are_text_in_a_sweeps_tables() {
    write_rivals
    gemello sweep trace --set 'description==1+1,@x' --out grid
    for table in sweep.csv runs.csv; do
        assert_equal "$(cut -d, -f1 "grid/$table" | paste -s -d ' ')" "description '=1+1 '@x"
    done
}

check_modules_in_an_awkward_folder() {
    write_four_nodes
    cat >>four.toml <<EOF
modules.available = ["odd/1", "odd/2", "tool/1"]
modules.defaults = ["odd/1"]
modules.profiles.more.available = ["extra/1"]
modules.packages.odd = { install = '''$awkward''', variables.ODD = '''$awkward''' }
modules.packages.tool.programs.say = "printf"
EOF
    # Environment Modules itself cannot take a path with half a pair of braces.
    twin=$PWD/$awkward\}
    start_twin
    inside() { gemello shell --state "$twin" -- bash -euc "$1"; }
    assert_equal "$(inside 'module load odd; printenv ODD LOADEDMODULES' 2>notice)" "$awkward"$'\nodd/1'
    assert_contains "$(cat notice)" "$awkward"
    assert_equal "$(inside 'module load tool profile/more; module load extra; say %s "$LOADEDMODULES"')" \
        tool/1:profile/more:extra/1
    assert_nothing_ran
}

test_lmod_takes_paths_and_values_as_text() {
    [[ -x /usr/share/lmod/lmod/libexec/lmod ]] || skip "Lmod is not installed"
    check_modules_in_an_awkward_folder
}

test_environment_modules_takes_paths_and_values_as_text() {
    MODULES_CMD=$(PATH=$PATH:$REPOSITORY/build/environment-modules/bin && command -v modulecmd) ||
        skip "Environment Modules is not installed"
    export MODULES_CMD
    check_modules_in_an_awkward_folder
}

test_a_twins_scripts_take_paths_and_names_as_text() {
    write_rivals
    printf '%s\n' 'commands.balance.kind = "budgets"' 'budgets.all = { partitions = ["main"], core_hours = 1000 }' >>four.toml
    twin=$PWD/$awkward$'\n'state
    mkdir "work $awkward"
    start_twin
    assert_contains "$(balance -b)" project
    sbatch --wait -D "work $awkward" -J "$awkward" -o out --wrap 'srun printenv SLURM_JOB_NAME'
    assert_equal "$(cat "work $awkward/out")" "$awkward"
    assert_equal "$(gemello shell --state "$twin" -- bash -lc 'command -v sbatch')" "$twin/bin/sbatch"
    gemello sweep trace --on slurm --out "out $awkward"
    assert_equal "$(jq '.points[0].jobs_run.mean' "out $awkward/sweep.json")" 2
    assert_nothing_ran
}

test_ported_and_mended_scripts_keep_their_text() {
    needs patch
    write_four_nodes
    name=$'job\n'$awkward.sh
    quoted=${awkward//\\/\\\\}
    printf '#SBATCH -J "%s" -N 9 -t 10\ntrue\n' "${quoted//\"/\\\"}" >"$name"
    gemello check --fix "$name" -- -N 1 >fix.diff || true
    patch -p0 <fix.diff
    assert_equal "$(head -1 "$name")" '#!/bin/bash'
    gemello port "$name" --from wilson --out ported.sh || true
    start_twin
    assert_equal "$(squeue -h -o %j -j "$(submit --hold -N 1 ported.sh)")" "$awkward"
    assert_nothing_ran
}

test_export_and_import_keep_text_as_text() {
    write_four_nodes
    cat >>four.toml <<EOF
reservations.a = { nodes = "n[1-2]", start = "1d", duration = "1h", users = ['''$awkward''', "b\nc"] }
reservations.b = { nodes = "n3", start = "1d", duration = "1h", users = ["{x", "y}"] }
EOF
    gemello export slurm --out site
    # shellcheck disable=SC2317
    assert_equal "$(scontrol() { printf '%s\n' "${@: -1}"; } && source site/reservations.sh)" \
        "Users=$awkward,b"$'\nc\nUsers={x,y}'
    mkdir "$awkward"$'\nname = 1'
    printf '%s\n' 'NodeName=n1 State=DOWN Reason="it'\''s $(touch ran) ]"' 'PartitionName=main Nodes=ALL' 'Odd=1' \
        >"$awkward"$'\nname = 1/slurm.conf'
    gemello import "$awkward"$'\nname = 1' --out imported.toml
    assert_equal "$(gemello shell --ephemeral -m imported.toml -- sinfo -h -o %E)" 'it'\''s $(touch ran) ]'
    assert_nothing_ran
}

test_a_spreadsheets_error_in_the_first_column_is_no_comment() {
    write_four_nodes
    printf 'nodes,seconds\n2,3720\n# 3,2500\n#REF!,1950\n8,1070\n' >runs.csv
    assert_fails 2 'runs.csv:4: nodes "#REF!" is not a number' gemello predict app runs.csv
    printf 'source,destination,bytes\n#n1,n2,1\n#N/A,n2,1\n' >flows.csv
    assert_fails 2 'flows.csv:3: unknown node or switch "#N/A"' gemello fabric traffic -m wilson --flows flows.csv
    printf 'JOBID,STATE,PARTITION,TIME_LIMIT,TIME,NODES\n#DIV/0!,RUNNING,main,1:00:00,0:00,4\n' >queue.csv
    printf '#!/bin/bash\n#SBATCH -t 10\ntrue\n' >job.sh
    assert_contains "$(gemello check job.sh --queue queue.csv)" "in 1 hour"
}

test_a_typeset_minus_makes_a_price_negative() {
    write_rivals
    printf 'time;price\n0;−0,5\n' >typeset.csv
    printf 'time,price\n0,-0.5\n' >plain.csv
    for prices in typeset plain; do gemello replay trace --prices $prices.csv --out $prices; done
    assert_equal "$(summary typeset '.energy_cost < 0')" true
    cmp typeset/power.csv plain/power.csv
}

test_files_saved_on_windows_are_read_or_named() {
    write_four_nodes
    sed 's/$/\r/' "$REPOSITORY/examples/applications/milc.toml" >milc.toml
    assert_contains "$(gemello predict app -m leonardo milc.toml --nodes 12)" "Published: 178 s"
    printf '\xef\xbb\xbfn2\r\nn3 # two\r\n' >hosts
    printf '#!/bin/bash\ntrue\n' >job.sh
    assert_contains "$(gemello check job.sh -- --nodefile hosts)" "on n[2-3]"
    iconv -t UTF-16 four.toml >wide.toml
    assert_fails 2 "wide.toml: the text is in UTF-16" gemello describe -m wide.toml
    python3 -m zipfile -c sheet.xlsx hosts
    assert_fails 2 "sheet.xlsx: this is a spreadsheet" gemello replay sheet.xlsx --out out
    touch empty.toml
    assert_fails 2 "empty.toml: step: a profile needs" gemello predict app empty.toml
}

# shellcheck shell=bash disable=SC2016
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

# job FILE 'OPTION...' [LINE...]: the options start on line 2, one on each, and the lines follow.
job() {
    local options
    read -ra options <<<"$2"
    { echo '#!/bin/bash' && printf '#SBATCH %s\n' "${options[@]}" && printf '%s\n' "${@:3}"; } >"$1"
}

one_gpu='--partition=boost_usr_prod --gres=gpu:1 --time=2:00:00'

test_a_finding_has_its_place_a_caret_its_cause_and_a_fix() {
    job long.sh '-pboost_usr_prod --gres=gpu:1 --time=48:00:00' ./app
    assert_fails 1 'long.sh:4:9: error: the job asks for 2 days, but partition boost_usr_prod allows at most 1 day [over-limit]
    4 | #SBATCH --time=48:00:00
      |         ^~~~~~~~~~~~~~~
      = sbatch: Requested time limit is invalid' gemello check long.sh
    assert_fails 1 '= fix: use --time=1-00:00:00; or use --qos=boost_qos_lprod' gemello check long.sh
    assert_contains "$(gemello check long.sh -- -q boost_qos_lprod)" 'at most 384 core-hours: 8 an hour, set by its 1 GPU'
}

test_json_has_the_allocation_and_the_cost() {
    job a.sh "$one_gpu -c8 --mem=64" ./app
    gemello check --json --budget 160 a.sh >a.json
    assert_equal "$(jq -c '[.verdict, (.findings[] | .code, .severity, .line)]' a.json)" '["accepted-with-warning","memory-without-unit","warning",6]'
    assert_equal "$(jq -c '.allocation | [.partition, .qos, .nodes, .cpus, .gpus, .memory_mib, .time_limit_s]' a.json)" '["boost_usr_prod","normal",1,8,1,64,7200]'
    assert_equal "$(jq -c '.cost | [.core_hours, .driver, .budget_share]' a.json)" '[16,"gpus",0.1]'
    assert_contains "$(gemello check --budget 10 a.sh)" '[over-budget]'
    assert_fails 1 'with 1 warning' gemello check --fail-on-warning a.sh
}

test_variables_and_the_command_line_override_directives_as_for_sbatch() {
    job a.sh "$one_gpu" ./app
    assert_fails 1 'a.sh: error: --time=3-0: the job asks for 3 days' env SBATCH_TIMELIMIT=3-0 gemello check a.sh
    assert_equal "$(SBATCH_TIMELIMIT=3-0 gemello check --json - -- -t 10 <a.sh | jq .allocation.time_limit_s)" 600
    assert_fails 2 "after --: unrecognized option '--tiem'" gemello check a.sh -- --tiem 5
    assert_fails 1 "no account of yours named 'other'" gemello check --strict a.sh -- -A other
}

test_what_is_no_script_gets_one_line_and_the_others_are_still_checked() {
    local file said
    job good.sh "$one_gpu" ./app
    : >empty.sh
    head -c 2000 "$(command -v gemello)" >binary.sh
    { cat good.sh && head -c 5000000 /dev/zero | tr '\0' '\n'; } >huge.sh
    iconv -t UTF-16 good.sh >wide.sh
    for file in empty.sh binary.sh huge.sh wide.sh absent.sh . /dev/zero; do
        assert_fails 2 "$file" gemello check "$file"
        said=$(gemello check "$file" 2>&1 || true)
        assert_equal "$(wc -l <<<"$said")" 1
    done
    assert_equal "$(gemello check --json empty.sh good.sh 2>/dev/null | jq -c 'map(.error // .verdict)')" '["empty.sh: it is empty","accepted"]'
}

test_github_annotations_keep_a_scripts_text_as_text() {
    job 'a,b.sh' '--output=%x-$USER.out --time=60' ./app
    job c.sh $'--partition=x\e[2J%0A::error' ./app
    assert_contains "$(gemello check --format github 'a,b.sh')" '::warning file=a%2Cb.sh,line=2,col=9,title=variable-in-directive::$USER stays'
    assert_fails 1 "%250A::error'" gemello check --format github c.sh
    if gemello check c.sh | grep -q $'\e'; then fail "an escape reached the terminal"; fi
}

test_the_diff_of_fix_is_what_write_does() {
    printf '%s\r\n' '#SBATCH --paritition=dcgp_usr_prod' $'#SBATCH \xe2\x80\x93n 2' '#'{1..9} 'set -e' '#SBATCH -c4' >'my job.sh'
    printf 'srun ./app' >>'my job.sh'
    chmod 750 'my job.sh'
    cp -p 'my job.sh' original
    gemello check --fix 'my job.sh' >fixes.diff 2>report || true
    cmp original 'my job.sh'
    patch --binary -o patched.sh <fixes.diff
    ln -s 'my job.sh' link.sh
    assert_contains "$(gemello check --write link.sh)" 'link.sh: accepted by leonardo'$'\n'
    cmp patched.sh 'my job.sh'
    assert_equal "$(stat -c '%a %F' 'my job.sh' && stat -c %F link.sh)" $'750 regular file\nsymbolic link'
    assert_equal "$(gemello check --json link.sh | jq -c '[.verdict, .allocation.cpus]')" '["accepted",8]'
    assert_equal "$(gemello check --fix link.sh 2>/dev/null)" ''
}

test_check_and_sbatch_agree_on_generated_requests() {
    local site
    for site in leonardo ascend wilson; do
        gemello shell --ephemeral -m "$site" --set scheduling.kill_wait=1s -- "$REPOSITORY/tests/differential/check_agreement.py" "$site" --requests 100
    done
}

test_in_a_twin_it_goes_by_that_twins_limits() {
    job a.sh '-pwc_test --time=2:00:00' ./app
    assert_fails 1 'allows at most 1 hour' gemello shell --ephemeral -m wilson -- sh -c 'scontrol update PartitionName=wc_test MaxTime=60 && gemello check a.sh'
}

test_the_manual_is_that_of_the_table_of_findings() {
    cp "$REPOSITORY/docs/check.md" page.md
    "$REPOSITORY/scripts/check-manual" gemello page.md
    diff "$REPOSITORY/docs/check.md" page.md || fail "docs/check.md is stale: run scripts/check-manual"
    assert_contains "$(cat page.md)" "$(gemello check --help | grep -o 'squeue .*')"
    assert_contains "$(gemello explain LATE-DIRECTIVE)" '# gemello: ignore late-directive'
    assert_fails 2 'did you mean late-directive?' gemello explain late-directiv
}

test_the_commit_hook_checks_only_job_scripts() {
    local entry
    read -ra entry <<<"$(sed -n 's/^ *entry: //p' "$REPOSITORY/.pre-commit-hooks.yaml")"
    job good.sh "$one_gpu" ./app
    job bad.sh '--time=9-0' ./app
    printf 'sbatch <<END\n#SBATCH -N2\nEND\n' >helper.sh
    : >empty.sh
    "${entry[@]}" good.sh helper.sh empty.sh
    assert_fails 1 'bad.sh: rejected' "${entry[@]}" good.sh bad.sh
}

test_the_examples_get_no_warning() {
    local script
    for script in "$REPOSITORY"/examples/*.sh; do
        [[ $script == */too-big.sh || $script == */slips.sh ]] || gemello check --only-jobs --fail-on-warning "$script"
    done
    assert_fails 1 '[over-limit]' gemello check "$REPOSITORY/examples/too-big.sh"
    assert_contains "$(gemello check "$REPOSITORY/examples/slips.sh")" 'with 4 warnings'
}

# Wilson's wc_test has ten nodes of 16 cores.
snapshot() {
    cat <<'END'
JOBID|STATE|PARTITION|QOS|ACCOUNT|USER|PRIORITY|TRES_ALLOC|TIME_LIMIT|TIME|REASON|NODELIST
1|RUNNING|wc_test|normal|a|ann|5|cpu=128,mem=1000G,node=8|3:00:00|1:00:00|None|wcwn[091-098]
2|PENDING|wc_test|normal|b|bob|9|cpu=160,mem=1000G,node=10|1:00:00|0:00|Resources|
3_[1-9]|PENDING|wc_test|normal|b|bob|0|cpu=160,mem=1000G,node=10|4:00:00|0:00|JobHeldUser|
4|COMPLETING|wc_test|normal|b|bob|9|cpu=16,mem=1G,node=1|4:00:00|3:00|None|wcwn099
END
}

start_in() { gemello check -m wilson --json --queue "$1" a.sh -- "${@:2}" | jq -c '.wait | [.start_in_s, (.variants[] | .options, .start_in_s)]'; }

test_a_forecast_shows_what_a_shorter_or_smaller_job_gains() {
    snapshot >queue
    job a.sh '-pwc_test -N4 --exclusive --time=4:00:00' 'srun ./app'
    assert_equal "$(start_in queue -t 60)" '[10800,"--time=00:30:00",10800,"--time=00:15:00",10800,"--nodes=2",0,"--nodes=1",0]'
    assert_equal "$(start_in queue -N 2 -t 236)" '[10800,"--time=01:58:00",0,"--time=00:59:00",0,"--nodes=1",10800]'
    assert_contains "$(gemello check -m wilson --queue queue a.sh)" 'in 3 hours, predicted with 1 job running and 1 ahead'
}

test_a_snapshot_may_be_saved_in_other_ways() {
    job a.sh '-pwc_test -N4 --exclusive --time=4:00:00' 'srun ./app'
    snapshot >queue
    { printf 'The queue\r\n\r\n' && snapshot | sed 's/|/";"/g; s/.*/"&"\r/'; } >spreadsheet
    snapshot | tr '[:upper:]|' '[:lower:]\t' | sed 's/\([0-9]\)g,/\1G,/' | gzip >packed
    snapshot | sed 's/wcwn/elsewhere/' >renamed
    printf '%s\n' 'Sat Dec 26 11:32:50 2026' 'JOBID PARTITION NAME USER STATE TIME TIME_LIMI NODES NODELIST(REASON)' \
        '1 wc_test a ann RUNNING 1:00:00 3:00:00 8 wcwn[091-098]' '2 wc_test b bob PENDING 0:00 1:00:00 10 (ReqNodeNotAvail, May be reserved)' >long
    for file in spreadsheet packed renamed long; do assert_equal "$(start_in "$file")" "$(start_in queue)"; done
    snapshot | sed '2s/3:00:00/soon/' >bad
    assert_fails 2 "bad:2: cannot read 'soon' in the column TIMELIMIT" gemello check -m wilson --queue bad a.sh
    snapshot | cut -d'|' -f1-8 >narrow
    assert_fails 2 'narrow:1: the header has no column for the time limit' gemello check -m wilson --queue narrow a.sh
    assert_fails 2 "is it another machine's?" gemello check --queue queue a.sh
}

test_a_forecast_is_what_the_twin_then_does() {
    local forecast id
    start_twin -m wilson
    job a.sh '-pwc_test -N4 --exclusive --time=1:00:00' 'sleep 600'
    sbatch -p wc_test -N8 --exclusive -t 120 --wrap 'sleep 600'
    sbatch -p wc_test -N10 --exclusive -t 60 --wrap 'sleep 600'
    eval "$(gemello check --help | grep -o 'squeue .*')"
    forecast=$(gemello check --json --queue queue.txt a.sh | jq .wait.start_in_s)
    id=$(submit a.sh)
    gemello advance --state "$twin" 3h10m
    eventually in_state "$id" RUNNING
    read -r submitted started < <(SLURM_TIME_FORMAT=%s sacct -nX -j "$id" -o Submit,Start)
    ((started - submitted > forecast - 90 && started - submitted < forecast + 90)) || fail "forecast $forecast, waited $((started - submitted))"
}

test_port_keeps_the_totals_and_lists_what_it_cannot_decide() {
    job a.sh '-APAS1 -N2 --ntasks-per-node=100 -t2-0 --reservation=class' 'module load gcc/13.2.0 amber/24' 'cd /fs/scratch/PAS1' 'srun ./app'
    gemello port a.sh --from ascend --to leonardo --out b.sh 2>said
    assert_equal "$(gemello check --json b.sh | jq -c '.allocation | [.partition, .qos, .cpus, .time_limit_s]')" '["dcgp_usr_prod","dcgp_qos_lprod",200,172800]'
    assert_contains "$(cat b.sh)" 'module load gcc/12.2.0 amber/24'
    assert_equal "$(sed -n 's/: undecided.*//p' said | xargs)" 'a.sh:2 a.sh:6 a.sh:7 a.sh:8'
    gemello port a.sh --from ascend --to wilson --account mine --json >port.json
    assert_equal "$(jq -c '.check.allocation | [.account, .nodes, .cpus, .time_limit_s]' port.json)" '["mine",20,200,86400]'
    assert_contains "$(jq -r '.undecided[].message' port.json)" 'allows at most 1 day'
}

test_port_spreads_gpus_over_smaller_nodes_and_says_if_nothing_fits() {
    job a.sh '-pwc_gpu --gres=gpu:p100:8 --ntasks-per-node=8 -t60' 'srun ./app'
    assert_equal "$(gemello port a.sh --from wilson --to leonardo --json | jq -c '.check.allocation | [.nodes, .tasks, .gpus]')" '[2,8,8]'
    assert_fails 1 'no partition of ranger takes the job: it has no GPUs' gemello port a.sh --from wilson --to ranger
    job b.sh '--nodes=$N' ./app
    assert_fails 2 'b.sh:2: $N stays as it is written' gemello port b.sh --from wilson --to leonardo
}

needs_enclosure() { bwrap --ro-bind / / --unshare-net --unshare-pid true || skip "bubblewrap does not work here"; }

rehearsal() { gemello check --json --rehearse "$@" | jq -c '.rehearsal | [.result, .line, .status]'; }

test_a_rehearsal_finds_the_first_failing_line() {
    needs_enclosure
    job a.sh "$one_gpu --array=3-9 --hold" 'grep -q absent /dev/null' 'seq 100000 | head -1' '[[ $SLURM_ARRAY_TASK_ID == 3 ]] || exit' \
        'srun hostname' "pyhton train.py \\" '  --fast | cat' false
    assert_equal "$(rehearsal a.sh)" '["failed",11,127]'
    assert_contains "$(gemello check --rehearse a.sh)" 'pyhton: command not found'
    job b.sh "$one_gpu" 'work() {' '  cat absent' '}' work
    assert_equal "$(rehearsal b.sh)" '["failed",6,1]'
    job c.sh "$one_gpu" true 'exit 3'
    assert_equal "$(rehearsal c.sh)" '["failed",6,3]'
    job d.sh "$one_gpu" true 'fi'
    assert_equal "$(rehearsal d.sh)" '["failed",6,2]'
    printf '#!/usr/bin/env python3\n#SBATCH -t10\nprint(1)\nimport absent\n' >e.py
    assert_equal "$(rehearsal e.py)" '["failed",4,1]'
    job f.sh "$one_gpu" 'touch "$WORK/a" "$TMPDIR/a"'
    assert_equal "$(rehearsal f.sh)" '["completed",0,0]'
}

test_a_rehearsal_changes_no_file_and_leaves_nothing() {
    needs_enclosure
    mkdir project outside tmp
    echo precious | tee project/data >outside/data
    job project/a.sh "$one_gpu" 'echo lost > data; rm -f data; touch new' 'echo lost > ../outside/data'
    job project/b.sh "$one_gpu" 'setsid sleep 98765 &' 'sleep 98765'
    prepare_ordinary_user
    ((EUID != 0)) || chown -R 65534 .
    gemello check project/a.sh
    (cd project && TMPDIR=$PWD/../tmp "${become[@]}" ../gemello check --json --rehearse --seconds 2 a.sh b.sh) >said
    assert_equal "$(jq -c 'map(.verdict, .rehearsal.result)' said)" '["accepted","stopped","accepted","still-running"]'
    assert_equal "$(cat project/data outside/data && ls project && ls -A tmp)" $'precious\nprecious\na.sh\nb.sh\ndata'
    if grep -qsxz '9876[5]' /proc/[0-9]*/cmdline; then fail "a process is left"; fi
}

test_without_bubblewrap_nothing_is_run() {
    job a.sh "$one_gpu" "touch $PWD/ran" 'x=$(touch ran)'
    gemello check --fix a.sh
    assert_fails 2 '--rehearse needs bubblewrap' env PATH=/absent "$(command -v gemello)" check --rehearse a.sh
    [[ ! -e ran ]] || fail "the script was run"
}

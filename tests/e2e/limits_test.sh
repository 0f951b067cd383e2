# shellcheck shell=bash disable=SC2016
# Input just past each limit is refused with the limit, and input just within it works, both in 1 GiB of memory.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

mib=1048576
too_many='n[1-1000001]'

# Caps the memory of the rest of the test, and writes a machine, a script and a trace.
begin_capped() {
    (ulimit -v $mib && gemello --version) &>/dev/null || skip "this build cannot start with a cap on its memory"
    ulimit -v $mib
    write_rivals
    printf '#!/bin/bash\n#SBATCH -t 10\ntrue\n' >job.sh
}

# repeat TEXT COUNT
repeat() { python3 -c 'import sys; sys.stdout.write(sys.argv[1] * int(sys.argv[2]))' "$@"; }

# padded FILE BYTES: the file, and lines of comment to make up that size.
padded() { cat "$1" <(yes "#$(repeat x 998)") | head -c "$2" || true; }

test_a_job_script_has_at_most_4_mib() {
    begin_capped
    padded job.sh $((4 * mib)) >full.sh
    padded job.sh $((4 * mib + 1)) >over.sh
    start_twin
    assert_contains "$(gemello check full.sh)" accepted
    # Porting adds directives.
    head -c -1000 full.sh | gemello port - --from four.toml --out ported.sh
    sbatch --wait full.sh
    for script in over.sh /dev/zero; do
        assert_fails 2 "limit of 4 MiB" gemello check "$script"
        assert_fails 2 "limit of 4 MiB" gemello check - <"$script"
        assert_fails 2 "limit of 4 MiB" gemello port "$script" --from four.toml
        assert_fails 1 "limit of 4 MiB" sbatch "$script"
        assert_fails 1 "limit of 4 MiB" sbatch <"$script"
    done
}

test_a_request_has_at_most_16_mib() {
    begin_capped
    padded job.sh $((4 * mib)) >full.sh
    python3 -c 'for n in range(125): print(f"V{n}=" + "x" * 100_000, end="\0")' >fits
    { cat fits && printf 'LAST=%s' "$(repeat x 100000)"; } >over
    start_twin
    sbatch --hold --export-file=fits full.sh
    assert_fails 1 "request is larger than the limit of 16 MiB" sbatch --export-file=over full.sh
    assert_fails 1 "limit of 16 MiB" sbatch --export-file=/dev/zero job.sh
    assert_equal "$(squeue -h -o %T)" PENDING
}

test_a_machine_file_has_at_most_16_mib() {
    begin_capped
    padded four.toml $((16 * mib)) >full.toml
    padded four.toml $((16 * mib + 1)) >over.toml
    ln -s /dev/zero endless.toml
    assert_equal "$(gemello describe -m full.toml --json | jq .nodes)" 4
    for file in over.toml endless.toml; do
        assert_fails 2 "at most 16 MiB" gemello describe -m "$file"
        assert_fails 2 "at most 16 MiB" gemello shell --ephemeral -m "$file" -- true
        assert_fails 2 "at most 16 MiB" gemello port job.sh --from "$file"
        assert_fails 2 "at most 16 MiB" gemello predict app "$file"
    done
}

test_a_machine_file_has_at_most_2_million_values() {
    begin_capped
    { echo 'list = ['; repeat "$(repeat 1, 1000)"$'\n' 8000; echo ']'; } >items.toml
    repeat $'[[a]]\n' 2500000 >tables.toml
    seq -f "k%.0f$(repeat .a 60) = 1" 100000 >keys.toml
    for file in items.toml tables.toml keys.toml; do
        assert_fails 2 "at most 2,000,000 keys and items" gemello describe -m "$file"
    done
    { cat four.toml; echo '[licenses]'; seq -f 'l%.0f = 1' 200000; } >many.toml
    assert_contains "$(gemello check -m many.toml job.sh -- -L l200000)" accepted
}

test_a_line_has_at_most_1_mib() {
    begin_capped
    { echo "#$(repeat x $((mib - 1)))"; cat trace; } >full
    { echo "#$(repeat x $mib)"; cat trace; } >over
    gemello replay full --out run
    assert_equal "$(summary run .jobs_run)" 2
    gzip -k over
    for file in over over.gz /dev/zero; do
        assert_fails 2 "limit of 1 MiB" gemello replay "$file" --out out
        assert_fails 2 "limit of 1 MiB" gemello replay - --out out <"$file"
        assert_fails 2 "limit of 1 MiB" gemello anonymize "$file" --out out
        assert_fails 2 "limit of 1 MiB" gemello replay trace --prices "$file" --out out
        assert_fails 2 "limit of 1 MiB" gemello check job.sh --queue "$file"
        assert_fails 2 "limit of 1 MiB" gemello fabric traffic -m wilson --flows "$file"
        assert_fails 2 "1 MiB" gemello predict app "$file"
        assert_fails 2 "1 MiB" gemello import "$file" --out out
        assert_fails 2 "limit of 1 MiB" gemello check job.sh -- --nodefile "$file"
    done
    assert_fails 2 "limit of 1 MiB" gemello sweep over.gz --out out
    assert_fails 2 "limit of 1 MiB" gemello shell --ephemeral --load over -- true
    [[ ! -e out ]] || fail "something was written"
    cp over run/jobs.csv
    assert_fails 2 "limit of 1 MiB" gemello compare run run
    assert_fails 2 "limit of 1 MiB" gemello why run 1
    { head -1 full; cat four.toml; } >full.toml
    { head -1 over; cat four.toml; } >over.toml
    gemello describe -m full.toml
    assert_fails 2 "over.toml:1: a line can have at most 1 MiB" gemello describe -m over.toml
}

test_slurms_commands_refuse_a_line_without_end() {
    begin_capped
    start_twin
    assert_fails 1 "limit of 1 MiB" scontrol </dev/zero
    assert_fails 1 "limit of 1 MiB" sacctmgr </dev/zero
    assert_fails 1 "limit of 1 MiB" scontrol show hostlist /dev/zero
    assert_fails 1 "limit of 1 MiB" scancel -w /dev/zero
    assert_fails 1 "limit of 1 MiB" sbatch -w /dev/zero job.sh
    assert_fails 1 "limit of 1 MiB" env SLURM_HOSTFILE=/dev/zero srun -m arbitrary true
    assert_equal "$(squeue -h -t all)" ""
}

test_a_hostlist_has_at_most_a_million_names() {
    begin_capped
    start_twin
    assert_equal "$(scontrol show hostnames 'r[1-1000]n[1-1000]' | wc -l)" 1000000
    assert_equal "$(scontrol show hostlist 'n[1-500000],n[500001-1000000]')" 'n[1-1000000]'
    for list in "$too_many" 'r[0-1000]n[1-1000]' 'a[1-1000000],b' 'n[0-18446744073709551615]'; do
        assert_fails 1 "more than 1,000,000" scontrol show hostlist "$list"
        assert_fails 1 "more than 1,000,000" sbatch -w "$list" job.sh
    done
    echo 'n1*1000001' >repeats
    for command in 'sinfo -n' 'squeue -w' 'sacct -N' 'scancel -w' 'scontrol show node' 'srun -x' 'salloc -w'; do
        # shellcheck disable=SC2086
        assert_fails 1 "more than 1,000,000" $command "$too_many"
    done
    assert_fails 1 "more than 1,000,000" sbatch -w ./repeats job.sh
    assert_fails 1 "more than 1,000,000" scontrol update NodeName="$too_many" State=DRAIN Reason=test
    assert_fails 1 "more than 1,000,000" scontrol create reservation Nodes="$too_many" StartTime=now Duration=1 Users=root
    assert_fails 2 "more than 1,000,000" gemello place -w "$too_many"
    assert_fails 2 "more than 1,000,000" gemello check job.sh -- -w "$too_many"
    assert_fails 2 "more than 1,000,000" gemello fail --state "$twin" "$too_many"
    assert_fails 2 "more than 1,000,000" gemello fabric traffic -m wilson --pattern ring --nodes "$too_many"
    printf 'NodeName=%s\nPartitionName=main Nodes=ALL\n' "$too_many" >slurm.conf
    assert_fails 2 "more than 1,000,000" gemello import slurm.conf --out site.toml
    echo "$(repeat x 1000)*100000" >repeats
    assert_fails 1 "more than 64 MiB" sbatch -w ./repeats job.sh
}

test_a_machine_has_at_most_a_million_nodes() {
    begin_capped
    nodes() { gemello describe --json --set "node_types.plain.nodes=$1" "${@:2}" | jq .nodes; }
    assert_equal "$(nodes "$(repeat n 240)[1-1000000]")" 1000000
    assert_fails 2 "more than 1,000,000" nodes "$too_many"
    assert_fails 2 "at most 1,000,000 nodes" nodes 'n[1-1000000]' --set 'node_types.b={nodes="b", cores=1, memory=1}'
    printf '; MaxProcs: 1000001\n1 0 0 10 1 -1 -1 1 10 -1 1 1 1 -1 1 -1 -1 -1\n' >log.swf
    assert_fails 2 "at most 1,000,000 nodes" env -u GEMELLO_MACHINE gemello replay log.swf --out out
}

test_toml_and_json_have_at_most_64_levels() {
    begin_capped
    for deep in "a = $(repeat [ 65)$(repeat ] 65)" "a = $(repeat '{a=' 65)1$(repeat '}' 65)" "a$(repeat .a 65) = 1" \
        "[a$(repeat .a 100000)]" "a = $(repeat [ 500000)" "a = $(repeat "{a$(repeat .a 60)=" 60)1$(repeat '}' 60)"; do
        echo "$deep" >deep.toml
        assert_fails 2 "deep.toml:1: more than 64 levels" gemello describe -m deep.toml
        assert_fails 2 "deep.toml:1: more than 64 levels" gemello predict app deep.toml
    done
    assert_fails 2 "more than 64 levels" gemello describe --set "a$(repeat .a 64)=1"
    assert_fails 2 "more than 64 levels" gemello sweep trace --out out --set "name=$(repeat [ 65)'a'$(repeat ] 65)"
    # No key takes so many levels, but the file is read.
    { echo "a = $(repeat [ 63)1$(repeat ] 63)"; cat four.toml; } >deep.toml
    assert_fails 2 'unknown key "a"' gemello describe -m deep.toml
    gemello replay trace --out run
    echo "{\"trace\": $(repeat [ 100000)$(repeat ] 100000), \"a\": 1, \"b\": 2}" >run/settings.json
    assert_contains "$(gemello why run 1 2>&1)" "more than 64 levels"
    cp run/settings.json run/summary.json
    assert_fails 2 "more than 64 levels" gemello compare run run
}

test_accounts_and_includes_have_at_most_64_levels() {
    begin_capped
    mkdir site
    for level in {1..64}; do echo "Include $((level + 1)).inc" >"site/$level.inc"; done
    printf 'NodeName=n[1-2]\nPartitionName=main Nodes=ALL\n' >site/65.inc
    printf 'ClusterName=deep\nInclude 2.inc\n' >site/slurm.conf
    gemello import site/slurm.conf --out site.toml
    assert_equal "$(gemello describe -m site.toml --json | jq .nodes)" 2
    printf 'ClusterName=deep\nInclude 1.inc\n' >site/slurm.conf
    assert_fails 2 "more than 64 levels" gemello import site/slurm.conf --out site.toml
    echo 'accounts.a1 = {}' >>four.toml
    for level in {2..64}; do echo "accounts.a$level.parent = 'a$((level - 1))'"; done >>four.toml
    gemello describe
    assert_fails 2 "more than 64 levels" gemello describe --set 'accounts.a65={parent="a64"}'
}

test_a_file_of_a_site_has_at_most_4_million_lines() {
    begin_capped
    assert_fails 2 "at most 4,000,000 lines" gemello import <(yes) --out site.toml
    printf 'NodeName=n1 Features=%s\nPartitionName=main Nodes=ALL\n' "$(seq -s, -f f%.0f 100000)" >slurm.conf
    gemello import slurm.conf --out site.toml
    assert_contains "$(gemello check -m site.toml job.sh -- -p main -C f100000)" accepted
    seq -f 'Key%.0f=1' 1001 >slurm.conf
    assert_fails 2 "slurm.conf:1001: more than 1,000 different keys" gemello import slurm.conf --out site.toml
}

test_check_says_where_it_stops_reading_a_script() {
    begin_capped
    notes() { gemello check --json - | jq -r '.findings[] | select(.code == "partly-checked") | "\(.line): \(.message)"'; }
    assert_equal "$({ cat job.sh; repeat '( ' 64; echo true; repeat ' )' 64; } | notes)" ""
    for opening in '( ' '{ ' 'echo $(' 'echo "$(' 'if true; then '; do
        assert_equal "$({ cat job.sh; repeat "$opening" 100000; } | notes)" \
            "4: the rest is not checked, for it is past the limit of 64 levels of nesting"
    done
    assert_contains "$({ cat job.sh; repeat $'true\n' 20000; } | notes)" "limit of 20,000 commands"
    assert_contains "$({ cat job.sh; repeat 'a ' 200000; } | notes)" "limit of 200,000 words"
    # Slurm allows no parentheses within others.
    assert_fails 1 "Invalid feature specification" gemello check job.sh -- -C "$(repeat '(' 50000)a$(repeat ')' 50000)"
}

# shellcheck shell=bash
# A replay, a sweep or a workload that is interrupted, or that fills the disk, leaves --out as it was.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"
# shellcheck source=tests/e2e/replaying.sh
source "$REPOSITORY/tests/e2e/replaying.sh"

matches() { compgen -G "$1" >/dev/null; }

# interrupt SIGNAL PATTERN COMMAND...: signals the command once a file matches, and checks that this is what ends it.
# The command's children at that moment are left in $children.
interrupt() {
    local status=0 pid
    # A shell has its background commands ignore SIGINT.
    env --default-signal=INT "${@:3}" &
    pid=$!
    eventually matches "$2"
    children=$(ps -o pid= --ppid $pid || true)
    kill -s "$1" $pid
    wait $pid || status=$?
    assert_equal "$(kill -l $status)" "$1"
}

# with_room KIB COMMAND...: a write past that size of a file fails, as on a full disk.
with_room() (
    trap '' XFSZ
    ulimit -f "$1"
    "${@:2}"
)

# It takes minutes to replay under `conservative`.
write_slow_trace() { gemello generate -m leonardo --jobs 150000 --load 10 --out slow; }

test_an_interrupted_replay_keeps_the_earlier_result() {
    write_rivals
    write_slow_trace
    gemello replay trace --out out
    cp -r out kept
    slowly=(gemello replay -m leonardo slow --policy conservative)
    for signal in INT TERM; do
        interrupt $signal 'out/summary.json.part*' "${slowly[@]}" --out out
        diff -r out kept
    done
    interrupt INT 'new/deeper/summary.json.part*' "${slowly[@]}" --out new/deeper
    [[ ! -e new ]] || fail 'a folder was left behind'
}

test_an_interrupted_sweep_ends_its_workers_and_keeps_the_earlier_result() {
    write_rivals
    write_slow_trace
    gemello sweep trace --out out
    cp -r out kept
    for signal in INT TERM; do
        interrupt $signal 'out/runs/*.part/jobs.csv.part*' \
            gemello sweep -m leonardo slow --policy conservative --seeds 3 --jobs 2 --out out
        [[ -n $children ]] || fail 'it had no worker'
        for worker in $children; do is_gone "$worker" || fail "worker $worker is left"; done
        diff -r out kept
    done
}

test_an_interrupted_workload_keeps_the_earlier_file() {
    echo earlier >workload
    for signal in INT TERM; do
        interrupt $signal 'workload.part*' gemello generate --jobs 2000000000 --out workload
        assert_equal "$(ls) $(cat workload)" "workload earlier"
    done
}

test_a_full_disk_is_named_and_leaves_no_mixture_of_results() {
    write_rivals
    gemello replay trace --out out
    gemello sweep trace --out grid
    mkdir kept
    cp -r out grid trace kept
    assert_fails 2 'File too large' with_room 8 gemello replay trace --policy fcfs --out out
    assert_fails 2 'cannot write trace' with_room 8 gemello generate --jobs 1000 --out trace
    assert_fails 2 'File too large' with_room 8 gemello sweep trace --policy fcfs --out grid
    cmp trace kept/trace
    diff -r grid kept/grid
    # A small file fails only as it is closed, when jobs.csv is already whole.
    ln -sf /dev/full out/settings.json
    assert_fails 2 'out/settings.json: No space left' gemello replay trace --set node_types.plain.cores=4 --out out
    diff -r -x settings.json out kept/out
    ln -sf /dev/full grid/sweep.json
    assert_fails 2 'sweep.json: No space left' gemello sweep trace --policy fcfs,easy --out grid
    diff -r -x sweep.json -x runs grid kept/grid
}

# shellcheck shell=bash disable=SC2016,SC2119
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

bad_client=$REPOSITORY/tests/e2e/bad_client.py
until_go='until [ -e go ]; do sleep 0.05; done'

parent_of() { awk '$1 == "PPid:" { print $2 }' "/proc/$1/status"; }
has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$1/status"; }
has_lines() { [[ $(grep -sc . "$2") == "$1" ]]; }
outcome() { sacct -XnP -j "$1" -o State,ExitCode; }

# Leaves the twin with no daemon until the next command.
kill_daemon_and_keeper() {
    local daemon keeper
    daemon=$(twin_status .pid)
    keeper=$(parent_of "$daemon")
    kill -KILL "$keeper" "$daemon"
    eventually has_ended "$keeper"
    eventually has_ended "$daemon"
}

# only_these_are_marked NAMES: of the processes that have this test's $MARK.
only_these_are_marked() {
    [[ $(grep -lsxz "MARK=$PWD" /proc/[0-9]*/environ | sed s/environ/comm/ | xargs -r cat 2>/dev/null | xargs) == "$1" ]]
}

contents() { (cd "$twin" && find . -printf '%p %y %m %l\n' -type f -exec md5sum {} + | sort); }

# refused_untouched PART: neither a shell nor a Slurm command starts the twin, or changes its folder.
refused_untouched() {
    local before
    before=$(contents)
    assert_fails 2 "$1" gemello shell --state "$twin" -- true
    GEMELLO_STATE=$twin assert_fails 1 "twin.db" squeue
    assert_equal "$(contents)" "$before"
}

# overwrite FILE OFFSET COUNT
overwrite() { head -c "$3" /dev/zero | tr '\0' x | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

# with_own_mounts FUNCTION: runs it where it can mount, and nothing else sees that.
with_own_mounts() {
    local as_root=(--map-root-user)
    ((EUID != 0)) || as_root=()
    unshare "${as_root[@]}" --mount true 2>/dev/null || skip "no mount namespace can be made here"
    unshare "${as_root[@]}" --mount "$REPOSITORY/tests/e2e/run-case" "$(command -v gemello)" "${BASH_SOURCE[0]}" "$1"
}

start_on_small_disk() {
    mkdir disk
    mount -t tmpfs -o size=16m,nr_inodes=1000 tmpfs disk
    twin=$PWD/disk/twin
    start_booster "$@"
    trap 'gemello stop --state "$twin" >/dev/null; umount -l disk' EXIT
}

fill_disk() { ! cat /dev/zero >>disk/filler 2>/dev/null || fail "the disk has no end"; }

test_200_kills_under_8_clients_lose_no_job_run_none_twice_and_leave_no_process() {
    MARK=$PWD start_booster --max-jobs 12
    MARK=$PWD GEMELLO_STATE=$twin "$REPOSITORY/tests/e2e/crash_storm.py" "${CRASH_SEED:-1}" 200
    eventually only_these_are_marked "gemello-daemon gemello-daemon"
    assert_equal "$(find "$twin/jobs" "$twin/starting" -mindepth 1)" ""
    gemello stop --state "$twin"
    eventually only_these_are_marked ""
}

test_a_step_outlasts_a_time_without_any_daemon() {
    start_booster
    local job
    job=$(submit -o out --wrap "srun sh -c 'touch up; $until_go; echo first'; srun echo second")
    eventually test -e up
    kill_daemon_and_keeper
    eventually grep -q "waiting for the twin's daemon" out
    touch go
    eventually in_state "$job" COMPLETED
    assert_equal "$(grep -v waiting out | xargs)" "first second"
}

test_stop_ends_the_jobs_that_outlived_their_daemon() {
    start_booster
    local job
    job=$(submit --wrap 'trap "exit 0" TERM; echo $$ >job; sleep 300')
    eventually test -s job
    kill_daemon_and_keeper
    assert_contains "$(gemello stop --state "$twin")" "cancelled 1 running job"
    has_ended "$(<job)" || fail "the job is left"
    in_state "$job" CANCELLED || fail "it is not on record as cancelled"
}

# It leaves a process that has another session, parent and environment, and ignores SIGTERM.
daemonize='(env -i setsid sh -c "trap \"\" TERM HUP; echo \$\$ >stray; exec sleep 300" &) </dev/null >/dev/null 2>&1
    until [ -s stray ]; do sleep 0.05; done'

test_what_a_job_daemonizes_ends_with_it_however_it_ends() {
    start_booster --set scheduling.kill_wait=1s
    local job
    sbatch -QW --wrap "$daemonize"
    has_ended "$(<stray)" || fail "it outlived the script"
    rm stray
    srun sh -c "$daemonize"
    has_ended "$(<stray)" || fail "it outlived the step"
    rm stray
    job=$(submit --wrap "$daemonize; sleep 300")
    eventually test -s stray
    scancel "$job"
    eventually in_state "$job" CANCELLED
    has_ended "$(<stray)" || fail "it outlived the cancelled job"
}

test_a_killed_shepherd_fails_its_own_job_alone_and_leaves_no_process() {
    start_booster
    local bystander job daemon
    bystander=$(submit --wrap "$until_go")
    for daemon in same later; do
        rm -f stray job shepherd
        job=$(submit --wrap "$daemonize"'; echo $$ >job; echo $PPID >shepherd; sleep 300')
        eventually test -s shepherd
        [[ $daemon == same ]] || kill -KILL "$(twin_status .pid)"
        kill -KILL "$(<shepherd)"
        eventually in_state "$job" NODE_FAIL
        eventually has_ended "$(<job)"
        eventually has_ended "$(<stray)"
    done
    touch go
    eventually in_state "$bystander" COMPLETED
}

test_a_shepherd_that_is_killed_while_no_daemon_runs_fails_its_job_once() {
    start_booster
    local job
    job=$(submit --wrap 'echo run >>ran; echo $PPID >shepherd; (env -i sleep 300 & echo $! >child; wait) & wait')
    eventually test -s child
    kill_daemon_and_keeper
    kill -KILL "$(<shepherd)"
    eventually in_state "$job" NODE_FAIL
    eventually has_ended "$(<child)"
    assert_equal "$(<ran)" run
}

test_a_killed_shepherd_of_a_step_fails_its_srun() {
    start_booster
    assert_fails 1 "the node was lost" srun sh -c 'echo $$ >task; kill -KILL $PPID; exec sleep 300'
    eventually has_ended "$(<task)"
}

test_a_job_whose_exit_record_is_lost_or_damaged_is_not_run_again() {
    start_booster
    local job id
    job=$(submit -a 1-4 --wrap 'echo $SLURM_JOB_ID >>ran; echo $PPID >>shepherds; '"$until_go")
    eventually has_lines 4 shepherds
    kill_daemon_and_keeper
    touch go
    for id in $(<shepherds); do eventually has_ended "$id"; done
    rm -r "$twin/jobs/$job"
    : >"$twin/jobs/$((job + 1))/reports"
    truncate -s -3 "$twin/jobs/$((job + 2))/reports"
    overwrite "$twin/jobs/$((job + 3))/reports" 0 30
    eventually in_state "$job" NODE_FAIL
    assert_equal "$(wc -l <ran)" 4
    assert_contains "$(<"$twin/log")" "job $job: its shepherd left no record of its end"
}

on_a_full_disk() {
    start_on_small_disk --max-jobs 2
    local running waiting step
    running=$(submit --wrap "touch up; $until_go; exit 3")
    srun sh -c "touch step_up; $until_go; echo step; touch step_done" >step &
    step=$!
    eventually test -e up -a -e step_up
    waiting=$(submit -a 1-3 --wrap 'echo $SLURM_ARRAY_TASK_ID >>ran')
    fill_disk
    { printf '#!/bin/sh\ntouch refused\n' && head -c 4000000 /dev/zero | tr '\0' '#'; } >large.sh
    assert_fails 1 "$twin/twin.db: database or disk is full" sbatch large.sh
    assert_equal "$(squeue -h -o %t | xargs)" "PD R R"
    # The failed attempt may have given room back.
    fill_disk
    touch go
    eventually test -e step_done
    squeue >/dev/null 2>&1 || true
    rm disk/filler
    # No command is needed.
    wait "$step"
    eventually has_lines 3 ran
    eventually in_state "$waiting" COMPLETED
    assert_equal "$(<step) $(outcome "$running")" "step FAILED|3:0"
    assert_equal "$(sort ran | xargs)" "1 2 3"
    assert_equal "$(sacct -XnP -o JobID | wc -l)" 5
    [[ ! -e refused ]] || fail "a job that was refused has run"
}
test_a_full_disk_refuses_new_jobs_and_costs_no_running_or_waiting_one() { with_own_mounts on_a_full_disk; }

without_room_for_a_script() {
    start_booster
    local job
    mkdir -p "$twin/jobs"
    gemello stop --state "$twin"
    mount -t tmpfs -o size=64k tmpfs "$twin/jobs"
    start_booster
    trap 'gemello stop --state "$twin" >/dev/null; umount -l "$twin/jobs"' EXIT
    cat /dev/zero >"$twin/jobs/filler" 2>/dev/null || true
    job=$(submit --wrap 'echo run >>ran')
    assert_equal "$(squeue -h -o '%T %r')" "RUNNING HostResources"
    kill -KILL "$(twin_status .pid)"
    assert_equal "$(squeue -h -o '%T %r')" "RUNNING HostResources"
    rm "$twin/jobs/filler"
    eventually test -e ran
    eventually in_state "$job" COMPLETED
    assert_equal "$(<ran)" run
    assert_contains "$(<"$twin/log")" "No space left on device"
}
test_a_job_waits_for_room_for_its_script() { with_own_mounts without_room_for_a_script; }

without_inodes() {
    start_on_small_disk
    local held count=0
    held=$(submit -H --wrap 'echo held >>ran')
    mkdir disk/filler
    while true >"disk/filler/$count"; do ((++count)); done 2>/dev/null
    assert_fails 1 "cannot write in $twin: No space left on device" sbatch --wrap 'echo refused >>ran'
    assert_fails 1 "No space left on device" scontrol release "$held"
    assert_equal "$(squeue -h -o '%i %r')" "$held JobHeldUser"
    rm -r disk/filler
    scontrol release "$held"
    eventually in_state "$held" COMPLETED
    assert_equal "$(<ran)" held
}
test_a_disk_without_inodes_costs_no_job() { with_own_mounts without_inodes; }

stopping_and_starting_on_a_full_disk() {
    start_on_small_disk
    local held
    held=$(submit -H --wrap true)
    sbatch -Q --wrap 'echo $$ >job; sleep 300'
    eventually test -s job
    fill_disk
    gemello stop --state "$twin"
    has_ended "$(<job)" || fail "the job is left"
    fill_disk
    assert_fails 2 "$twin/twin.db: database or disk is full" gemello shell --state "$twin" -- true
    assert_fails 2 "database or disk is full" gemello shell --state disk/new -- true
    rm disk/filler
    assert_equal "$(squeue -h -t all -S i -o %T | xargs)" "PENDING CANCELLED"
    scontrol release "$held"
    eventually in_state "$held" COMPLETED
    gemello shell --state disk/new -- gemello stop
}
test_a_twin_on_a_full_disk_can_be_stopped_and_says_why_it_cannot_start() {
    with_own_mounts stopping_and_starting_on_a_full_disk
}

on_a_read_only_disk() {
    start_on_small_disk
    sbatch -QH --wrap true
    kill_daemon_and_keeper
    mount -o remount,bind,ro disk
    assert_fails 2 "cannot write $twin: Read-only file system" gemello shell --state "$twin" -- true
    assert_fails 1 "cannot write $twin: Read-only file system" squeue
    mount -o remount,bind,rw disk
    assert_equal "$(squeue -h -o %T)" PENDING
}
test_a_twin_on_a_read_only_disk_is_refused_until_it_is_writable() { with_own_mounts on_a_read_only_disk; }

test_a_twin_without_write_permission_is_refused_untouched() {
    prepare_ordinary_user
    twin=$PWD/twin
    local shell=("${become[@]}" env HOME="$PWD" ./gemello shell --state "$twin" --) part before
    "${shell[@]}" sh -c 'sbatch -QH --wrap true; gemello stop'
    for part in "$twin" "$twin/twin.db"; do
        chmod a-w "$part"
        before=$(contents)
        assert_fails 2 "cannot write $part: Permission denied" "${shell[@]}" true
        assert_equal "$(contents)" "$before"
        chmod u+w "$part"
    done
    assert_equal "$("${shell[@]}" sh -c 'squeue -h -o %T; gemello stop >/dev/null')" PENDING
}

test_a_damaged_or_missing_store_is_refused_untouched() {
    start_booster
    sbatch -QH -a 1-100 --wrap true
    gemello stop --state "$twin"
    local store=$twin/twin.db
    cp "$store" good
    truncate -s 0 "$store"
    refused_untouched "$store: it is empty"
    head -c 20000 good >"$store"
    refused_untouched "$store: database disk image is malformed"
    cp good "$store" && overwrite "$store" 0 4096
    refused_untouched "$store: file is not a database"
    cp good "$store" && overwrite "$store" $(($(stat -c %s good) - 4096)) 4096
    refused_untouched "$store: it is damaged"
    rm "$store"
    refused_untouched "its twin.db is missing"
    cp good "$store"
    assert_equal "$(squeue -hr | wc -l)" 100
}

test_a_damaged_or_missing_log_does_not_lose_jobs_in_silence() {
    start_booster
    for _ in 1 2 3; do sbatch -QH --wrap true; done
    kill_daemon_and_keeper
    local log=$twin/twin.db-wal words="twin.db-wal is damaged"
    cp "$log" good
    truncate -s -5000 "$log"
    refused_untouched "$words"
    cp good "$log" && overwrite "$log" 0 100
    refused_untouched "$words"
    rm "$log"
    refused_untouched "$words"
    head -c -5000 good >"$log"
    rm "$twin/last_commit"
    assert_equal "$(squeue -h | wc -l)" 2
}

test_a_store_that_is_removed_under_its_daemon_takes_no_job() {
    start_booster
    mv "$twin/twin.db" .
    GEMELLO_STATE=$twin assert_fails 1 "twin.db: it was removed or replaced" sbatch -H --wrap true
    mv twin.db "$twin"
    assert_equal "$(squeue -h)" ""
    sbatch -QW --wrap true
}

test_a_twin_whose_store_has_failed_can_be_stopped() {
    start_booster
    local job
    job=$(submit --wrap 'echo $$ >job; sleep 300')
    eventually test -s job
    mv "$twin/twin.db" .
    GEMELLO_STATE=$twin assert_fails 1 "twin.db" sbatch -H --wrap true
    assert_contains "$(gemello stop --state "$twin")" "cancelled 1 running job"
    has_ended "$(<job)" || fail "the job is left"
    mv twin.db "$twin"
    in_state "$job" CANCELLED || fail "it is not on record as cancelled"
}

test_a_damaged_clock_or_site_file_is_made_again() {
    start_booster
    gemello advance --state "$twin" 30d
    local job
    job=$(submit --wrap "touch up; $until_go; exit 4")
    eventually test -e up
    echo garbage >"$twin/clock"
    touch go
    eventually in_state "$job" FAILED
    assert_equal "$(outcome "$job")" "FAILED|4:0"
    rm "$twin/clock"
    sinfo >/dev/null
    job=$(submit --begin=now+1day --wrap true)
    in_state "$job" PENDING || fail "sbatch took the wall's time for the twin's"
    gemello stop --state "$twin"
    rm -r "${twin:?}"/{bin,libexec,hosts,hostname,clock,lock,log,socket}
    hash -r
    echo garbage >"$twin/last_commit"
    assert_equal "$(gemello shell --state "$twin" -- srun hostname)" lrdn0001
}

test_a_twin_outlives_its_machine_file_and_is_not_harmed_by_a_damaged_one() {
    cp "$REPOSITORY/machines/wilson.toml" mine.toml
    start_twin -m mine.toml
    sbatch -QH --wrap true
    gemello stop --state "$twin"
    echo 'name = [' >mine.toml
    assert_fails 2 "$PWD/mine.toml:1" gemello shell --state "$twin" -- true
    rm mine.toml
    assert_contains "$(gemello shell --state "$twin" -- squeue -h -o %T 2>&1)" \
        "mine.toml is gone; going on with the twin's copy of it"$'\n'PENDING
}

# run_sql FILE SQL [killed]: with the last word, what it wrote stays in the log.
run_sql() {
    python3 -c 'import os, sqlite3, sys
store = sqlite3.connect(sys.argv[1])
store.executescript(sys.argv[2])
os._exit(0) if sys.argv[3:] else store.close()' "$@"
}

test_a_later_format_is_refused_with_every_byte_untouched() {
    start_booster
    sbatch -QH --wrap true
    gemello stop --state "$twin"
    run_sql "$twin/twin.db" 'PRAGMA user_version = 98' killed
    refused_untouched "its format is 98, and this gemello reads up to"
    run_sql "$twin/twin.db" 'PRAGMA user_version = 99'
    refused_untouched "its format is 99, and this gemello reads up to"
}

test_the_stored_state_of_each_format_opens_whole_and_runs_its_pending_jobs() {
    local stored format
    export TZ=UTC
    start_twin
    gemello stop --state "$twin"
    format=$(od -An -tu4 --endian=big -j60 -N4 "$twin/twin.db" | xargs)
    [[ -d $REPOSITORY/tests/stored/format-$format ]] || fail "format $format is not kept; run tests/stored/make"
    for stored in "$REPOSITORY"/tests/stored/format-*; do
        twin=$PWD/${stored##*/}
        cp -r "$stored" "$twin"
        run_sql "$twin/twin.db" "$(<"$stored/twin.sql")"
        gemello shell --state "$twin" --as guest -- bash -e "$stored/questions" >answers
        diff "$stored/answers" answers
        gemello shell --state "$twin" --as guest -- scontrol release 100
        eventually test -s "$twin/after"
        assert_equal "$(sort "$twin/result" | xargs)" "kept one node1 kept one node2"
        gemello stop --state "$twin"
    done
}

test_twenty_shells_at_once_share_one_twin_when_it_is_new_and_after_a_crash() {
    twin=$XDG_STATE_HOME/gemello/leonardo
    trap 'gemello stop >/dev/null' EXIT
    local round shell shells
    for round in 1 2; do
        shells=()
        for _ in {1..20}; do
            gemello shell -- sh -ec 'sbatch --parsable -H -A project --wrap true >>ids; gemello status --json' \
                >>"status$round" &
            shells+=($!)
        done
        for shell in "${shells[@]}"; do wait "$shell"; done
        assert_equal "$(jq .pid "status$round" | sort -u)" "$(twin_status .pid)"
        assert_equal "$(sort -u ids | wc -l) $(twin_status .pending)" "$((20 * round)) $((20 * round))"
        kill_daemon_and_keeper
    done
}

test_clients_that_hang_never_read_or_send_garbage_harm_nobody() {
    # Fewer than the clients that hang.
    (ulimit -n 200 && gemello shell --state ../twin -- true)
    start_booster
    local daemon step manner
    daemon=$(twin_status .pid)
    srun sh -c "touch up; $until_go" &
    step=$!
    eventually test -e up
    for manner in hang never_read garbage; do
        "$bad_client" "$twin" "$manner" sbatch -QW --wrap true
    done
    touch go
    wait "$step"
    assert_equal "$(twin_status .pid)" "$daemon"
    local peak_mib
    peak_mib=$(awk '$1 == "VmHWM:" { print int($2 / 1024) }' "/proc/$daemon/status")
    ((peak_mib < 500)) || fail "the daemon grew to $peak_mib MiB"
}

test_another_user_cannot_reach_the_twin_even_if_its_modes_are_loosened() {
    ((EUID == 0)) || skip "only root can be two users"
    prepare_ordinary_user
    cp "$bad_client" .
    chmod 755 .
    twin=$PWD/twin
    local other=(setpriv --reuid 65533 --regid 65533 --clear-groups env PATH=/usr/bin:/bin)
    become+=(env PATH=/usr/bin:/bin HOME="$PWD")
    (umask 0 && "${become[@]}" ./gemello shell --state "$twin" -- sbatch -QH --wrap true)
    trap '"${become[@]}" ./gemello stop --state "$twin" >/dev/null' EXIT
    assert_fails 2 "belongs to another user" "${other[@]}" ./gemello shell --state "$twin" -- true
    assert_fails 2 "belongs to another user" "${other[@]}" ./gemello status --state "$twin"
    chmod 755 "$twin"
    assert_equal "$(stat -c %a "$twin"/{socket,twin.db,twin.db-wal} | xargs)" "600 600 600"
    assert_fails 1 "Permission denied" "${other[@]}" ./bad_client.py "$twin" ask
    chmod 777 "$twin/socket"
    assert_equal "$("${other[@]}" ./bad_client.py "$twin" ask)" ignored
    assert_equal "$("${become[@]}" ./bad_client.py "$twin" ask)" answered
    assert_fails 2 "belongs to another user" "${other[@]}" ./gemello stop --state "$twin"
    "${become[@]}" ./gemello shell --state "$twin" -- true
    assert_equal "$(stat -c %a "$twin")" 700
}

# Gives this test's processes a wall clock of their own, which `set_wall SECONDS` puts ahead of the host's.
fake_the_wall() {
    needs cc
    cc -shared -fPIC -o wall.so "$REPOSITORY/tests/e2e/programs/shifted_wall.c"
    export LD_PRELOAD=$PWD/wall.so WALL_SHIFT=$PWD/wall
}

set_wall() { echo "$1" >wall.new && mv wall.new wall; }

test_the_twins_clock_runs_on_when_the_wall_is_set_back() {
    fake_the_wall
    start_booster
    local before running later
    running=$(submit -t 30 --wrap "$until_go")
    before=$(twin_status .time)
    set_wall -200000
    later=$(submit --begin=now+2 --wrap true)
    eventually in_state "$later" COMPLETED
    (($(twin_status .time) > before)) || fail "the clock stands still, or went back"
    # As after a restart of the host, only the store knows how late it was.
    kill_daemon_and_keeper
    rm "$twin/clock"
    set_wall -400000
    in_state "$running" RUNNING || fail "the job has ended"
    (($(twin_status .time) > before)) || fail "the clock went back"
    # Putting the wall right is no jump.
    set_wall 0
    in_state "$running" RUNNING || fail "the job has ended"
    touch go
    eventually in_state "$running" COMPLETED
    assert_equal "$(sacct -XnP -S now-1hour -o ElapsedRaw -j "$running" | awk '{ print ($1 >= 1 && $1 < 600) }')" 1
}

test_a_wall_that_is_set_forward_ends_what_is_overdue_and_starts_what_is_due() {
    fake_the_wall
    start_booster
    local short long later
    short=$(submit -t 30 --wrap 'sleep 300')
    long=$(submit -t 10:00:00 --wrap "$until_go")
    later=$(submit --begin=now+1hour --wrap true)
    set_wall 7200
    eventually in_state "$short" TIMEOUT
    eventually in_state "$later" COMPLETED
    # The twin keeps the time that it has shown.
    set_wall 0
    touch go
    eventually in_state "$long" COMPLETED
    assert_contains "$(sacct -XnP -o Elapsed -j "$long")" 02:0
}

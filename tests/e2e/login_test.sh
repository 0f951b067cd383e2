# shellcheck shell=bash
# shellcheck disable=SC2016  # The login node's shell expands the variables of a remote command.
# shellcheck source=tests/e2e/twin.sh
source "$REPOSITORY/tests/e2e/twin.sh"

login() { gemello login-node --state "$twin" "$@"; }

node_status() { login status --json | jq -r "$1"; }

# start_node [OPTION...]: starts a twin in $twin with its login node, and stops it when the test ends.
start_node() {
    needs sshd ssh
    twin=${twin:-$(realpath ..)/twin}
    trap 'gemello stop --state "$twin" >/dev/null' EXIT
    config=$(login --json "$@" | jq -r .ssh_config)
}

# enrol [OPTION...]: sets $password and $secret.
enrol() { read -r password secret < <(login enrol --json "$@" | jq -r '.password + " " + .totp_secret'); }

# certify [--user USER]
certify() { GEMELLO_PASSWORD=$password GEMELLO_OTP=$(login code "$@") login certificate "$@" >/dev/null; }

start_and_certify() {
    start_node "$@"
    enrol
    certify
}

remote() { ssh -F "$config" leonardo "$@"; }

assert_denied() { assert_fails 255 "Permission denied (publickey)" "$@"; }

is_refused() { ! remote true 2>/dev/null; }

port_is_open() { (: <"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

has_ended() { [[ $(ps -o stat= -p "$1") != [!Z]* ]]; }

# Leaves a session open and a process behind another, and sets $processes to their ids and the listener's.
leave_processes() {
    remote 'echo $$; exec sleep 999' >session 2>/dev/null &
    eventually test -s session
    processes=("$(node_status .pid)" "$(<session)" "$(remote 'trap "" HUP TERM; setsid sleep 999 >&- 2>&- & echo $!')")
}

assert_all_ended() {
    local process
    for process in "${processes[@]}"; do eventually has_ended "$process"; done
}

test_it_is_off_unless_asked_for() {
    start_twin
    assert_fails 1 "No login node is running" login status
    assert_fails 2 "no login node is running" login enrol
    [[ ! -e $twin/login ]] || fail "it has a folder"
}

test_it_listens_on_loopback_only() {
    start_node
    assert_equal "$(awk -v port="$(printf ':%04X$' "$(node_status .port)")" '$4 == "0A" && $2 ~ port {
        print substr($2, 1, index($2, ":") - 1) }' /proc/net/tcp*)" 0100007F
}

test_a_session_has_slurm_and_passes_on_streams_and_status() {
    start_and_certify
    assert_equal "$(remote srun -Q -A project -p boost_usr_prod -N2 hostname | sort | xargs)" "lrdn0001 lrdn0002"
    assert_equal "$(printf '#!/bin/sh\necho ran' | remote 'sbatch -QW -A project -p boost_usr_prod -o out; cat out')" ran
    assert_equal "$(remote 'bash -l -c "sinfo --version"' | tail -1)" "$(remote sinfo --version)"
    assert_equal "$(echo 'squeue -h; echo "a  b"' | remote -T)" "a  b"
    assert_fails 7 "to stderr" remote 'echo to stderr >&2; exit 7'
}

test_a_session_is_on_the_site() {
    start_and_certify --user alice
    needs_node_views
    assert_equal "$(remote 'hostname; echo $CINECA_SCRATCH; touch $WORK/file && type -t module' | xargs)" \
        "login01 /leonardo_scratch/large/userexternal/alice function"
}

test_a_session_has_a_fresh_environment_and_no_remarks() {
    twin=$(realpath ..)/twin
    gemello shell --state "$twin" --strict --set scheduling.backfill=false -- true
    PRIVATE=1 TZ=Asia/Tokyo start_and_certify
    assert_equal "$(remote 'echo "${PRIVATE-}${LD_PRELOAD-}$TZ"' 2>&1)" Asia/Tokyo
}

test_an_interactive_login_has_a_terminal() {
    start_and_certify
    local screen
    screen=$(printf '%s\n' 'test -t 0 && echo "flags=$- on $(tty)"' 'sinfo --version' 'exit 0' | remote -tt 2>&1)
    [[ $screen =~ flags=[a-zA-Z]*i[a-zA-Z]*\ on\ /dev/pts/ ]] || fail "no terminal in: $screen"
    assert_contains "$screen" "[leonardo] "
    assert_contains "$screen" "slurm 22.05"
}

test_scp_and_sftp_copy_both_ways() {
    start_and_certify
    head -c 1000000 /dev/urandom >data
    scp -qF "$config" data leonardo:one
    scp -OqF "$config" leonardo:one back
    printf 'put back two\nget two again\n' | sftp -qF "$config" -b - leonardo >/dev/null
    cmp data again
    cmp data "$(node_status .home)/two"
}

test_rsync_reaches_an_alias_through_the_wrappers() {
    needs rsync
    start_and_certify --alias cluster.invalid
    mkdir -p tree/deep
    echo text >'tree/deep/a file'
    PATH=$(node_status .bin):$PATH
    rsync -a tree/ cluster.invalid:tree/
    rsync -a cluster.invalid:tree/ back/
    diff -r tree back
}

test_sessions_have_a_home_of_their_own_unless_one_is_given() {
    mkdir own given
    HOME=$PWD/own start_and_certify
    assert_equal "$(remote 'mkdir ~/.ssh; pwd')" "$(node_status .home)"
    assert_equal "$(ls -A own)" ""
    login stop >/dev/null
    start_node --home given
    assert_equal "$(remote 'echo "$HOME $PWD"')" "$(realpath given) $(realpath given)"
}

test_there_is_no_login_without_a_certificate() {
    start_and_certify
    rm "$(node_status .certificate)"
    assert_denied remote true
    assert_denied remote -o PreferredAuthentications=password,keyboard-interactive true
}

test_a_certificate_of_another_authority_is_refused() {
    start_and_certify
    ssh-keygen -q -t ed25519 -N '' -f other
    ssh-keygen -q -s other -I other -n "$(node_status .user)" "$(node_status .key).pub"
    assert_denied remote true
}

test_a_wrong_password_or_code_gets_no_certificate() {
    needs oathtool
    start_node
    enrol
    assert_fails 1 "password is wrong" login certificate <<<"x$password"$'\n'"$(oathtool --totp -b "$secret")"
    assert_fails 1 "code is wrong" login certificate <<<"$password"$'\n'"$(oathtool --totp -b -N '-5 min' "$secret")"
    assert_fails 2 "no one-time code was given" login certificate <<<"$password"
    assert_denied remote true
    login certificate <<<"$password"$'\n'"$(oathtool --totp -b "$secret")"
    remote true
}

test_a_code_is_spent_once_even_in_a_race_or_after_a_restart() {
    start_node
    enrol
    local answers try
    answers=$password$'\n'$(login code)
    for try in 1 2 3 4; do login certificate --json <<<"$answers" >"try$try" 2>/dev/null & done
    wait
    assert_equal "$(jq .issued try? | sort | xargs)" "false false false true"
    gemello stop --state "$twin" >/dev/null
    start_node
    assert_fails 1 "has been used" login certificate <<<"$answers"
    remote true
}

test_a_certificate_lasts_twelve_hours_by_the_twins_clock() {
    start_and_certify
    local from to
    read -r _ _ from _ to < <(TZ=UTC ssh-keygen -Lf "$(node_status .certificate)" | grep Valid:)
    assert_equal $(($(date -ud "$to" +%s) - $(date -ud "$from" +%s))) 43200
    gemello advance --state "$twin" 11h50m >/dev/null
    remote true
    gemello advance --state "$twin" 10m >/dev/null
    assert_denied remote true
    certify
    remote true
}

test_a_certificate_ends_by_the_walls_clock_too() {
    twin=$(realpath ..)/twin
    gemello shell --state "$twin" --speed 0.001 --set login.certificate_life=2s -- true
    start_and_certify 2>/dev/null
    eventually is_refused
    assert_contains "$(<"$(node_status .log)")" "Certificate invalid: expired"
}

test_a_terminal_is_prompted_and_shows_no_secret() {
    start_node
    # converse COMMAND PROMPT ANSWER...
    converse() {
        python3 - "$@" <<'END'
import os, pty, sys
child, terminal = pty.fork()
if child == 0:
    os.execvp("sh", ["sh", "-c", sys.argv[1]])
screen = b""
for prompt, answer in zip(sys.argv[2::2], sys.argv[3::2]):
    while not screen.endswith(prompt.encode()):
        screen += os.read(terminal, 1024)
    os.write(terminal, answer.encode() + b"\n")
try:
    while part := os.read(terminal, 1024):
        screen += part
except OSError:
    pass
print(screen.decode())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
END
    }
    export GEMELLO_STATE=$twin
    converse "gemello login-node enrol --choose-password" "password: " "my own" "again: " "my own" >screen
    converse "gemello login-node certificate" "Password: " "my own" "code: " "$(login code)" >>screen
    assert_equal "$(grep -c "my own" screen)" 0
    remote true
}

test_a_key_of_ones_own_is_certified() {
    start_node
    enrol
    ssh-keygen -q -t ecdsa -N '' -f mine
    echo nonsense >bad.pub
    local answers
    answers=$password$'\n'$(login code)
    assert_fails 2 "needs the public key" login certificate --key mine --out x <<<"$answers"
    assert_fails 2 "cannot certify" login certificate --key bad.pub --out x <<<"$answers"
    assert_fails 2 "replaces only a certificate" login certificate --key mine.pub --out mine <<<"$answers"
    login certificate --key mine.pub --out mine-cert.pub <<<"$answers"
    assert_equal "$(ssh -F none -i mine -o "UserKnownHostsFile=$(node_status .known_hosts)" -o BatchMode=yes \
        -o IdentitiesOnly=yes -p "$(node_status .port)" "$(node_status .user)@127.0.0.1" echo in)" in
}

test_a_certificate_admits_only_its_own_user() {
    start_and_certify --user alice
    assert_fails 2 "bob is not enrolled" login certificate --user bob
    assert_denied remote -l bob -i "$(node_status .key)" true
    enrol --user bob
    certify --user bob
    remote -l bob sbatch -QH -A project -p boost_usr_prod --wrap true
    assert_equal "$(remote 'squeue -h -o %u; squeue -h --me')" bob
}

test_a_second_start_finds_the_first() {
    start_node
    local first port
    first=$(login status --json)
    port=$(node_status .port)
    assert_equal "$(login --json)" "$first"
    assert_fails 2 "running with another --user" login --user other
    assert_fails 2 "Address already in use" gemello login-node --state second --port "$port"
    [[ ! -e second ]] || fail "a twin was started"
    login stop >/dev/null
    assert_equal "$(login --port "$port" --json | jq .port)" "$port"
}

test_stopping_it_ends_its_sessions_and_spares_jobs() {
    start_and_certify
    remote sbatch -Q -A project -p boost_usr_prod --wrap '"sleep 999"'
    leave_processes
    assert_equal "$(login stop)" "Stopped the login node."
    assert_all_ended
    assert_equal "$(twin_status .running)" 1
}

test_it_stops_with_the_twin() {
    start_and_certify
    local port
    port=$(node_status .port)
    leave_processes
    gemello stop --state "$twin" >/dev/null
    ! port_is_open "$port" || fail "the port is still open"
    assert_all_ended
}

test_the_twin_can_be_stopped_from_a_session() {
    start_and_certify
    leave_processes
    remote gemello stop || true
    assert_all_ended
    assert_fails 1 "No twin is running" gemello status --state "$twin"
}

test_it_outlives_a_killed_daemon_but_not_a_removed_twin() {
    start_and_certify
    kill -KILL "$(twin_status .pid)"
    assert_contains "$(remote sinfo -h -o %R)" boost_usr_prod
    leave_processes
    rm -rf "$twin"
    assert_all_ended
}

test_it_goes_with_an_ephemeral_twin_that_is_killed() {
    needs sshd ssh
    mkdir tmp
    TMPDIR=$PWD/tmp gemello shell --ephemeral -- sh -c 'echo "$GEMELLO_STATE" >state; gemello login-node >started
        exec sleep 999' &
    local shell=$!
    eventually test -s started
    twin=$(<state)
    start_and_certify
    leave_processes
    kill -KILL "$shell"
    assert_all_ended
    eventually rmdir tmp 2>/dev/null
}

test_any_folder_will_do() {
    twin="$(realpath ..)/a \"b\" 'c' 100%d \\ \$e #f"
    start_and_certify
    assert_equal "$(remote 'echo "$GEMELLO_STATE"')" "$twin"
    assert_equal "$("$(node_status .bin)/ssh" login01 echo in)" in
}

test_bad_options_start_nothing() {
    needs sshd ssh
    twin=$PWD/twin
    assert_fails 2 "no name for ssh" login --user ../x
    assert_fails 2 "no name for ssh" login --alias 'a,*'
    assert_fails 2 "needs a folder that exists" login --home missing
    assert_fails 2 '--key is an option of `login-node certificate`' login --key x
    assert_equal "$(ls)" ""
}

test_a_missing_openssh_is_named_and_the_rest_works() {
    mkdir bin
    ln -s "$(command -v gemello)" bin
    assert_fails 2 "install the package openssh-" env PATH="$PWD/bin" gemello login-node --state twin
    [[ ! -e twin ]] || fail "a twin was started"
    assert_contains "$(PATH=$PWD/bin gemello shell --ephemeral -- sinfo -h -o %R)" boost_usr_prod
}

# The host's `nobody` is locked, and has no shell, no home and no group for terminals.
test_an_ordinary_user_has_a_terminal_whether_it_starts_in_a_shell_or_outside() {
    needs sshd ssh
    prepare_ordinary_user
    cat >visit <<'END'
trap 'gemello stop >/dev/null' EXIT
config=$(gemello login-node --json | jq -r .ssh_config)
export GEMELLO_PASSWORD=secret
gemello login-node enrol --choose-password >/dev/null
gemello login-node code | gemello login-node certificate >/dev/null
ssh -qtt -F "$config" leonardo 'test -t 0 && srun -Q -A project -p boost_usr_prod hostname && id -u'
END
    become+=(env HOME="$PWD" PATH="$PWD:/usr/bin:/bin" TMPDIR="$PWD" XDG_STATE_HOME="$PWD/state")
    local expected="lrdn0001 $((EUID == 0 ? 65534 : EUID))"
    assert_equal "$("${become[@]}" sh visit </dev/null | tr -d '\r' | xargs)" "$expected"
    assert_equal "$("${become[@]}" gemello shell -- sh visit </dev/null | tr -d '\r' | xargs)" "$expected"
}

test_the_example_runs_and_leaves_nothing() {
    needs sshd ssh rsync
    mkdir tmp
    TMPDIR=$PWD/tmp "$REPOSITORY/examples/login-node.sh" >out 2>&1 || fail "$(<out)"
    assert_contains "$(<out)" $'lrdn0001\nlrdn0002'
    assert_contains "$(<out)" "Permission denied"
    assert_equal "$(tail -1 out)" COMPLETED
    assert_equal "$(ls -A tmp)" ""
}

# shellcheck shell=bash
# For the tests of a live twin.

# start_twin [OPTION...]: starts a twin in $twin, puts its commands first on PATH, and stops it when the test ends.
start_twin() {
    twin=${twin:-$(realpath ..)/twin}
    PATH=$(gemello shell --state "$twin" "$@" -- printenv PATH)
    trap 'gemello stop --state "$twin" >/dev/null' EXIT
    export SBATCH_ACCOUNT=project SLURM_ACCOUNT=project SALLOC_ACCOUNT=project
}

start_booster() {
    start_twin "$@"
    export SBATCH_PARTITION=boost_usr_prod SLURM_PARTITION=boost_usr_prod SALLOC_PARTITION=boost_usr_prod
}

submit() { sbatch --parsable "$@"; }

# eventually COMMAND...: waits until it succeeds.
eventually() {
    local try
    for ((try = 0; try < 1200; ++try)); do
        if "$@"; then return; fi
        sleep 0.05
    done
    fail "never true: $*"
}

# in_state JOB STATE: whether squeue shows the job, or all tasks of the array, in that state.
in_state() { [[ $(squeue -h -t all -j "$1" -o %T | sort -u) == "$2" ]]; }

is_gone() { [[ ! -e /proc/$1 ]]; }

twin_status() { gemello status --state "$twin" --json | jq -r "$1"; }

needs() {
    local program
    for program; do PATH=$PATH:/usr/sbin command -v "$program" >/dev/null || skip "$program is not installed"; done
}

needs_node_views() { [[ $(twin_status '.missing | length') == 0 ]] || skip "bubblewrap does not work here"; }

# Copies gemello to this folder, and sets $become to the words that run a command here as a user other than root.
# shellcheck disable=SC2034
prepare_ordinary_user() {
    become=()
    cp "$(command -v gemello)" .
    if ((EUID == 0)); then
        become=(setpriv --reuid 65534 --regid 65534 --clear-groups)
        chmod 755 ..
        chown 65534 .
    fi
}

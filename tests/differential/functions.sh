# shellcheck shell=bash
# What every case may call.

submit() { sbatch --parsable "$@"; }

# until_state JOB STATE: waits until accounting has the job, or each task of an array, in that state.
until_state() {
    local rows
    while rows=$(sacct -XnP -o State,Partition -j "$1") || true; do
        grep -qvE "^$2( [^|]*)?\|." <<<"$rows" || return 0
        sleep 0.1
    done
}

# job FIELD... JOB: those fields of `scontrol show job`, on one line.
job() {
    local names=${*:1:$#-1}
    scontrol -o show job "${!#}" | tr ' ' '\n' | grep -E "^(${names// /|})=" | xargs
}

# admit OPTION...: what sbatch makes of a request, or why it refuses it.
admit() {
    local id
    if id=$(submit --begin=now+1day "$@" --wrap true); then
        job Partition QOS Account TimeLimit NumNodes NumCPUs NumTasks CPUs/Task MinCPUsNode MinMemoryNode \
            MinMemoryCPU Features OverSubscribe TresPerNode TresPerJob TresPerTask "$id"
        scancel "$id"
    else
        echo "status $?"
    fi
}

# request [VARIABLE=VALUE...] ['#SBATCH ...'...] COMMAND OPTION...: see requesting.py.
request() { python3 -BS "$DIFFERENTIAL/requesting.py" "$@"; }

# holding JOB: what a running job has on each node.
holding() {
    job NodeList NumNodes NumCPUs NumTasks TRES MinCPUsNode "$1"
    scontrol -d show job "$1" | sed -nE 's/^ +(Nodes=[^ ]+) CPU_IDs=[^ ]* (Mem=.*)/\1 \2/p'
}

# geometry: the variables that tell a job its size.
geometry() {
    local job='JOB_(NODELIST|NUM_NODES|CPUS_PER_NODE|GPUS)'
    env | grep -E "^SLURM_($job|NTASKS|TASKS_PER_NODE|[CG]PUS_ON_NODE|MEM_PER_(CPU|GPU|NODE))=" | sort | xargs
}

# until_idle: waits until no job is queued, running or completing.
until_idle() {
    while [[ -n $(squeue -h -o %i) ]]; do sleep 0.1; done
}

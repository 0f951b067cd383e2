# shellcheck shell=bash
# What a scenario may call. It runs as Slurm's administrator, and knows its jobs by their names.
# Only `now` and `pass` tell the twin from real Slurm.

export LC_ALL=C TZ=UTC SLURM_TIME_FORMAT=%s
declare -A ids

if [[ -n ${SCENARIO_TWIN-} ]]; then
    now() { "$SCENARIO_TWIN" status --json | jq .time; }
    pass() { (($1 <= 0)) || "$SCENARIO_TWIN" advance --hurry "$1s" >/dev/null; }
    # Real Slurm's first priority period began a moment ago.
    pass $((86400 - $(now) % 86400 + 3))
else
    now() { date +%s; }
    pass() { (($1 <= 0)) || sleep "$1"; }
fi

# pass_until EPOCH: ends early in that second.
pass_until() {
    [[ -n ${SCENARIO_TWIN-} ]] || sleep "$(date +%N | awk '{ print 1.02 - $1 / 1e9 }')"
    pass $(($1 - $(now)))
}

# queue NAME OPTION...: submits a job that runs until it is ended, or runs $BODY.
queue() {
    local name=$1
    shift
    # shellcheck disable=SC2016
    local note='echo $SLURM_JOB_CPUS_PER_NODE >$SLURM_JOB_ID.new && mv $SLURM_JOB_ID.new $SLURM_JOB_ID.cpus'
    ids[$name]=$(sbatch --parsable --uid=user -J "$name" -o "$name.out" --open-mode=append -t 60 "$@" \
        --wrap "${SETUP-:}; $note; ${BODY-exec sleep 9999}" 2>refusal) ||
        echo "$name refused: $(sed -E 's/^sbatch: error: (Batch job submission failed: )?//' refusal | paste -sd ' ')"
}

# id NAME: also of an array's task, NAME_INDEX.
id() { echo "${ids[$1]-${ids[${1%_*}]}_${1##*_}}"; }

jobs_now() { squeue -h -a -r -t all -o '%j_%K %T %A %P %N' | sed 's/_N\/A / /' | sort -V; }

# settle: waits until the scheduler has no more to do, and prints the jobs whose state has changed.
settle() {
    local before after name state job partition nodes cpus
    after=$(jobs_now)
    until [[ $after == "${before-unset}" && $after != *COMPLETING* ]]; do
        before=$after
        pass 3
        after=$(jobs_now)
    done
    touch seen
    while read -r name state job partition nodes; do
        if [[ $state == RUNNING ]]; then
            until [[ -e $job.cpus ]]; do sleep 0.02; done
            read -r cpus <"$job.cpus"
            echo "  $name RUNNING $partition $nodes cpus=$cpus"
            order+=("$name")
        elif [[ $state == PENDING ]]; then
            grep -qE "^$name (RUNNING|SUSPENDED) " seen && echo "  $name PENDING" && rm "$job.cpus"
        elif [[ -n $name && $name != "${ending-}" && -n ${ids[${name%_*}]} ]]; then # Slurm may list a job that it refused.
            echo "  $name $state"
        fi
    done < <(grep -vxFf seen <<<"$after")
    echo "$after" >seen
}

# These print what they do, do it, and settle.
submit() { echo "submit $*" && queue "$@" && settle; }
end() { echo "end $1" && scancel "$(id "$1")" && ending=$1 settle; }
admin() { echo "$*" && { "$@" >/dev/null || true; } && settle; }
wait_seconds() { echo "wait $1 s" && pass "$1" && settle; }
hold() { echo "hold $1" && scontrol uhold "$(id "$1")" && settle; }
release() { echo "release $1" && scontrol release "$(id "$1")" && settle; }

# Between these two no job starts, so that the scheduler meets those that are queued all at once.
close_nodes() { scontrol update NodeName="$(sinfo -aho %N)" State=DRAIN Reason=closed; }
open_nodes() { echo 'open the nodes' && scontrol update NodeName="$(sinfo -aho %N)" State=UNDRAIN && settle; }

# play_out: ends the running jobs in the order of their starts, until none runs.
play_out() {
    local next
    for ((next = 0; next < ${#order[@]}; ++next)); do
        if grep -q "^${order[next]} RUNNING " seen; then end "${order[next]}"; fi
    done
}

# end_after NAME SECONDS: ends a running job when it has run for exactly so long.
end_after() {
    pass_until $(($(squeue -h -j "$(id "$1")" -o %S) + $2))
    scancel "$(id "$1")"
}

# next_period: waits until priorities and shares have been worked out anew.
next_period() { pass 62; }

reasons() { echo "reasons: $(squeue -h -a -r -t PD -o '%j_%K=%r' | sed 's/_N\/A=/=/' | sort -V | paste -sd ' ')"; }
listing() { echo "squeue: $(squeue -h -o %j | paste -sd ' ')"; }

# field NAME FIELD...: of `scontrol show job`.
field() {
    local name=$1 names=${*:2}
    echo "$name: $(scontrol -o show job "$(id "$name")" | tr ' ' '\n' | grep -E "^(${names// /|})=" | paste -sd ' ')"
}

# output NAME: what the job printed, without times, and without the node in the name of the sandbox's slurmstepd.
output() { sed -E "s/[0-9]{4}-[0-9-]+T[0-9:]+|[0-9]{10}/TIME/; s/^slurmstepd-[^:]*/slurmstepd/; s/^/$1.out: /" "$1.out"; }

# figures COMMAND...: its numbers need only agree within rounding, or within $SLACK per cent.
figures() { "$@" | sed -E "s/ +/ /g; s/^ ?/~${SLACK:+$SLACK%} /; s/ \$//"; }

priorities() { figures sprio -o '%i %r %Y %A %B %F %J %P %Q %N %T'; }
shares() { figures sshare -a -P -o Account,User,Partition,RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare"${1:+,$1}"; }

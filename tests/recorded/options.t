=== wilson bad values
bad() { echo "$ $*"; sbatch -H "$@" --wrap true 2>&1; echo "status $?"; }
for option in --acctg-freq=task=x --acctg-freq=0 --bbf=absent --cpu-freq=high-low --cpu-freq=low:OnDemand \
    --delay-boot=x --distribution=block:x --distribution=plane --exclusive=x --export-file=absent -B2:x --gid=0 \
    --gpu-bind=single --gpu-freq=x --gres=gpu: --gres=gpu:1x --gres-flags=x --hint=x --kill-on-invalid-dep=1 \
    --mail-type=x --mem=1P --mem-bind=x --nice=2147483646 --no-kill=x -Fabsent -w./absent -N2- -N1-2-3 -n1k \
    --priority=-1 --profile=x --propagate=stack --signal=SEGV --signal=USR1@70000 --switches=0 --time-min=1h \
    --batch=intel --reboot -Mx --array=1:2 --con --no -pwc_cpu,x; do
    bad "$option"
done
bad -tx --unknown
bad -Q -v
---
$ --acctg-freq=task=x
sbatch: error: Invalid --acctg-freq specification: task=x
status 255
$ --acctg-freq=0
sbatch: error: Batch job submission failed: Invalid accounting frequency requested
status 1
$ --bbf=absent
sbatch: error: Invalid --bbf specification
status 1
$ --cpu-freq=high-low
sbatch: error: min cpu-frec (high) must be < max cpu-freq (low)
sbatch: error: Invalid --cpu-freq argument
status 255
$ --cpu-freq=low:OnDemand
sbatch: error: gov on cpu-frec (OnDemand) illegal without max
sbatch: error: Invalid --cpu-freq argument
status 255
$ --delay-boot=x
sbatch: error: Invalid --delay-boot specification
status 255
$ --distribution=block:x
sbatch: error: Invalid --distribution specification
status 255
$ --distribution=plane
sbatch: error: Invalid plane size or size not specified
sbatch: error: Invalid --distribution specification
status 255
$ --exclusive=x
sbatch: error: Invalid --exclusive specification
status 255
$ --export-file=absent
sbatch: error: Could not open user environment file absent
status 1
$ -B2:x
sbatch: error: Invalid numeric value "x" for second arg of -B.
status 1
$ --gid=0
sbatch: error: --gid only permitted by root user
status 255
$ --gpu-bind=single
sbatch: error: Invalid --gpu-bind argument: gpu:single
status 255
$ --gpu-freq=x
sbatch: error: Invalid --gpu-freq argument: gpu:x
status 255
$ --gres=gpu:
sbatch: error: Invalid generic resource (gres) specification
status 1
$ --gres=gpu:1x
sbatch: error: Batch job submission failed: Invalid Trackable RESource (TRES) specification
status 1
$ --gres-flags=x
sbatch: error: Invalid --gres-flags specification
status 255
$ --hint=x
sbatch: error: unrecognized --hint argument "x", see --hint=help
status 1
$ --kill-on-invalid-dep=1
sbatch: error: Invalid --kill-on-invalid-dep specification
status 255
$ --mail-type=x
sbatch: error: Invalid --mail-type specification
status 255
$ --mem=1P
sbatch: error: Invalid --mem specification
status 255
$ --mem-bind=x
sbatch: error: unrecognized --mem-bind argument "x"
status 255
$ --nice=2147483646
sbatch: error: Invalid --nice value, out of range (+/- 2147483645)
status 255
$ --no-kill=x
sbatch: error: Invalid --no-kill specification
status 255
$ -Fabsent
sbatch: error: slurm_allocate_resources error opening file absent, No such file or directory
sbatch: error: Invalid --nodefile node file
status 255
$ -w./absent
sbatch: error: slurm_allocate_resources error opening file ./absent, No such file or directory
status 1
$ -N2-
sbatch: error: Maximum node count -1 is less than minimum node count 2
status 255
$ -N1-2-3
sbatch: error: "2-3" is not a valid node count
status 255
$ -n1k
sbatch: error: Invalid numeric value "1k" for --ntasks.
status 1
$ --priority=-1
sbatch: error: Priority must be >= 0
status 255
$ --profile=x
sbatch: error: invalid --profile=x option
status 255
$ --propagate=stack
sbatch: error: Bad rlimit name: stack
sbatch: error: --propagate=stack is not valid.
status 1
$ --signal=SEGV
sbatch: error: Invalid --signal specification
status 255
$ --signal=USR1@70000
sbatch: error: Invalid --signal specification
status 255
$ --switches=0
sbatch: error: Invalid numeric value "0" for --switches.
status 1
$ --time-min=1h
sbatch: error: Invalid --time-min specification
status 255
$ --batch=intel
sbatch: error: Batch job submission failed: Job --batch option is invalid or not a subset of --constraints
status 1
$ --reboot
sbatch: error: rebooting of nodes is only allowed for admins
sbatch: error: Batch job submission failed: Access/permission denied
status 1
$ -Mx
sbatch: error: No cluster 'x' known by database.
sbatch: error: 'x' can't be reached now, or it is an invalid entry for --cluster.  Use 'sacctmgr list clusters' to see available clusters.
status 1
$ --array=1:2
sbatch: error: Batch job submission failed: Invalid job array specification
status 1
$ --con
sbatch: option '--con' is ambiguous; possibilities: '--container' '--context' '--contiguous' '--constraint'
Try "sbatch --help" for more information
status 255
$ --no
sbatch: option '--no' is ambiguous; possibilities: '--no-kill' '--no-requeue' '--nodefile' '--nodelist' '--nodes'
Try "sbatch --help" for more information
status 255
$ -pwc_cpu,x
sbatch: error: invalid partition specified: x
sbatch: error: Batch job submission failed: Invalid partition name specified
status 1
$ -tx --unknown
sbatch: error: Invalid --time specification
status 255
$ -Q -v
sbatch: error: don't specify both --verbose (-v) and --quiet (-Q)
status 1

=== wilson points in time
bad() { echo "$ $*"; sbatch -H "$@" --wrap true 2>&1; echo "status $?"; }
for time in 25:00 12:61 4pm 13:00pm now+5min now+ 2040-01-20T12 2040-13-01 60 01/20/2040; do bad --begin=$time; done
for time in 2040-01-20 '2040-01-20 4:05pm' 012040 01/20/40-12:30:15 01.20.40 'noon 2040-02-31'; do
    id=$(submit --begin="$time" --wrap true)
    job EligibleTime "$id" | tr -- -T: '  .'; scancel "$id"
done
bad --begin=now+2hours --deadline=now+1hour -N2 -n1
---
$ --begin=25:00
Invalid time specification (pos=0): 25:00
sbatch: error: Invalid --begin specification
status 255
$ --begin=12:61
Invalid time specification (pos=3): 12:61
sbatch: error: Invalid --begin specification
status 255
$ --begin=4pm
Invalid time specification (pos=1): 4pm
sbatch: error: Invalid --begin specification
status 255
$ --begin=13:00pm
Invalid time specification (pos=5): 13:00pm
sbatch: error: Invalid --begin specification
status 255
$ --begin=now+5min
Invalid time specification (pos=4): now+5min
sbatch: error: Invalid --begin specification
status 255
$ --begin=now+
Invalid time specification (pos=3): now+
sbatch: error: Invalid --begin specification
status 255
$ --begin=2040-01-20T12
Invalid time specification (pos=13): 2040-01-20T12
sbatch: error: Invalid --begin specification
status 255
$ --begin=2040-13-01
Invalid time specification (pos=5): 2040-13-01
sbatch: error: Invalid --begin specification
status 255
$ --begin=60
Invalid time specification (pos=0): 60
sbatch: error: Invalid --begin specification
status 255
$ --begin=01/20/2040
Invalid time specification (pos=8): 01/20/2040
sbatch: error: Invalid --begin specification
status 255
Eligible ime=2040 01 20 00.00.00
Eligible ime=2040 01 20 16.05.00
Eligible ime=2040 01 20 00.00.00
Eligible ime=2040 01 20 12.30.15
Eligible ime=2040 01 20 00.00.00
Eligible ime=2040 03 02 12.00.00
$ --begin=now+2hours --deadline=now+1hour -N2 -n1
sbatch: Warning: can't run 1 processes on 2 nodes, setting nnodes to 1
sbatch: error: Incompatible begin and deadline time specification
status 1

=== wilson counts that do not fit together
bad() { echo "$ $*"; sbatch -H "$@" --wrap true 2>&1; echo "status $?"; }
while read -r options; do bad -pwc_gpu $options; done <<'END'
-G1 -N2
-G2 --gpus-per-node=4
-G3 --gres=gpu:2
-G4 --gpus-per-node=2 -N1
-G3 --gpus-per-task=2
-G2 --gpus-per-task=1 -n3
--gpus-per-node=1 --gpus-per-task=2
--gpus-per-node=4 --gpus-per-task=1 --ntasks-per-node=3
--gpus-per-task=1 -N1-2
--gpus-per-task=1 -N2 -c2
--gpus-per-socket=1
--gpus-per-node=2 --gpus-per-socket=1 --sockets-per-node=1
-Ga100:1 --gpus-per-task=1 -n1
-G1 -c2 --cpus-per-gpu=2 -S1
--mem-per-gpu=1G
--ntasks-per-gpu=2
--ntasks-per-gpu=2 -n3
--ntasks-per-gpu=2 --ntasks-per-node=2
-N3 -n4 -mplane=2
-N2 -n1 -wwcgpu[01-03]
END
---
$ -pwc_gpu -G1 -N2
sbatch: error: Failed to validate job spec, --gpus < -N
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -G2 --gpus-per-node=4
sbatch: error: Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -G3 --gres=gpu:2
sbatch: error: Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -G4 --gpus-per-node=2 -N1
sbatch: error: Failed to validate job spec. Based on --gpu and --gres=gpu/--gpus-per-node required nodes (2) doesn't fall between min_nodes (1) and max_nodes (1) boundaries.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -G3 --gpus-per-task=2
sbatch: error: Failed to validate job spec, --gpus not multiple of --gpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -G2 --gpus-per-task=1 -n3
sbatch: error: Failed to validate job spec. Based on --gpus and --gpus-per-task number of requested tasks differ from -n/--ntasks.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-node=1 --gpus-per-task=2
sbatch: error: Failed to ensure --gpus >= --gpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-node=4 --gpus-per-task=1 --ntasks-per-node=3
sbatch: error: Failed to validate job spec. Based on --gres=gpu/--gpus-per-node and --gpus-per-task requested number of tasks per node differ from --ntasks-per-node.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-task=1 -N1-2
sbatch: error: Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-task=1 -N2 -c2
sbatch: error: Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-socket=1
sbatch: error: --gpus-per-socket option requires --sockets-per-node specification
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --gpus-per-node=2 --gpus-per-socket=1 --sockets-per-node=1
sbatch: error: Failed to validate job spec. Based on --gres=gpu/--gpus-per-node and --gpus-per-socket required number of sockets differ from --sockets-per-node.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu -Ga100:1 --gpus-per-task=1 -n1
sbatch: error: Invalid GRES specification (with and without type identification)
status 1
$ -pwc_gpu -G1 -c2 --cpus-per-gpu=2 -S1
sbatch: error: Ignoring -S since it's not allowed by configuration (AllowSpecResourcesUsage = No)
sbatch: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --mem-per-gpu=1G
sbatch: error: Requested mem_per_tres=gres:gpu:1024 but did not request any GPU.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --ntasks-per-gpu=2
sbatch: error: gres_job_state_validate: --ntasks-per-tres needs either a GRES GPU specification or a node/ntask specification
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --ntasks-per-gpu=2 -n3
sbatch: error: Failed to validate job spec, -n/--ntasks has to be a multiple of --ntasks-per-gpu.
sbatch: error: Invalid generic resource (gres) specification
status 1
$ -pwc_gpu --ntasks-per-gpu=2 --ntasks-per-node=2
sbatch: fatal: --ntasks-per-node is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU
status 1
$ -pwc_gpu -N3 -n4 -mplane=2
sbatch: error: Too few processes for the requested {plane,node} distribution
status 1
$ -pwc_gpu -N2 -n1 -wwcgpu[01-03]
sbatch: error: invalid number of nodes (-N 3-2)
sbatch: Warning: can't run 1 processes on 3 nodes, setting nnodes to 1
status 1

=== wilson counts that options imply
for options in -B2:4 '-N2 --sockets-per-node=2' '-N1-4 -n2' '--hint=memory_bound -N2' '--hint=x -B1' \
    '--hint=nomultithread --cores-per-socket=2' '-s --exclusive' '--exclusive -s'; do
    id=$(submit -H $options --wrap true)
    job NumNodes NumTasks ReqB:S:C:T OverSubscribe "$id"; scancel "$id"
done
---
NumNodes=1 NumTasks=8 ReqB:S:C:T=0:0:4:* OverSubscribe=OK
NumNodes=2-2 NumTasks=4 ReqB:S:C:T=0:0:*:* OverSubscribe=OK
NumNodes=1-2 NumTasks=2 ReqB:S:C:T=0:0:*:* OverSubscribe=OK
NumNodes=2-2 NumTasks=2 ReqB:S:C:T=0:0:1:1 OverSubscribe=OK
NumNodes=1 NumTasks=1 ReqB:S:C:T=0:0:*:* OverSubscribe=OK
NumNodes=1 NumTasks=1 ReqB:S:C:T=0:0:*:1 OverSubscribe=OK
NumNodes=1 NumTasks=1 ReqB:S:C:T=0:0:*:* OverSubscribe=NO
NumNodes=1 NumTasks=1 ReqB:S:C:T=0:0:*:* OverSubscribe=YES

=== wilson directives
# script FIELDS TEXT OPTION...
script() {
    local id
    printf '#!/bin/sh\n%b\ntrue\n' "$2" >s.sh
    id=$(submit -H "${@:3}" s.sh) || { echo "status $?"; return; }
    job $1 "$id"; scancel "$id"
}
script JobName '#SBATCH -J "a#b" # c'
script JobName '#SLURM -Jold'
script JobName '#SBATCH --wrap=x --help\n#SBATCH -J\n#SBATCH next'
script JobName '#SBATCH -J "" -t5'
script JobName '#SBATCH -n1 : -n2'
script JobName "#SBATCH -t5 -J 'open"
SBATCH_MEM_PER_CPU=2G script MinMemoryNode '#SBATCH --mem=1G'
SBATCH_NO_REQUEUE=true script Requeue ''
SBATCH_NO_REQUEUE=2 script Requeue ''
SBATCH_TIMELIMIT= script TimeLimit '' -t5
SLURM_EXIT_ERROR=9 script Partition '' -px
---
JobName=a#b
sbatch: error: Change from #SLURM to #SBATCH in your script and verify the options are valid in sbatch
JobName=old
JobName=next
sbatch: option requires an argument -- 'J'
Try "sbatch --help" for more information
status 255
sbatch: fatal: s.sh: line 2: Unexpected `:` in [ : -n2]
status 1
sbatch: fatal: s.sh: line 2: Unmatched `'` in [ 'open]
status 1
MinMemoryNode=1G
Requeue=1
Requeue=0
sbatch: error: Invalid --time specification
status 255
sbatch: error: invalid partition specified: x
sbatch: error: Batch job submission failed: Invalid partition name specified
status 9

=== wilson directives of PBS and LSF
# script FIELDS TEXT OPTION...
script() {
    local id
    printf '#!/bin/sh\n%b\ntrue\n' "$2" >s.sh
    id=$(submit -H "${@:3}" s.sh) || { echo "status $?"; return; }
    job $1 "$id"; scancel "$id"
}
script 'JobName Partition TimeLimit' '#PBS -N pbs -q wc_test\n#SBATCH -J slurm\n#PBS -l walltime=1:30:00'
script 'NumNodes NumTasks MinMemoryNode' '#PBS -l nodes=2:ppn=4,mem=2gb'
script 'NumNodes NumTasks CPUs/Task' '#PBS -l select=2:ncpus=4:mpiprocs=2'
script 'MailUser MailType' '#PBS -m abe -M me'
script JobName '#PBS -N pbs' --ignore-pbs
script JobName '#PBS -d /tmp'
script 'JobName NumTasks TimeLimit' '#PBS -N pbs\n#BSUB -n 2,4 -W 10'
---
JobName=pbs TimeLimit=01:30:00 Partition=wc_test
NumNodes=2-2 NumTasks=8 MinMemoryNode=2G
NumNodes=2-2 NumTasks=4 CPUs/Task=2
MailUser=me MailType=BEGIN,END,FAIL
JobName=s.sh
sbatch: invalid option -- 'd'
sbatch: error: Unrecognized command line parameter ?
status 1
JobName=s.sh TimeLimit=00:10:00 NumTasks=4

=== wilson what carries over between components
# script FIELDS TEXT OPTION...
script() {
    local id
    printf '#!/bin/sh\n%b\ntrue\n' "$2" >s.sh
    id=$(submit -H "${@:3}" s.sh) || { echo "status $?"; return; }
    job $1 "$id"; scancel "$id"
}
script 'JobName TimeLimit Partition NumTasks MinMemoryNode' '' -n2 -Jx -t5 -pwc_test --mem=1G : -n3
script 'TimeLimit NumTasks CPUs/Task' '#SBATCH -n2 -t5\n#SBATCH hetjob\n#SBATCH -n3\n#SBATCH packjob\n#SBATCH -n4' -c2 : -c3
script JobName '' -n1 : -Jlast
script JobName '' -a1-2 : -n1
sbatch --test-only -n1 : -N2 -pwc_test --wrap true 2>&1 | sed 's/ on .*//'
---
JobName=x TimeLimit=00:05:00 Partition=wc_test NumTasks=2 MinMemoryNode=1G JobName=x TimeLimit=00:05:00 Partition=wc_cpu NumTasks=3 MinMemoryNode=1G
sbatch: Warning: the "packjob" component separator is being deprecated. Please, use "hetjob" instead.
TimeLimit=00:05:00 NumTasks=2 CPUs/Task=2 TimeLimit=00:05:00 NumTasks=3 CPUs/Task=3 TimeLimit=00:05:00 NumTasks=4 CPUs/Task=3
JobName=last JobName=last
sbatch: error: Batch job submission failed: Invalid job array specification
status 1
sbatch: Job 9000001 to start at YYYY-MM-DDThh:mm:ss using 3 processors

=== wilson variables that repeat options
sbatch -QW -o out -n2 -mplane=2 --mem-bind=v,local --profile=task --cpu-freq=low --hint=nomultithread \
    --open-mode=append --wrap env
grep -E '^SLURM_(DIST|MEM_BIND|PROFILE|CPU_FREQ|HINT|THREADS|OPEN)' out | sort
printf 'A=1 2\0B=3\0' >variables
C=4 sbatch -QW -o out --export-file=variables --wrap 'echo "$A,$B,$C"'
cat out
---
SLURM_CPU_FREQ_REQ=Low
SLURM_DISTRIBUTION=plane
SLURM_DIST_PLANESIZE=2
SLURM_HINT=nomultithread
SLURM_MEM_BIND=verbose,local
SLURM_MEM_BIND_VERBOSE=verbose
SLURM_OPEN_MODE=a
SLURM_PROFILE=Task
SLURM_THREADS_PER_CORE=1
1 2,3,

=== wilson a script is looked for in its folder and on PATH
mkdir bin work
printf '#!/bin/sh\necho "$1 $SLURM_JOB_NAME"\n' | tee bin/on-path >work/in-folder
PATH=$PWD/bin:$PATH sbatch -QW -o out on-path one; cat out
sbatch -QW -D work -o out in-folder two; cat work/out
sbatch work; echo "status $?"
---
one on-path
two in-folder
sbatch: error: Batch script is empty!
status 1

=== wilson salloc and its command
# Whether salloc hears of its own release is a matter of timing.
try() { salloc "$@" </dev/null 2>&1 | grep -v 'has been revoked'; echo "status ${PIPESTATUS[0]}"; }
try absent
try -Q sh -c 'exit 3'
try -Q sh -c 'kill -INT $$'
try -Q sh -c 'kill -TERM $$'
try -D /absent true
try -I -H true
try -Q -K sh -c 'scancel $SLURM_JOB_ID; exec sleep 60'
try -Q sh -c 'kill -HUP $PPID; exec sleep 60'
try -Q sh -c 'echo "${SLURM_JOB_USER-no user} $SLURM_JOB_NAME"'
---
salloc: Granted job allocation 9000001
salloc: error: _fork_command: Unable to find command "absent"
salloc: Relinquishing job allocation 9000001
status 1
status 3
status 0
status 1
salloc: error: chdir(/absent): No such file or directory
status 1
salloc: error: Job submit/allocate failed: Job dependency problem
status 1
status 1
status 1
no user interactive
status 0

=== wilson a signal cancels a waiting salloc
salloc -H -J waiting true </dev/null >log 2>&1 &
until grep -qs queued log; do sleep 0.1; done
id=$(squeue -h -n waiting -o %i)
kill $!; wait $!; echo "status $?"
cat log
until_state "$id" CANCELLED
---
status 1
salloc: Job is in held state, pending scheduler release
salloc: Pending job allocation 9000001
salloc: job 9000001 queued and waiting for resources
salloc: Job allocation 9000001 has been revoked.
salloc: Job aborted due to signal

=== wilson options of srun that conflict
for options in '--exact --whole' '--overlap --exclusive' '--pty -o out' -r1 --jobid=x -N0 '-N1 -wwcwn[001-002]' \
    '-N2 -n3 --ntasks-per-node=2' '-n1 true : -n1 true :'; do
    case $options in *:) program= ;; *) program=true ;; esac
    srun $options $program </dev/null 2>&1 | grep -v 'queued and waiting\|has been allocated'
    echo "status ${PIPESTATUS[0]}"
done
---
srun: error: --exact and --whole are mutually exclusive.
status 1
srun: error: --exclusive and --overlap are mutually exclusive
status 1
srun: error: --error/--input/--output are incompatible with --pty
status 1
srun: fatal: --relative option invalid for job allocation request
status 1
srun: error: Invalid numeric value "x" for --jobid.
status 1
srun: error: Unable to allocate resources: Node count specification invalid
status 1
srun: error: Required nodelist includes more nodes than permitted by max-node count (2 > 1). Eliminating nodes from the nodelist.
status 0
srun: Warning: can't honor --ntasks-per-node set to 2 which doesn't match the requested tasks 3 with the number of requested nodes 2. Ignoring --ntasks-per-node.
status 0
srun: fatal: No command given to execute.
status 1

=== wilson gres has the last word on the GPUs of a node
id=$(SBATCH_GRES=gpu:1 submit -W -pwc_gpu --gpus-per-node=2 -o out --wrap 'echo $SLURM_GPUS_ON_NODE')
job TresPerNode "$id"; cat out
---
TresPerNode=gres:gpu:2,gres:gpu:1
1

=== ascend a trial of GPUs that srun itself refuses
for command in srun sbatch; do
for options in '--gpus-per-socket=1' '--gpus=3 --gpus-per-node=2' '--gpus-per-task=1' '--cpus-per-gpu=2 -c2 -G1' '--mem-per-gpu=1G' '--cpus-per-gpu=2 -c2 --gpus-per-socket=1' '--cpus-per-gpu=2 -c2 --gpus-per-socket=a100:1' '--cpus-per-gpu=2 -c2 -G1 --gpus-per-node=2' '--cpus-per-gpu=2 -c2 -Ga100:1 --gpus-per-node=a100:2'; do
    echo "$command $options"; request $command --test-only $options
done
done
---
srun --gpus-per-socket=1
srun: error: --gpus-per-socket option requires --sockets-per-node specification
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --gpus=3 --gpus-per-node=2
srun: error: Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --gpus-per-task=1
srun: error: Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --cpus-per-gpu=2 -c2 -G1
srun: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --mem-per-gpu=1G
srun: error: Requested mem_per_tres=gres:gpu:1024 but did not request any GPU.
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --cpus-per-gpu=2 -c2 --gpus-per-socket=1
srun: error: --gpus-per-socket option requires --sockets-per-node specification
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --cpus-per-gpu=2 -c2 --gpus-per-socket=a100:1
srun: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --cpus-per-gpu=2 -c2 -G1 --gpus-per-node=2
srun: error: Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
srun --cpus-per-gpu=2 -c2 -Ga100:1 --gpus-per-node=a100:2
srun: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
srun: error: Invalid generic resource (gres) specification
allocation failure: No error
status 1
sbatch --gpus-per-socket=1
sbatch: error: --gpus-per-socket option requires --sockets-per-node specification
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --gpus=3 --gpus-per-node=2
sbatch: error: Failed to validate job spec, --gpus is not multiple of --gres=gpu/--gpus-per-node
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --gpus-per-task=1
sbatch: error: Failed to validate job spec. --gpus-per-task used without either --gpus or -n/--ntasks is not allowed.
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --cpus-per-gpu=2 -c2 -G1
sbatch: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --mem-per-gpu=1G
sbatch: error: Requested mem_per_tres=gres:gpu:1024 but did not request any GPU.
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --cpus-per-gpu=2 -c2 --gpus-per-socket=1
sbatch: error: --gpus-per-socket option requires --sockets-per-node specification
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --cpus-per-gpu=2 -c2 --gpus-per-socket=a100:1
sbatch: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --cpus-per-gpu=2 -c2 -G1 --gpus-per-node=2
sbatch: error: Failed to ensure --gpus >= --gres=gpu/--gpus-per-node >= --gpus-per-socket
sbatch: error: Invalid generic resource (gres) specification
status 1
sbatch --cpus-per-gpu=2 -c2 -Ga100:1 --gpus-per-node=a100:2
sbatch: error: --cpus-per-gpu is mutually exclusive with --cpus-per-task
sbatch: error: Invalid generic resource (gres) specification
status 1

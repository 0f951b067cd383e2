=== wilson tasks are dealt to the nodes as the distribution says
cat > where <<'END'
echo "$SLURM_PROCID:$SLURM_NODEID:$SLURM_CPUS_ON_NODE"
END
cat > job <<'END'
unset SLURM_NTASKS_PER_NODE SLURM_NTASKS SLURM_NPROCS
nodes=($(scontrol show hostnames))
try() { srun "$@" sh where 2>err | sort -n | xargs; cat err; }
try -n7 -m block; try -n7 -m cyclic; try -n7 -m plane=2; try -n7 -m block,Pack
try -c2; try -n4 -c3; try -n3 --exact; try -n13 -O; try -n13
try -m arbitrary -w "${nodes[2]},${nodes[0]},${nodes[2]}"
printf '%s\n' "${nodes[1]}" "${nodes[0]}" "${nodes[1]}" > hosts; SLURM_HOSTFILE=hosts try -n3 -m arbitrary
try -x "${nodes[0]}"; try -x "$SLURM_NODELIST"; try -r2 -N2 -n2; try -r1; try -r1 -w "${nodes[0]}"
try -N1 -n1 -w "${nodes[1]},${nodes[2]}"; try --gres=gpu:1; try --mem=100G; try --het-group=1
END
salloc -Q -N3 --ntasks-per-node=4 bash job
---
0:0:4 1:0:4 2:0:4 3:1:4 4:1:4 5:2:4 6:2:4
0:0:4 1:1:4 2:2:4 3:0:4 4:1:4 5:2:4 6:0:4
0:0:4 1:0:4 2:1:4 3:1:4 4:2:4 5:2:4 6:0:4
0:0:4 1:0:4 2:0:4 3:0:4 4:1:4 5:1:4 6:1:4
0:0:4 1:0:4 2:1:4 3:1:4 4:2:4 5:2:4
0:0:4 1:0:4 2:1:4 3:2:4
0:0:1 1:1:1 2:2:1
0:0:4 1:0:4 2:0:4 3:0:4 4:0:4 5:1:4 6:1:4 7:1:4 8:1:4 9:2:4 10:2:4 11:2:4 12:2:4

srun: error: Unable to create step for job 9000001: More processors requested than permitted
0:1:4 1:0:4 2:1:4
0:1:4 1:0:4 2:1:4

srun: error: Only allocated 2 nodes asked for 3
srun: error: Are required nodes explicitly excluded?

srun: error: Hostlist is empty!  Can't run job.

srun: error: --relative and --nodes option incompatible with count of allocated nodes (2+2>3)

srun: error: --relative and SLURM_JOB_NUM_NODES option incompatible with count of allocated nodes (1+3>3)

srun: error: -r,--relative not allowed with -w,--nodelist or -x,--exclude.
0:0:4
srun: error: Required nodelist includes more nodes than permitted by max-node count (2 > 1). Eliminating nodes from the nodelist.

srun: error: Step requested GRES but job doesn't have GRES
srun: error: Unable to create step for job 9000001: Invalid generic resource (gres) specification

srun: error: Unable to create step for job 9000001: Memory required by task is not available

srun: error: Requested het-group offset exceeds highest hetjob index (1 > 0)

=== wilson steps wait for memory and GPUs as well as for CPUs
cat > job <<'END'
try() { echo "$*: $(srun -I -n1 "$@" printenv CUDA_VISIBLE_DEVICES 2>&1)"; }
srun -n1 --exact --gres=gpu:1 --mem=1G sh -c 'touch up; while [ -e up ]; do sleep 0.05; done' &
until [ -e up ]; do sleep 0.05; done
try --exact --gres=gpu:1 --mem=1G; try --exact --gres=gpu:1; try --exact --gres=gpu:1 --mem=0
try --exact --mem=1G; try --overlap; try --gres=gpu:5
rm up; wait
srun -n2 -l --gpu-bind=mask_gpu:0x3,0xC printenv CUDA_VISIBLE_DEVICES SLURM_STEP_GPUS | sort
for binding in none single:2 map_gpu:3,1 per_task:1; do
    srun -n4 -l --gpu-bind=$binding printenv CUDA_VISIBLE_DEVICES | sort | xargs
done
srun -n2 -l --gpus-per-task=2 printenv CUDA_VISIBLE_DEVICES SLURMD_TRES_BIND | sort
END
sbatch -QW -p wc_gpu -w wcgpu03 -n4 --gres=gpu:4 --mem=4G -o out --wrap 'bash job'; cat out
---
--exact --gres=gpu:1 --mem=1G: 1
--exact --gres=gpu:1: srun: error: Unable to create step for job 9000001: Requested nodes are busy
--exact --gres=gpu:1 --mem=0: 1
--exact --mem=1G: srun: error: Unable to create step for job 9000001: Requested nodes are busy
--overlap: 0,1,2,3
--gres=gpu:5: srun: error: Step requested gres_per_node=gpu:5 is more than the job's gres_per_node=gpu:4
srun: error: Unable to create step for job 9000001: Invalid generic resource (gres) specification
0: 0,1
0: 0,1
1: 2,3
1: 2,3
srun: error: wcgpu03: tasks 0-3: Exited with exit code 1

0: 0 1: 0 2: 1 3: 1
0: 3 1: 1 2: 3 3: 1
0: 0 1: 1 2: 2 3: 3
0: 0,1
0: gpu:per_task:2
1: 2,3
1: gpu:per_task:2

=== wilson srun tells how its tasks failed
try() { srun -w wcwn001 "$@" > out 2>&1; echo "status $?"; sed '/^srun: job /d; s/slurmstepd[^:]*/slurmstepd/' out | sort; }
try -n2 -l /no/such; try ./nothing; try /etc/passwd
try -n3 sh -c 'exit $SLURM_PROCID'
try -D /nowhere pwd; try -o /nowhere/out true; try -i nothing true
try -n2 -K sh -c '[ $SLURM_PROCID = 0 ] && exit 3; exec sleep 30'
try -n3 -W1 sh -c '[ $SLURM_PROCID = 0 ] || exec sleep 30'
try --pty true
srun --jobid=1 true
---
status 2
0: slurmstepd: error: execve(): /no/such: No such file or directory
1: slurmstepd: error: execve(): /no/such: No such file or directory
srun: error: wcwn001: tasks 0-1: Exited with exit code 2
status 2
slurmstepd: error: execve(): FOLDER/./nothing: No such file or directory
srun: error: wcwn001: task 0: Exited with exit code 2
status 13
slurmstepd: error: execve(): /etc/passwd: Permission denied
srun: error: wcwn001: task 0: Exited with exit code 13
status 2
srun: error: wcwn001: task 1: Exited with exit code 1
srun: error: wcwn001: task 2: Exited with exit code 2
status 0
/tmp
slurmstepd: error: couldn't chdir to `/nowhere': No such file or directory: going to /tmp instead
slurmstepd: error: couldn't chdir to `/nowhere': No such file or directory: going to /tmp instead
status 1
srun: error: Could not open stdout file: No such file or directory
status 1
srun: error: Could not open stdin file: No such file or directory
status 143
slurmstepd: error: *** STEP 9000001.0 ON wcwn001 CANCELLED AT YYYY-MM-DDThh:mm:ss ***
srun: Force Terminated StepId=9000001.0
srun: error: wcwn001: task 0: Exited with exit code 3
srun: error: wcwn001: task 1: Terminated
srun: launch/slurm: _step_signal: Terminating StepId=9000001.0
status 137
slurmstepd: error: *** STEP 9000002.0 ON wcwn001 CANCELLED AT YYYY-MM-DDThh:mm:ss ***
srun: First task exited 1s ago
srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
srun: StepId=9000002.0 task 0: exited
srun: StepId=9000002.0 tasks 1-2: running
srun: error: wcwn001: tasks 1-2: Killed
srun: launch/slurm: _step_signal: Terminating StepId=9000002.0
status 0
srun: error: Not using a pseudo-terminal, disregarding --pty option
srun: error: ioctl(TIOCGWINSZ): Inappropriate ioctl for device
srun: error: Unable to confirm allocation for job 1: Invalid job id specified
srun: Check SLURM_JOB_ID environment variable. Expired or invalid job 1

=== wilson one Ctrl-C shows the tasks, and two end them
set -m
start() {
    rm -f up* out
    srun -w wcwn001 -n2 "$@" sh -c 'trap "echo caught; exit 0" INT USR1; touch up$SLURM_PROCID; while :; do sleep 0.1; done' > out 2>&1 &
    until [ -e up0 ] && [ -e up1 ]; do sleep 0.05; done; sleep 0.2
}
finish() { wait $! 2>/dev/null; echo "status $?"; grep -E "$1" out | sort; }
{
start; kill -INT $!; until grep -q running out; do sleep 0.02; done; kill -INT $!; finish 'interrupt|running|Ctrl' | grep -v status
start -X; kill -INT $!; finish 'Ctrl|caught'
start; kill -USR1 $!; finish caught
start; kill -TERM $!; finish 'srun: (Job|err|forc)'
} 2>/dev/null
---
srun: StepId=9000001.0 tasks 0-1: running
srun: interrupt (one more within 1 sec to abort)
srun: sending Ctrl-C to StepId=9000001.0
status 0
caught
caught
srun: sending Ctrl-C to StepId=9000002.0
status 0
caught
caught
status 137
srun: Job step aborted: Waiting up to 32 seconds for job step to finish.
srun: error: wcwn001: tasks 0-1: Killed
srun: forcing job termination

=== wilson input and output go where srun is told
echo hello | srun -n2 -l cat | sort
echo hello | srun -n2 -l -i1 cat
srun -n2 -l -o1 echo one
srun -l printf 'a\nb'
srun -u sh -c 'test -t 1 && echo terminal'
srun -n2 -J name -o 'out_%x_%s_%n_%3t_%%_%a' true; srun -o 'plain\%j' true; srun -n2 -o5 true
srun -o twice echo a; srun -o twice --open-mode=append echo b; cat twice
ls
printf '1\n2\n' | { read -r line; srun sleep 0.3; read -r line || echo "srun has read the rest"; }
---
0: hello
1: hello
1: hello
1: one
0: a
0: b
terminal
a
b
5
out_name_0_0_000_%_4294967294
out_name_0_0_001_%_4294967294
plain%j
twice
srun has read the rest

=== wilson each task has its own program
printf '%s\n' '# A comment.' '0 echo first %t %o' "1,3-4 echo '%t  x' %o" '* echo rest\ %t' > good
srun -n6 -l --multi-prog good extra | sort
echo '0-2 echo %t' > three; srun --multi-prog three | sort
try() { printf "$1" > bad; srun -n2 --multi-prog bad; echo "status $?"; }
try '0 true\n'; try '0-3 true\n'; try 'x true\n'; try '0\n'; try '0 true\n0 true\n'
srun --multi-prog none
---
0: first 0 0 extra
1: %t  x 0 extra
2: rest 2 extra
3: %t  x 1 extra
4: %t  x 2 extra
5: rest 5 extra
0
1
2
srun: error: Configuration file bad invalid, no record for task id 1
status 1
srun: error: Invalid task id, 3 >= ntasks
srun: error: Line 1 of configuration file bad invalid
status 1
srun: error: Invalid task range specification (x)
srun: error: Line 1 of configuration file bad invalid
status 1
srun: error: Line 1 of configuration file bad invalid
status 1
srun: error: Duplicate record for task 0
srun: error: Line 2 of configuration file bad invalid
status 1
srun: error: Could not open multi_prog config file none

=== wilson prologs, epilogs and limits
printf '#!/bin/sh\necho export A=b c\necho print hello $SLURM_PROCID\necho unset HOME\n' > prolog
printf '#!/bin/sh\necho $SLURM_SCRIPT_CONTEXT $SLURM_STEP_ID "$@" >> log\n' > note
chmod +x prolog note
srun --task-prolog="$PWD/prolog" sh -c 'echo "$A|$HOME"'
srun --prolog=./note --task-epilog="$PWD/note" --epilog=./note true x; cat log
srun -Q -w wcwn001 --task-prolog=/bin/false true 2>&1 | sed 's/slurmstepd[^:]*/slurmstepd/' | sort
ulimit -Sn 100; ulimit -Ss 4000
srun bash -c 'ulimit -n; ulimit -s'
srun --propagate=STACK bash -c '[ $(ulimit -n) -gt 100 ] && ulimit -s'
sbatch -QW -o out --wrap 'ulimit -n; env | grep RLIMIT'; cat out
---
hello 0
b c|
prolog_srun 0 true x
epilog_task 0
epilog_srun 0 true x
slurmstepd: error: --task-prolog failed status=1
srun: error: wcwn001: task 0: Exited with exit code 1
100
4000
4000
100

=== wilson the variables of salloc, batch scripts and tasks
cat > names <<'END'
[ "${SLURM_PROCID:-0}" = 0 ] || exit 0
env | grep -E '^(SLURM|SRUN)' | cut -d= -f1 | grep -v '^SLURM_CONF$' | sed 's/^SLURM_//' | sort | xargs | fold -sw 110 | sed 's/ $//'
echo "$SLURM_UMASK|$SRUN_DEBUG|$SLURM_DISTRIBUTION|$SLURM_NNODES|$SLURM_TASKS_PER_NODE"
END
umask 027
srun -n2 -c2 --mem=1G sh names
salloc -Q -N2 sh -c 'sh names; srun sh names'
sbatch -QW -n2 -o out --wrap 'sh names; srun -n1 sh names'; cat out
---
CLUSTER_NAME CPUS_ON_NODE CPUS_PER_TASK DISTRIBUTION GTIDS JOBID JOB_ACCOUNT JOB_CPUS_PER_NODE JOB_GID JOB_ID
JOB_NAME JOB_NODELIST JOB_NUM_NODES JOB_PARTITION JOB_QOS JOB_UID JOB_USER LAUNCH_NODE_IPADDR LOCALID NNODES
NODEID NODELIST NPROCS NTASKS PRIO_PROCESS PROCID SLURMD_NODENAME SRUN_COMM_HOST SRUN_COMM_PORT SRUN_DEBUG
STEPID STEP_ID STEP_LAUNCHER_PORT STEP_NODELIST STEP_NUM_NODES STEP_NUM_TASKS STEP_TASKS_PER_NODE SUBMIT_DIR
SUBMIT_HOST TASKS_PER_NODE TASK_PID TOPOLOGY_ADDR TOPOLOGY_ADDR_PATTERN UMASK WORKING_CLUSTER
0027|3|block|1|2
CLUSTER_NAME JOBID JOB_ACCOUNT JOB_CPUS_PER_NODE JOB_ID JOB_NAME JOB_NODELIST JOB_NUM_NODES JOB_PARTITION
JOB_QOS NNODES NODELIST NODE_ALIASES SUBMIT_DIR SUBMIT_HOST TASKS_PER_NODE
|||2|1(x2)
CLUSTER_NAME CPUS_ON_NODE DISTRIBUTION GTIDS JOBID JOB_ACCOUNT JOB_CPUS_PER_NODE
JOB_CPUS_PER_NODE_PACK_GROUP_0 JOB_GID JOB_ID JOB_NAME JOB_NODELIST JOB_NUM_NODES JOB_PARTITION JOB_QOS
JOB_UID JOB_USER LAUNCH_NODE_IPADDR LOCALID NNODES NODEID NODELIST NODE_ALIASES NPROCS NTASKS PRIO_PROCESS
PROCID SLURMD_NODENAME SRUN_COMM_HOST SRUN_COMM_PORT SRUN_DEBUG STEPID STEP_ID STEP_LAUNCHER_PORT
STEP_NODELIST STEP_NUM_NODES STEP_NUM_TASKS STEP_TASKS_PER_NODE SUBMIT_DIR SUBMIT_HOST TASKS_PER_NODE
TASK_PID TOPOLOGY_ADDR TOPOLOGY_ADDR_PATTERN UMASK WORKING_CLUSTER
0027|3|cyclic|2|1(x2)
CLUSTER_NAME CPUS_ON_NODE GTIDS JOBID JOB_ACCOUNT JOB_CPUS_PER_NODE JOB_GID JOB_ID JOB_NAME JOB_NODELIST
JOB_NUM_NODES JOB_PARTITION JOB_QOS JOB_UID JOB_USER LOCALID MEM_PER_CPU NNODES NODEID NODELIST NODE_ALIASES
NPROCS NTASKS PRIO_PROCESS PROCID SLURMD_NODENAME SUBMIT_DIR SUBMIT_HOST TASKS_PER_NODE TASK_PID
TOPOLOGY_ADDR TOPOLOGY_ADDR_PATTERN WORKING_CLUSTER
|||1|2
CLUSTER_NAME CPUS_ON_NODE DISTRIBUTION GTIDS JOBID JOB_ACCOUNT JOB_CPUS_PER_NODE
JOB_CPUS_PER_NODE_PACK_GROUP_0 JOB_GID JOB_ID JOB_NAME JOB_NODELIST JOB_NUM_NODES JOB_PARTITION JOB_QOS
JOB_UID JOB_USER LAUNCH_NODE_IPADDR LOCALID MEM_PER_CPU NNODES NODEID NODELIST NODE_ALIASES NPROCS NTASKS
PRIO_PROCESS PROCID SLURMD_NODENAME SRUN_COMM_HOST SRUN_COMM_PORT SRUN_DEBUG STEPID STEP_ID
STEP_LAUNCHER_PORT STEP_NODELIST STEP_NUM_NODES STEP_NUM_TASKS STEP_TASKS_PER_NODE SUBMIT_DIR SUBMIT_HOST
TASKS_PER_NODE TASK_PID TOPOLOGY_ADDR TOPOLOGY_ADDR_PATTERN UMASK WORKING_CLUSTER
0027|3|cyclic|1|1

=== wilson steps span the components of a job
cat > job <<'END'
show='echo $SLURM_STEP_ID $SLURM_NTASKS $SLURM_NNODES $SLURM_NODEID $((SLURM_JOB_ID - SLURM_JOB_ID_HET_GROUP_0))'
echo $SLURM_HET_SIZE $SLURM_NTASKS_HET_GROUP_1 $SLURM_JOB_CPUS_PER_NODE_HET_GROUP_1
srun -l sh -c "$show"
srun -l --het-group=1 sh -c "$show" | sort
srun -l --het-group=0,1 sh -c "$show" | sort
srun -l echo a : echo b | sort
srun --het-group=2 true; srun true : true : true; srun --het-group=0 true : --het-group=0 true
END
sbatch -QW -o out -n1 -w wcwn001 : -n2 -w wcwn002 --wrap 'bash job'; cat out
salloc -Q -N2 sh -c 'srun -l -N1 printenv SLURM_NODEID : -N1 printenv SLURM_NODEID | sort'
---
2 2 2
0: 0 1 1 0 0
0: 1 2 1 0 0
1: 1 2 1 0 0
0: 2 3 2 0 0
1: 2 3 2 1 0
2: 2 3 2 1 0
0: a
1: b
2: b
srun: error: Requested het-group offset exceeds highest hetjob index (2 > 1)
srun: error: Attempt to run a job step with het group value of 2, but the job allocation has maximum value of 1
srun: fatal: Duplicate het groups in single srun not supported
0: 0
1: 1

=== wilson sbcast and sstat say what is wrong
cat > job <<'END'
try() { "$@"; echo "status $?"; }
try sbcast job "$PWD/copy"; cmp job copy; try sbcast job copy; try sbcast -f job copy
try sbcast none copy; try sbcast job /nowhere/copy; try sbcast job; try sbcast -j 5 job copy
try sstat -n -j 5; try sstat -n -j "$SLURM_JOB_ID.7"; try sstat; try sstat -j x; try sstat -j 5 -o nothing
try sstat -o JobID,AveDiskRead,MaxRSS "$SLURM_JOB_ID"; sstat -anP -o JobID,Nodelist "$SLURM_JOB_ID"
printf '#!/bin/sh\necho $0\n' > me; chmod +x me; srun --bcast ./me; srun --bcast="$PWD/sent" ./me
END
sbatch -QW -w wcwn001 -o out --wrap 'bash job'; cat out
sbcast job copy; sstat -e | sed 's/ *$//'
---
status 0
sbcast: error: REQUEST_FILE_BCAST(wcwn001): File exists
status 17
status 0
sbcast: error: Can't open `none`: No such file or directory
status 255
sbcast: error: REQUEST_FILE_BCAST(wcwn001): No such file or directory
status 2
Need two file names, have 1 names
Try "sbcast --help" for more information
status 1
sbcast: error: Slurm job 5 lookup error: Invalid job id specified
status 255
sstat: error: couldn't get steps for job 5
status 0
sstat: error: StepId=9000001.7 not found running.
status 0
sstat: error: You didn't give me any jobs to stat.
status 1
sstat: fatal: Bad job/step specified: x
status 1
sstat: error: Invalid field requested: "nothing"
status 1
JobID         AveDiskRead     MaxRSS 
------------ ------------ ---------- 
status 0
9000001.batch|wcwn001
FOLDER/slurm_bcast_9000001.0_wcwn001
FOLDER/sent
sbcast: error: Need a job id to run this command.  Run from within a Slurm job or use the --jobid option.
AveCPU              AveCPUFreq          AveDiskRead         AveDiskWrite
AvePages            AveRSS              AveVMSize           ConsumedEnergy
ConsumedEnergyRaw   JobID               MaxDiskRead         MaxDiskReadNode
MaxDiskReadTask     MaxDiskWrite        MaxDiskWriteNode    MaxDiskWriteTask
MaxPages            MaxPagesNode        MaxPagesTask        MaxRSS
MaxRSSNode          MaxRSSTask          MaxVMSize           MaxVMSizeNode
MaxVMSizeTask       MinCPU              MinCPUNode          MinCPUTask
Nodelist            NTasks              Pids                ReqCPUFreq
ReqCPUFreqMin       ReqCPUFreqMax       ReqCPUFreqGov       TRESUsageInAve
TRESUsageInMax      TRESUsageInMaxNode  TRESUsageInMaxTask  TRESUsageInMin
TRESUsageInMinNode  TRESUsageInMinTask  TRESUsageInTot      TRESUsageOutAve
TRESUsageOutMax     TRESUsageOutMaxNode TRESUsageOutMaxTask TRESUsageOutMin
TRESUsageOutMinNode TRESUsageOutMinTask TRESUsageOutTot

=== ascend a batch script's count of tasks comes from the nodes that were asked for
for options in '--gpus=3' '--gpus=3 -N 1-3' '--gpus=5 -N 2-3' '--gpus=3 -N 2' '--gpus=3 -w a0101' '-w a[0101-0102]' '-C dual*2'; do
    id=$(submit -p nextgen --ntasks-per-node=3 $options -o out --wrap 'echo $SLURM_JOB_NUM_NODES $SLURM_NTASKS $SLURM_NPROCS $SLURM_TASKS_PER_NODE')
    until_state "$id" COMPLETED; cat out; until_idle
done
salloc -Q -p nextgen --ntasks-per-node=3 --gpus=3 sh -c 'echo $SLURM_JOB_NUM_NODES $SLURM_NTASKS $SLURM_NPROCS $SLURM_TASKS_PER_NODE'
---
2 3 3 3(x2)
2 6 6 3(x2)
3 9 9 3(x3)
2 6 6 3(x2)
2 3 3 3(x2)
2 6 6 3(x2)
2 3 3 3(x2)
2 6 6 3(x2)

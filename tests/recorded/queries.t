=== wilson squeue sorts by each kind of key
a=$(submit -H -J pear -t 90 -n3 --mem=900 --wrap true)
b=$(submit -H -J apple -t 1-0 -n12 --mem=2G -p wc_gpu --wrap true)
c=$(submit -H -J fig -t 9 -n2 --mem=10G --wrap true)
for keys in i -i j l -l m C P,-i; do echo "$keys: $(squeue -h -S "$keys" -o %j | xargs)"; done
squeue -h -o %j | xargs
squeue -S r; echo $?
---
i: pear apple fig
-i: fig apple pear
j: apple fig pear
l: fig pear apple
-l: apple pear fig
m: pear apple fig
C: fig pear apple
P,-i: fig pear apple
fig pear apple
             JOBID PARTITION     NAME     USER ST       TIME  NODES NODELIST(REASON)
squeue: error: Invalid sort specification: r
1

=== wilson squeue goes on after an unknown field
j=$(submit -H -J one --mem=2048 --wrap true)
squeue -o '%.3j|%-5j|%%m'; echo $?
squeue -O 'name:|,colour,state:.9x'; echo $?
squeue -h --noconvert -o %m
squeue -o %j -O name; echo $?
squeue -l -o %j; echo $?
SQUEUE_FORMAT=%j SQUEUE_FORMAT2=state squeue
---
squeue: error: Invalid job format specification: -
NAM|%-5j|MIN_MEMORY
one|%-5j|2G
0
squeue: error: Invalid job format specification: colour
NAME|    STATEx
one|  PENDINGx
0
2048M
squeue: error: -O (--Format) is incompatible with -o (--format)
1
squeue: fatal: Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.
1
NAME
one

=== wilson squeue filters
a=$(submit -H -J One --wrap true); b=$(submit -H -J two -p wc_test,wc_gpu -t 5 --wrap true)
q() { echo "$*: $(squeue -h -S i -o %j "$@" | xargs)"; }
q -n ONE; q -p wc_gpu; q -p WC_GPU; q -A PROJECT; q -q other; q --me; q -u nobody; q -t R; q -j $b; q --jobs $a,$b; q -L x
squeue -h -P -j $b -o %P
squeue -h -u nobody-at-all; echo $?
squeue -w nowhere; echo $?
squeue -t asleep; echo $?
squeue -j $a $b; echo $?
---
-n ONE: One
-p wc_gpu: two
-p WC_GPU: 
-A PROJECT: One two
-q other: 
--me: One two
-u nobody: 
-t R: 
-j 9000001: two
--jobs 9000002,9000001: One two
-L x: 
wc_gpu
wc_test
squeue: error: Invalid user: nobody-at-all

0
squeue: error: Invalid node name nowhere
1
squeue: error: Invalid job state specified: asleep
squeue: error: Valid job states include: PENDING,RUNNING,SUSPENDED,COMPLETED,CANCELLED,FAILED,TIMEOUT,NODE_FAIL,PREEMPTED,BOOT_FAIL,DEADLINE,OUT_OF_MEMORY,COMPLETING,CONFIGURING,RESIZING,RESV_DEL_HOLD,REQUEUED,REQUEUE_FED,REQUEUE_HOLD,REVOKED,SIGNALING,SPECIAL_EXIT,STAGE_OUT,STOPPED

1
squeue: error: Unrecognized option: 9000001
Usage: squeue [-A account] [--clusters names] [-i seconds] [--job jobid]
              [-n name] [-o format] [-p partitions] [--qos qos]
              [--reservation reservation] [--sort fields] [--start]
              [--step step_id] [-t states] [-u user_name] [--usage]
              [-L licenses] [-w nodes] [--federation] [--local] [--sibling]
	      [-ahjlrsv]
1

=== wilson a pending job's long fields
j=$(submit -H -N2 --ntasks-per-node=3 -t 30 --time-min=10 --deadline=2036-01-01 --comment=why --nice=4 --no-requeue --contiguous \
    -C intel --prefer=ivybridge --wckey=key -e 'e%j.txt' -o /dev/null --switches=1@2 --wrap true)
for f in NumNodes NumTasks NumCPUs NTPerNode NTPerCore MinTime Deadline Comment Nice Requeue Contiguous Feature Prefer WCKey STDERR STDOUT \
    ReqSwitch Wait4Switch EligibleTime AccrueTime HetJobID Cluster SCT tres-alloc BatchHost RestartCnt; do squeue -O "$f:0" | xargs; done
SLURM_TIME_FORMAT=relative squeue -h -O deadline:0
SLURM_TIME_FORMAT=%Y squeue -h -O deadline:0
---
NODES 2
TASKS 6
CPUS 6
NTASKS_PER_NODE 3
NTASKS_PER_CORE N/A
TIME_MIN 10:00
DEADLINE YYYY-MM-DDThh:mm:ss
COMMENT why
NICE 4
REQUEUE 0
CONTIGUOUS 1
FEATURES intel
PREFER ivybridge
WCKEY key
STDERR FOLDER/e%j.txt
STDOUT /dev/null
REQ_SWITCH 1
WAIT4SWITCH 2:00
ELIGIBLE_TIME N/A
ACCRUE_TIME N/A
HET_JOB_ID N/A
CLUSTER wilson
S:C:T *:*:*
TRES_ALLOC cpu=6,mem=48000M,node=2,billing=6
EXEC_HOST n/a
RESTART_COUNT 0
1 Jan 2036
2036

=== wilson lists of tasks are shortened
for tasks in 0-10:2 0-12:2 1-3%2 7; do j=$(submit -H -a $tasks --wrap true); squeue -h -j $j -o '%i %K'; done
j=$(submit -H -a "$(seq -s, 1 3 100),200" --wrap true)
squeue -h -j $j -o '%i %K'; SLURM_BITSTR_LEN=12 squeue -h -j $j -o %i; SLURM_BITSTR_LEN=0 squeue -h -j $j -o %K
j=$(submit -H -a 1-4 --wrap true); scancel ${j}_2
squeue -h -t all -j $j -o '%i %t'; squeue -h -r -j $j -o '%i %A'; squeue -h -j ${j}_3 -o %i
job JobId ArrayTaskId StdOut $j; job JobId ArrayTaskId StdOut ${j}_3; scontrol show job ${j}_9; echo $?
scancel $j; squeue -h -t all -j $j -o '%t'
---
9000001_[0,2,4,6,8,10] 0,2,4,6,8,10
9000002_[0-12:2] 0-12:2
9000003_[1-3%2] 1-3%2
9000004_[7] 7
9000005_[1,4,7,10,13,16,19,22,2 1,4,7,10,13,16,19,22,25,28,31,34,37,40,43,46,49,52,55,58,61,...
9000005_[1,4,7,10...]
1,4,7,10,13,16,19,22,25,28,31,34,37,40,43,46,49,52,55,58,61,64,67,70,73,76,79,82,85,88,91,94,97,100,200
9000006_[1,3-4] PD
9000006_1 9000006
9000006_3 9000006
9000006_4 9000006
9000006_3
JobId=9000006 ArrayTaskId=1,3-4 StdOut=FOLDER/slurm-9000006_4294967294.out
JobId=9000006 ArrayTaskId=3 StdOut=FOLDER/slurm-9000006_3.out
Job 9000006_9 not found
1
CA

=== wilson steps in the queue
j=$(submit -N2 -n2 --wrap 'srun -J part -t 5 sleep 60')
until squeue -h -s -j $j -o %j | grep -q part; do sleep 0.1; done
squeue -s -j $j -o '%i %j %l %A %N %P'; squeue -s $j.0 -h -O stepid:12,stepstate:9,numcpus:0; squeue -s $j; echo $?
scontrol show step $j.0 | grep -E "State|Nodes|TRES"; scontrol show step $j.4; echo $?
scancel $j.4; echo $?
scontrol wait_job $j; echo $?
---
STEPID NAME TIME_LIMIT TASKS NODELIST PARTITION
9000001.0 part 5:00 2 wcwn[001-002] wc_cpu
9000001.batch batch UNLIMITED 1 wcwn001 wc_cpu
9000001.0   RUNNING  2
squeue: error: Invalid job_step id: 9000001.??
1
   State=RUNNING Partition=wc_cpu NodeList=wcwn[001-002]
   Nodes=2 CPUs=2 Tasks=2 Name=part Network=(null)
   TRES=cpu=2,mem=16000M,node=2
Job step 9000001.4 not found
1
scancel: error: Kill job error on job step id 9000001: Invalid job id specified
225
scontrol: Nodes are ready for job 9000001
0

=== wilson a heterogeneous job's components
j=$(submit -H -n1 : -n2 -p wc_test --wrap true)
squeue -h -S i -O jobarrayid:11,jobid:9,hetjoboffset:3,hetjobidset:17,numtasks:0
scontrol show job $j+1 | head -2
scancel $j+1; echo $?
scancel $j+0; squeue -h
---
9000001+0  9000001  0  9000001-9000002  1
9000001+1  9000002  1  9000001-9000002  2
JobId=9000002 HetJobId=9000001 HetJobOffset=1 JobName=wrap
   HetJobIdSet=9000001-9000002
scancel: error: Kill job error on job id 9000001+1: Operation not permitted on individual component of heterogeneous job
60

=== wilson scontrol shows a job's options
j=$(submit -H -p wc_gpu -G2 --mem-per-gpu=1G -s -x wcgpu02,wcgpu01 -C intel,broadwell --time-min=5 --mail-type=END --mail-user=a@b \
    --kill-on-invalid-dep=yes --comment=why --wrap true)
scontrol show job $j | grep -vE 'UserId|AllocNode'
j=$(submit -H -n8 --wrap true); job TRES $j
---
JobId=9000001 JobName=wrap
   Priority=0 Nice=0 Account=project QOS=normal
   JobState=PENDING Reason=JobHeldUser Dependency=(null)
   Requeue=1 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:0
   RunTime=00:00:00 TimeLimit=08:00:00 TimeMin=00:05:00
   SubmitTime=YYYY-MM-DDThh:mm:ss EligibleTime=Unknown
   AccrueTime=Unknown
   StartTime=Unknown EndTime=Unknown Deadline=N/A
   SuspendTime=None SecsPreSuspend=0 LastSchedEval=YYYY-MM-DDThh:mm:ss Scheduler=Main
   ReqNodeList=(null) ExcNodeList=wcgpu[01-02]
   NodeList=
   NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 ReqB:S:C:T=0:0:*:*
   TRES=cpu=1,mem=2G,node=1,billing=1,gres/gpu=2
   Socks/Node=* NtasksPerN:B:S:C=0:0:*:* CoreSpec=*
   MinCPUsNode=1 MinMemoryCPU=4000M MinTmpDiskNode=0
   Features=intel&broadwell DelayBoot=00:00:00
   OverSubscribe=YES Contiguous=0 Licenses=(null) Network=(null)
   Command=(null)
   WorkDir=FOLDER
   Comment=why 
   StdErr=FOLDER/slurm-9000001.out
   StdIn=/dev/null
   StdOut=FOLDER/slurm-9000001.out
   Power=
   KillOInInvalidDependent=Yes
   MemPerTres=gres:gpu:1024
   TresPerJob=gres:gpu:2
   MailUser=a@b MailType=END
   

TRES=cpu=8,mem=62.50G,node=1,billing=8

=== wilson scontrol details a running job
j=$(submit -p wc_gpu -w wcgpu03 -G2 --mem-per-gpu=1G --wrap 'sleep 60'); until_state $j RUNNING
scontrol -d show job $j | grep -E 'Derived|GRES|MinMem'
scontrol -d show node wcgpu03 | grep -E 'Gres|TRES|State'
sinfo -h -p wc_gpu -O statecompact:6,gresused:32,allocmem:6,nodelist:0
---
   DerivedExitCode=0:0
   JOB_GRES=gpu:a100:2
     Nodes=wcgpu03 CPU_IDs=0 Mem=2048 GRES=gpu:a100:2(IDX:0-1)
   MinCPUsNode=1 MinMemoryNode=0 MinTmpDiskNode=0
   Gres=gpu:a100:4
   GresDrain=N/A
   GresUsed=gpu:a100:2(IDX:0-1)
   State=MIXED ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A
   CfgTRES=cpu=64,mem=500G,billing=64,gres/gpu=4
   AllocTRES=cpu=1,mem=2G,gres/gpu=2
mix   gpu:a100:2(IDX:0-1)             2048  wcgpu03
idle  gpu:a100:0(IDX:N/A)             0     wcgpu[01-02]
idle  gpu:v100:0(IDX:N/A)             0     wcgpu[04-07]
idle  gpu:p100nvlink:0(IDX:N/A)       0     wcgpu08
idle  gpu:p100:0(IDX:N/A)             0     wcgpu09

=== wilson scontrol's words and complaints
for words in 'sho j=5' 'show job x' '-Q show job 5' 'show res' 'show res x' 'show lic' 'show step' 'show step 5' 'show h' 'show job 1 2' \
    'show hostlistsorted b2,a10,a9,a9' 'ping x' 'pi' 'wait_job 5' 'write batch_script 5' 'write x' completing; do
    echo "$words:"; scontrol $words; echo $?
done
j=$(submit -H --wrap 'echo kept'); scontrol write batch_script $j; tail -1 slurm-$j.sh; scontrol write batch_script $j - | tail -1
printf 'show hostlist a1,a2\nnonsense\nquit\nshow res\n' | scontrol; echo $?
scontrol show config | grep -E '^(ClusterName|MaxArraySize|PriorityWeightQOS|AccountingStorageTRES|Epilog|SuspendTime) '
---
sho j=5:
slurm_load_jobs error: Invalid job id specified
1
show job x:
scontrol_print_job error: Invalid job id specified
1
-Q show job 5:
1
show res:
No reservations in the system
0
show res x:
Reservation x not found
1
show lic:
No licenses configured in Slurm.
0
show step:
No job steps in the system
0
show step 5:
slurm_get_job_steps error: Invalid job id specified
1
show h:
invalid entity:h for keyword:show 
1
show job 1 2:
too many arguments for keyword:show
1
show hostlistsorted b2,a10,a9,a9:
a[9,9-10],b2
0
ping x:
too many arguments for keyword:ping
1
pi:
invalid keyword: pi
1
wait_job 5:
scontrol: Problem running job 5
1
write batch_script 5:
job script retrieval failed: Invalid job id specified
0
write x:
invalid write argument:x
1
completing:
0
batch script for job 9000001 written to slurm-9000001.sh
echo kept
echo kept
scontrol: show hostlist a1,a2
a[1-2]
scontrol: nonsense
invalid keyword: nonsense
scontrol: quit
1
AccountingStorageTRES   = cpu,mem,energy,node,billing,fs/disk,vmem,pages,gres/gpu
ClusterName             = wilson
Epilog                  = (null)
MaxArraySize            = 1001
PriorityWeightQOS       = 10000
SuspendTime             = INFINITE

=== wilson scancel's filters and questions
a=$(submit -H -J one --wrap true); b=$(submit -H -J two -p wc_test --wrap true); c=$(submit -H -J three -a 1-3 --wrap true)
left() { squeue -h -S i -o %j | xargs; }
scancel -n ONE; scancel -t RUNNING --me; scancel -n two $a; left
printf 'what\nn\n' | scancel -i $a; echo; left
echo y | scancel -i -n three; echo; left
SCANCEL_PARTITION=wc_test scancel --me; left
scancel -v $b; scancel -v 5; scancel -s USR1 $b; echo $?
scancel -n one 5; echo $?
scancel -t asleep; echo $?
scancel -u nobody-at-all; echo $?
scancel -s 0 $a; echo $?
---
one two three
Cancel job_id=9000001 name=one partition=wc_cpu [y/n]? Cancel job_id=9000001 name=one partition=wc_cpu [y/n]? 
one two three
Cancel job_id=9000002_[1-3] name=three partition=wc_cpu [y/n]? 
one two
one
scancel: Terminating job 9000003
scancel: error: Kill job error on job id 9000003: Job/step already completing or completed
scancel: Terminating job 5
scancel: error: Kill job error on job id 5: Invalid job id specified
scancel: error: Kill job error on job id 9000003: Invalid job id specified
1
scancel: error: Kill job error on job id 5: Invalid job id specified
1
Invalid job state specified: asleep
Valid job states are PENDING, RUNNING, and SUSPENDED
1
scancel: error: Invalid user name: nobody-at-all
1
Unknown job signal: 0
1

=== wilson sinfo groups and sorts
sinfo -o '%f %D'; sinfo -o '%c %m %X %Y %Z'; sinfo -e -p wc_gpu -S -m,c -o '%c %m %N'; sinfo -h -o %N
for keys in P -P -D l,P; do sinfo -h -S "$keys" -o %R | xargs; done
sinfo -N -n wcwn001,wcgpu01; sinfo -t down; sinfo -T; sinfo -R; sinfo -p WC_CPU
sinfo -t asleep; echo $?
sinfo -h -p wc_test -O colour,nodes:0; sinfo -h -p wc_test -o '%k %D'
sinfo -o %all | head -1
---
AVAIL_FEATURES NODES
intel,ivybridge 100
amd,milan 3
intel,cascadelake 4
intel,broadwell,nvlink 1
intel,broadwell 1
power9,nvlink 1
CPUS MEMORY SOCKETS CORES THREADS
16+ 128000+ 2 8+ 1+
CPUS MEMORY NODELIST
16 768000 wcgpu09
64 512000 wcgpu[01-03]
40 192000 wcgpu[04-07]
28 128000 wcgpu08
wcgpu[01-09],wcppc01,wcwn[001-100]
wc_cpu wc_gpu wc_gpu_ppc wc_test
wc_test wc_gpu_ppc wc_gpu wc_cpu
wc_cpu wc_test wc_gpu wc_gpu_ppc
wc_test wc_cpu wc_gpu wc_gpu_ppc
NODELIST   NODES PARTITION STATE 
wcgpu01        1    wc_gpu idle  
wcwn001        1   wc_cpu* idle  
PARTITION  AVAIL  TIMELIMIT  NODES  STATE NODELIST
wc_cpu*       up 1-00:00:00      0    n/a 
wc_test       up    4:00:00      0    n/a 
wc_gpu        up 1-00:00:00      0    n/a 
wc_gpu_ppc    up 1-00:00:00      0    n/a 
No reservations in the system
REASON               USER      TIMESTAMP           NODELIST
PARTITION AVAIL  TIMELIMIT  NODES  STATE NODELIST
sinfo: error: Bad state string: "asleep"
sinfo: error: valid states: unknown,down,idle,allocated,?,mixed,future,drain,drained,draining,no_respond,reserved,perfctrs,cloud,completing,powering_down,powered_down,power_down,powering_up,fail,maint,reboot,reboot^,unknown
1
sinfo: error: Invalid job format specification: colour
10
Invalid node format specification: k
%k 10
AVAIL|ACTIVE_FEATURES|CPUS|TMP_DISK|FREE_MEM|AVAIL_FEATURES|GROUPS|OVERSUBSCRIBE|TIMELIMIT|MEMORY|HOSTNAMES|NODE_ADDR|PRIO_TIER|ROOT|JOB_SIZE|STATE|USER|VERSION|WEIGHT|S:C:T|NODES(A/I) |MAX_CPUS_PER_NODE |CPUS(A/I/O/T) |NODES |REASON |NODES(A/I/O/T) |GRES |TIMESTAMP |PRIO_JOB_FACTOR |DEFAULTTIME |PREEMPT_MODE |NODELIST |CPU_LOAD |PARTITION |PARTITION |ALLOCNODES |STATE |USER |CLUSTER |SOCKETS |CORES |THREADS 

=== wilson jobs and nodes as JSON
j=$(submit -H -J data -a 1-3%2 -t 5 --mem=1G --wrap true)
squeue --json | sed -n "/\"array_job_id\": $j/,/current_working/p" |
    grep -E '"(array_\w+|job_state|name|memory_per_\w+|time_limit|state_reason|tres_req_str)"'
sinfo --json | grep -m6 -E '"(name|cpus|gres|state|real_memory)"'
---
      "array_job_id": 9000001,
      "array_task_id": null,
      "array_max_tasks": 2,
      "array_task_string": "1-3%2",
      "job_state": "PENDING",
      "memory_per_tres": "",
      "name": "data",
      "memory_per_node": 1024,
      "memory_per_cpu": null,
      "state_reason": "JobHeldUser",
      "time_limit": 5,
      "tres_req_str": "cpu=1,mem=1G,node=1,billing=1",
      "name": "Slurm OpenAPI v0.0.38"
      "cpus": 64,
      "gres": "gpu:a100:2",
      "name": "wcgpu01",
      "state": "idle",
      "real_memory": 512000,

=== wilson a started job's tasks follow its nodes
for shape in '-n8 --ntasks-per-node=6' '-N2' '-n3 -N2'; do
    j=$(submit $shape --wrap 'sleep 60'); until_state $j RUNNING; job NumNodes NumTasks $j; squeue -h -j $j -O numtasks:0
done
---
NumNodes=2 NumTasks=12
12
NumNodes=2 NumTasks=2
2
NumNodes=2 NumTasks=3
3


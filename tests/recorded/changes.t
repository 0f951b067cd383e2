=== wilson update a pending job
j=$(submit -H -t 60 --wrap true)
for x in TimeLimit+=10 TimeLimit=-5 TimeLimit=2-0 TimeLimit=x Partition=no Partition=wc_test QOS=no Account=no Features=no Features=intel MinMemoryNode=1000 MinMemoryCPU=9G Nice=-5 Nice AdminComment=x Dependency=x Dependency=afterok:$j TimeMin=500 Requeue=0 Reservation=no Foo=1 Foo Priority=5 EndTime=now+1hour; do
    scontrol update job=$j $x || echo "$x: $?"
done
job Partition TimeLimit Features MinMemoryNode Nice Requeue $j
---
Access/permission denied for job 9000001
TimeLimit=2-0: 1
scontrol: error: Invalid TimeLimit value
TimeLimit=x: 1
Invalid partition name specified for job 9000001
Partition=no: 1
Invalid qos specification for job 9000001
QOS=no: 1
Invalid account or account/partition combination specified for job 9000001
Account=no: 1
Invalid feature specification for job 9000001
Features=no: 1
scontrol: error: Invalid MinMemoryCPU value: 9G
MinMemoryCPU=9G: 1
Access/permission denied for job 9000001
Nice=-5: 1
Access/permission denied for job 9000001
AdminComment=x: 1
Job dependency problem for job 9000001
Dependency=x: 1
Job dependency problem for job 9000001
Dependency=afterok:9000001: 1
Invalid time-min specification (exceeds job's time or other limits) for job 9000001
TimeMin=500: 1
Requested reservation is invalid for job 9000001
Reservation=no: 1
Update of this parameter is not supported: Foo=1
Request aborted
Foo=1: 1
Invalid input: Foo
Request aborted
Foo: 1
Job is in held state, pending scheduler release for job 9000001
Priority=5: 1
Job is not running for job 9000001
EndTime=now+1hour: 1
Nice=100 Requeue=0 TimeLimit=01:05:00 Partition=wc_test MinMemoryNode=1000M Features=intel

=== wilson update a running job
j=$(submit -t 60 --wrap 'sleep 100'); until_state $j RUNNING
for x in TimeLimit=90 TimeLimit=30 TimeLimit-=10 Partition=wc_test NumNodes=2 NumCPUs=4 Dependency= StartTime=now Name=x Comment=hi; do
    scontrol update job=$j $x || echo "$x: $?"
done
job JobName TimeLimit Comment $j
---
Access/permission denied for job 9000001
TimeLimit=90: 1
Job is no longer pending execution for job 9000001
Partition=wc_test: 1
Requested operation not supported on this system for job 9000001
NumNodes=2: 1
Job is no longer pending execution for job 9000001
NumCPUs=4: 1
Job is no longer pending execution for job 9000001
Dependency=: 1
Job is no longer pending execution for job 9000001
StartTime=now: 1
JobName=x TimeLimit=00:20:00 Comment=hi

=== wilson update names its jobs
a=$(submit -H -a 1-4 -J arr --wrap true); d=$(submit --wrap true); until_state $d COMPLETED
scontrol update; scontrol update Comment=x; scontrol update job=$a; scontrol update jobid=$d,5 Comment=y; scontrol update jobname=none Comment=z
scontrol update job=$a Partition=no; scontrol update job=${a}_9 Comment=a; scontrol update jobname=arr TimeLimit=7; echo $?
squeue -hr -o '%K %l' | sort
---
too few arguments for update keyword
No valid entity in update command
Input line must include "NodeName", "PartitionName", "Reservation", "JobId", or "SlurmctldDebug"
No changes specified
Job has already finished for job 9000001
Invalid job id specified for job 5
scontrol: error: No jobs with name 'none'
9000002_1-4: Invalid partition name specified
9000002_9: Invalid job id specified
0
1 7:00
2 7:00
3 7:00
4 7:00

=== wilson a dependency is changed
a=$(submit -H --wrap true); b=$(submit -d afterok:$a --wrap true)
scontrol update job=$a dependency=afterok:$b; echo $?
scontrol update job=$b dependency=; until_state $b COMPLETED; squeue -ho %i
---
Circular job dependency for job 9000001
1
9000001

=== wilson hold and release of what has ended
d=$(submit --wrap true); until_state $d COMPLETED
for c in hold release; do scontrol $c; scontrol $c $d; scontrol $c 5; scontrol $c x; echo $?; done
j=$(submit -H --wrap true); scontrol requeue $j; scontrol requeue 5; scontrol notify $j hi; echo $?
---
too few arguments for keyword:hold
Job has already finished for job 9000001
slurm_suspend error: Job has already finished
Invalid job id specified for job 5
slurm_suspend error: Invalid job id specified
Invalid job id specified for job x
slurm_suspend error: Invalid job id specified
1
too few arguments for keyword:release
Job has already finished for job 9000001
slurm_suspend error: Job has already finished
Invalid job id specified for job 5
slurm_suspend error: Invalid job id specified
Invalid job id specified for job x
slurm_suspend error: Invalid job id specified
1
Job is pending execution for job 9000002
Invalid job id specified for job 5
job notify failure: Requested operation is presently disabled
1

=== wilson requeue a running job
j=$(submit -o out --open-mode=append --wrap 'echo run $SLURM_RESTART_COUNT; [ -n "$SLURM_RESTART_COUNT" ] || { touch up; exec sleep 100; }')
until [ -e up ]; do sleep 0.1; done
scontrol requeue $j; until [ "$(squeue -hj $j -o %T%r)" = PENDINGBeginTime ]; do sleep 0.1; done; job JobState Restarts ExitCode $j
scontrol update job=$j starttime=now; until_state $j COMPLETED; grep -oE 'run.*|\*\*\*.*' out | sed 's/ON wcwn[0-9]*/ON NODE/'; sacct -DXnP -j $j -o State,ExitCode
---
JobState=PENDING Restarts=1 ExitCode=0:0
run
*** JOB 9000001 ON NODE CANCELLED AT YYYY-MM-DDThh:mm:ss DUE TO JOB REQUEUE ***
run 1
REQUEUED|0:0
COMPLETED|0:0

=== wilson requeuehold a job that has ended
j=$(submit --wrap 'exit 3'); until_state $j FAILED; sleep 1
scontrol requeuehold $j; squeue -hj $j -o '%T %r %Q'; scontrol requeue $j; echo $?
n=$(submit --no-requeue --wrap 'sleep 100'); until_state $n RUNNING; scontrol requeue $n; echo $?
---
PENDING job requeued in held state 0
Job is pending execution for job 9000001
1
Requested operation is presently disabled for job 9000002
1

=== wilson the last task of an array has its id
a=$(submit -a 3,5,7 -o 'out%a' --wrap 'echo $SLURM_ARRAY_TASK_ID $((SLURM_JOB_ID - SLURM_ARRAY_JOB_ID))'); until_state $a COMPLETED; cat out*
---
3 1
5 2
7 0

=== wilson deadlines
sbatch --deadline=2020-01-01 --wrap true; sbatch -t 10 --time-min=20 --wrap true
a=$(submit --deadline=now+1hour -t 120 --wrap true); b=$(submit --deadline=now+3630 -t 120 --time-min=10 --wrap true)
until_state $a DEADLINE; until_state $b COMPLETED; job JobState Reason ExitCode $a; job TimeLimit $b
---
sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
sbatch: error: Batch job submission failed: Invalid time-min specification (exceeds job's time or other limits)
JobState=DEADLINE Reason=DeadLine ExitCode=0:1
TimeLimit=01:00:00


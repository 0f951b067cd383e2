=== preemption partition-cancel
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n[1-4]
PartitionName=low Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=safe Nodes=n[1-4] OverSubscribe=EXCLUSIVE PreemptMode=OFF
PartitionName=high Nodes=n[1-4] PriorityTier=2 OverSubscribe=EXCLUSIVE
[script]
submit kept -p safe
submit a
submit b
submit idle-first -p high
submit urgent -p high
submit too-wide -p high -N 2
reasons
end idle-first
output a
field a JobState Reason ExitCode Restarts
---
submit kept -p safe
  kept RUNNING safe n1 cpus=4
submit a
  a RUNNING low n2 cpus=4
submit b
  b RUNNING low n3 cpus=4
submit idle-first -p high
  idle-first RUNNING high n4 cpus=4
submit urgent -p high
  a PREEMPTED
  urgent RUNNING high n2 cpus=4
submit too-wide -p high -N 2
reasons: too-wide=Resources
end idle-first
  b PREEMPTED
  too-wide RUNNING high n[3-4] cpus=4(x2)
a.out: slurmstepd: error: *** JOB 2 ON n2 CANCELLED AT TIME DUE TO PREEMPTION ***
a: JobState=PREEMPTED Reason=None Restarts=0 ExitCode=0:15

=== preemption partition-requeue
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=n[1-2]
PartitionName=low Nodes=n[1-2] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=high Nodes=n[1-2] PriorityTier=2 OverSubscribe=EXCLUSIVE
[script]
SETUP='echo "restarts ${SLURM_RESTART_COUNT-none}"' submit again
submit once --no-requeue
submit urgent -p high -N 2
field again JobState Reason Restarts
field once JobState
end urgent
submit other -N 2
wait_seconds 125
end other
output again
output once
---
submit again
  again RUNNING low n1 cpus=4
submit once --no-requeue
  once RUNNING low n2 cpus=4
submit urgent -p high -N 2
  again PENDING
  once PREEMPTED
  urgent RUNNING high n[1-2] cpus=4(x2)
again: JobState=PENDING Reason=BeginTime Restarts=1
once: JobState=PREEMPTED
end urgent
submit other -N 2
  other RUNNING low n[1-2] cpus=4(x2)
wait 125 s
end other
  again RUNNING low n1 cpus=4
again.out: restarts none
again.out: slurmstepd: error: *** JOB 1 ON n1 CANCELLED AT TIME DUE TO PREEMPTION ***
again.out: restarts 1
once.out: slurmstepd: error: *** JOB 2 ON n2 CANCELLED AT TIME DUE TO PREEMPTION ***

=== preemption suspend
[slurm.conf]
SelectTypeParameters=CR_Core
PreemptType=preempt/partition_prio
PreemptMode=SUSPEND,GANG
NodeName=n[1-2]
PartitionName=low Nodes=n[1-2] Default=YES OverSubscribe=FORCE:1
PartitionName=high Nodes=n[1-2] PriorityTier=2 OverSubscribe=FORCE:1 PreemptMode=OFF
[script]
submit a -n 4
submit b -n 4
submit urgent -p high -n 4
submit waits -n 4
submit second -p high -n 2
end urgent
end second
end a
---
submit a -n 4
  a RUNNING low n1 cpus=4
submit b -n 4
  b RUNNING low n2 cpus=4
submit urgent -p high -n 4
  a SUSPENDED
  urgent RUNNING high n1 cpus=4
submit waits -n 4
submit second -p high -n 2
  b SUSPENDED
  second RUNNING high n2 cpus=2
end urgent
  a RUNNING low n1 cpus=4
end second
  b RUNNING low n2 cpus=4
end a
  waits RUNNING low n1 cpus=4

=== preemption grace-time
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n[1-2]
PartitionName=low Nodes=n[1-2] Default=YES OverSubscribe=EXCLUSIVE GraceTime=40
PartitionName=high Nodes=n[1-2] PriorityTier=2 OverSubscribe=EXCLUSIVE
[script]
SETUP='trap "echo the script got TERM" TERM' BODY='while :; do sleep 1 & wait; done' submit script
BODY='srun sleep 9999; echo "the step ended with $?"' submit step
submit urgent -p high -N 2
reasons
output script
wait_seconds 90
output script
---
submit script
  script RUNNING low n1 cpus=4
submit step
  step RUNNING low n2 cpus=4
submit urgent -p high -N 2
  step COMPLETED
reasons: urgent=Resources
wait 90 s
  script PREEMPTED
  urgent RUNNING high n[1-2] cpus=4(x2)
script.out: slurmstepd: error: *** JOB 1 ON n1 CANCELLED AT TIME DUE TO PREEMPTION ***
script.out: the script got TERM

=== preemption qos
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PreemptType=preempt/qos
PreemptMode=REQUEUE
PriorityWeightQOS=1000
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add qos scavenger Priority=1 PreemptMode=cancel
add qos low Priority=5
add qos patient Priority=7 PreemptExemptTime=1:00:00
add qos high Priority=10 Preempt=scavenger,low,patient
add account a
add user user Account=a QOS=normal,scavenger,low,patient,high
[script]
submit plain
submit low -q low
submit scavenger -q scavenger
submit exempt -q patient
submit first -q high
submit second -q high
submit third -q high
reasons
sacct -DXnP -a -o JobName,State
sacctmgr -nP show qos format=Name,Priority,Preempt,PreemptMode,PreemptExemptTime,GraceTime
---
submit plain
  plain RUNNING p n1 cpus=4
submit low -q low
  low RUNNING p n2 cpus=4
submit scavenger -q scavenger
  scavenger RUNNING p n3 cpus=4
submit exempt -q patient
  exempt RUNNING p n4 cpus=4
submit first -q high
  first RUNNING p n3 cpus=4
  scavenger PREEMPTED
submit second -q high
  low PENDING
  second RUNNING p n2 cpus=4
submit third -q high
reasons: low=BeginTime third=Resources
plain|RUNNING
low|PREEMPTED
scavenger|PREEMPTED
exempt|RUNNING
first|RUNNING
second|RUNNING
third|PENDING
normal|0||cluster||00:00:00
scavenger|1||cancel||00:00:00
low|5||cluster||00:00:00
patient|7||cluster|01:00:00|00:00:00
high|10|low,patient,scavenger|cluster||00:00:00

=== preemption victims
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n[1-8]
PartitionName=lowest Nodes=n[1-8] OverSubscribe=EXCLUSIVE
PartitionName=low Nodes=n[1-8] Default=YES PriorityTier=2 OverSubscribe=EXCLUSIVE
PartitionName=high Nodes=n[1-8] PriorityTier=3 OverSubscribe=EXCLUSIVE
[script]
submit three -N 3
submit one
submit two -N 2
submit another
submit cheapest -p lowest
submit h1 -p high
submit h2 -p high -N 3
submit h3 -p high
submit h4 -p high -N 2
---
submit three -N 3
  three RUNNING low n[1-3] cpus=4(x3)
submit one
  one RUNNING low n4 cpus=4
submit two -N 2
  two RUNNING low n[5-6] cpus=4(x2)
submit another
  another RUNNING low n7 cpus=4
submit cheapest -p lowest
  cheapest RUNNING lowest n8 cpus=4
submit h1 -p high
  cheapest PREEMPTED
  h1 RUNNING high n8 cpus=4
submit h2 -p high -N 3
  h2 RUNNING high n[4-6] cpus=4(x3)
  one PREEMPTED
  two PREEMPTED
submit h3 -p high
  another PREEMPTED
  h3 RUNNING high n7 cpus=4
submit h4 -p high -N 2
  h4 RUNNING high n[1-2] cpus=4(x2)
  three PREEMPTED

=== preemption youngest-first
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
SchedulerParameters=preempt_youngest_first
NodeName=n[1-3]
PartitionName=low Nodes=n[1-3] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=high Nodes=n[1-3] PriorityTier=2 OverSubscribe=EXCLUSIVE
[script]
submit old -w n1
submit middle -w n3
submit young -w n2
submit h1 -p high
submit h2 -p high
---
submit old -w n1
  old RUNNING low n1 cpus=4
submit middle -w n3
  middle RUNNING low n3 cpus=4
submit young -w n2
  young RUNNING low n2 cpus=4
submit h1 -p high
  h1 RUNNING high n2 cpus=4
  young PREEMPTED
submit h2 -p high
  h2 RUNNING high n3 cpus=4
  middle PREEMPTED

=== preemption shared-nodes
[slurm.conf]
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n[1-2]
PartitionName=low Nodes=n[1-2] Default=YES
PartitionName=high Nodes=n[1-2] PriorityTier=2
[script]
submit a -n 1 -w n1
submit b -n 2 -w n1
submit c -n 1 -w n1
submit d -n 3 -w n2
submit h1 -p high -n 1
submit h2 -p high -n 1
submit h3 -p high -N 1 -n 3
---
submit a -n 1 -w n1
  a RUNNING low n1 cpus=1
submit b -n 2 -w n1
  b RUNNING low n1 cpus=2
submit c -n 1 -w n1
  c RUNNING low n1 cpus=1
submit d -n 3 -w n2
  d RUNNING low n2 cpus=3
submit h1 -p high -n 1
  h1 RUNNING high n2 cpus=1
submit h2 -p high -n 1
  a PREEMPTED
  h2 RUNNING high n1 cpus=1
submit h3 -p high -N 1 -n 3
  b PREEMPTED
  c PREEMPTED
  h3 RUNNING high n1 cpus=3


=== nodes weights
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[1-2] Weight=30
NodeName=n[3-4] Weight=10
NodeName=n[5-6] Weight=20 RealMemory=8000
PartitionName=p Nodes=n[1-6] Default=YES
[script]
submit a -n 1
submit b -n 1 --mem=6000
submit c -N 2
submit d -N 1 --exclusive
submit e -n 9
end a
submit f -N 3
submit g -n 2
---
submit a -n 1
  a RUNNING p n3 cpus=1
submit b -n 1 --mem=6000
  b RUNNING p n5 cpus=1
submit c -N 2
  c RUNNING p n[3-4] cpus=1(x2)
submit d -N 1 --exclusive
  d RUNNING p n6 cpus=4
submit e -n 9
  e RUNNING p n[1,3-5] cpus=1,2,3(x2)
end a
submit f -N 3
  f RUNNING p n[1-3] cpus=1(x3)
submit g -n 2
  g RUNNING p n1 cpus=2

=== nodes partly-busy
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[1-8]
PartitionName=p Nodes=n[1-8] Default=YES
[script]
queue a -w n2 -n 3; queue b -w n4 --exclusive; queue c -w n5 -n 1; queue d -w n7 -n 2; settle
submit one -n 1
submit pair -n 1 -c 2
submit five -n 5
submit spread -N 3 --ntasks-per-node=2
end b
submit whole -N 1 --exclusive
end a
submit memory -n 1 --mem=3900
submit range -N 2-4
---
  a RUNNING p n2 cpus=3
  b RUNNING p n4 cpus=4
  c RUNNING p n5 cpus=1
  d RUNNING p n7 cpus=2
submit one -n 1
  one RUNNING p n2 cpus=1
submit pair -n 1 -c 2
  pair RUNNING p n1 cpus=2
submit five -n 5
  five RUNNING p n[5-6] cpus=3,2
submit spread -N 3 --ntasks-per-node=2
  spread RUNNING p n[6-8] cpus=2(x3)
end b
submit whole -N 1 --exclusive
  whole RUNNING p n3 cpus=4
end a
submit memory -n 1 --mem=3900
  memory RUNNING p n4 cpus=1
submit range -N 2-4
  range RUNNING p n[1-2,8] cpus=1(x3)

=== nodes runs-of-idle-nodes
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[01-12]
PartitionName=p Nodes=n[01-12] Default=YES OverSubscribe=EXCLUSIVE
[script]
queue a -w n05; queue b -w n08; settle
submit two -N 2
end two
submit three -N 3
end three
submit five -N 5
end five
submit one -N 1
submit together -N 4 --contiguous
submit near -N 2 -w n09
submit rest -N 3
---
  a RUNNING p n05 cpus=4
  b RUNNING p n08 cpus=4
submit two -N 2
  two RUNNING p n[06-07] cpus=4(x2)
end two
submit three -N 3
  three RUNNING p n[01-03] cpus=4(x3)
end three
submit five -N 5
  five RUNNING p n[01-04,06] cpus=4(x5)
end five
submit one -N 1
  one RUNNING p n06 cpus=4
submit together -N 4 --contiguous
  together RUNNING p n[01-04] cpus=4(x4)
submit near -N 2 -w n09
  near RUNNING p n[09-10] cpus=4(x2)
submit rest -N 3
  rest RUNNING p n[07,11-12] cpus=4(x3)

=== nodes least-loaded
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES LLN=YES
[script]
submit a -n 2
submit b -n 1
submit c -n 3
submit d -N 2
submit e -n 1
submit f -n 2
---
submit a -n 2
  a RUNNING p n1 cpus=2
submit b -n 1
  b RUNNING p n2 cpus=1
submit c -n 3
  c RUNNING p n3 cpus=3
submit d -N 2
  d RUNNING p n[2,4] cpus=1(x2)
submit e -n 1
  e RUNNING p n4 cpus=1
submit f -n 2
  f RUNNING p n1 cpus=2

=== nodes gpus-and-features
[slurm.conf]
SchedulerType=sched/builtin
GresTypes=gpu
NodeName=g[1-2] Gres=gpu:2 Weight=20 Features=fast
NodeName=n[1-2] Weight=10 Features=slow
NodeName=n3 Weight=15 Features=fast
PartitionName=p Nodes=g[1-2],n[1-3] Default=YES
[gres.conf]
NodeName=g[1-2] Name=gpu File=/dev/nvidia[0-1]
[script]
submit a -n 1
submit b --gres=gpu:1
submit c -C fast -n 2
submit d --gres=gpu:2
submit e -N 3
submit f --gres=gpu:1
submit g --gres=gpu:1
reasons
end d
---
submit a -n 1
  a RUNNING p n1 cpus=1
submit b --gres=gpu:1
  b RUNNING p g1 cpus=1
submit c -C fast -n 2
  c RUNNING p n3 cpus=2
submit d --gres=gpu:2
  d RUNNING p g2 cpus=1
submit e -N 3
  e RUNNING p n[1-3] cpus=1(x3)
submit f --gres=gpu:1
  f RUNNING p g1 cpus=1
submit g --gres=gpu:1
reasons: g=Resources
end d
  g RUNNING p g2 cpus=1

=== nodes failure
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit again -N 2
submit once -N 1 --no-requeue
submit wide -N 4
admin scontrol update NodeName=n2 State=DOWN Reason=broken
admin scontrol update NodeName=n3 State=DOWN Reason=broken
field again Restarts
field once JobState
submit small -N 1
wait_seconds 125
end small
admin scontrol update NodeName=n[2-3] State=RESUME
play_out
---
submit again -N 2
  again RUNNING p n[1-2] cpus=4(x2)
submit once -N 1 --no-requeue
  once RUNNING p n3 cpus=4
submit wide -N 4
scontrol update NodeName=n2 State=DOWN Reason=broken
  again PENDING
scontrol update NodeName=n3 State=DOWN Reason=broken
  once NODE_FAIL
again: Restarts=1
once: JobState=NODE_FAIL
submit small -N 1
  small RUNNING p n1 cpus=4
wait 125 s
end small
  again RUNNING p n[1,4] cpus=4(x2)
scontrol update NodeName=n[2-3] State=RESUME
end again
  wide RUNNING p n[1-4] cpus=4(x4)
end wide

=== nodes no-requeue-by-default
[slurm.conf]
JobRequeue=0
NodeName=n[1-2]
NodeName=n3 State=DOWN Reason=broken
PartitionName=p Nodes=n[1-3] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=stopped Nodes=n[1-3] State=DOWN
PartitionName=closed Nodes=n[1-3] State=DRAIN
[script]
sinfo -h -o '%R %a %t %N' | sort
submit a -p stopped
submit b -p closed
submit once
submit again --requeue
field once Requeue
field again Requeue
reasons
admin scontrol update NodeName=n[1-2] State=DOWN Reason=broken
---
closed drain down n3
closed drain idle n[1-2]
p up down n3
p up idle n[1-2]
stopped down down n3
stopped down idle n[1-2]
submit a -p stopped
submit b -p closed
b refused: Required partition not available (inactive or drain)
submit once
  once RUNNING p n1 cpus=4
submit again --requeue
  again RUNNING p n2 cpus=4
once: Requeue=0
again: Requeue=1
reasons: a=PartitionDown
scontrol update NodeName=n[1-2] State=DOWN Reason=broken
  again PENDING
  once NODE_FAIL


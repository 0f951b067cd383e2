=== topology leaves
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-12]
PartitionName=p Nodes=n[01-12] Default=YES OverSubscribe=EXCLUSIVE
[topology.conf]
SwitchName=s1 Nodes=n[01-04]
SwitchName=s2 Nodes=n[05-08]
SwitchName=s3 Nodes=n[09-12]
SwitchName=top Switches=s[1-3]
[script]
scontrol show topology
scontrol show topology s2
scontrol show topology n09
submit a -N 1
submit b -N 4
submit c -N 2
submit d -N 2
end a
submit e -N 3
end b
submit f -N 5
---
SwitchName=s1 Level=0 LinkSpeed=1 Nodes=n[01-04]
SwitchName=s2 Level=0 LinkSpeed=1 Nodes=n[05-08]
SwitchName=s3 Level=0 LinkSpeed=1 Nodes=n[09-12]
SwitchName=top Level=1 LinkSpeed=1 Nodes=n[01-12] Switches=s[1-3]
SwitchName=s2 Level=0 LinkSpeed=1 Nodes=n[05-08]
SwitchName=s3 Level=0 LinkSpeed=1 Nodes=n[09-12]
SwitchName=top Level=1 LinkSpeed=1 Nodes=n[01-12] Switches=s[1-3]
submit a -N 1
  a RUNNING p n01 cpus=4
submit b -N 4
  b RUNNING p n[05-08] cpus=4(x4)
submit c -N 2
  c RUNNING p n[02-03] cpus=4(x2)
submit d -N 2
  d RUNNING p n[09-10] cpus=4(x2)
end a
submit e -N 3
  e RUNNING p n[01,04,11] cpus=4(x3)
end b
submit f -N 5
  f RUNNING p n[05-08,12] cpus=4(x5)

=== topology three-levels
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-12]
PartitionName=p Nodes=n[01-12] Default=YES OverSubscribe=EXCLUSIVE
[topology.conf]
SwitchName=s1 Nodes=n[01,05,09]
SwitchName=s2 Nodes=n[02,06,10]
SwitchName=s3 Nodes=n[03,07,11]
SwitchName=s4 Nodes=n[04,08,12]
SwitchName=left Switches=s[1-2]
SwitchName=right Switches=s[3-4]
SwitchName=top Switches=left,right
[script]
submit a -N 2
submit b -N 5
submit c -N 2
end a
submit d -N 4
end b
submit e -N 2 -w n04
submit f -N 4
---
submit a -N 2
  a RUNNING p n[01,05] cpus=4(x2)
submit b -N 5
  b RUNNING p n[03-04,07-08,11] cpus=4(x5)
submit c -N 2
  c RUNNING p n[02,06] cpus=4(x2)
end a
submit d -N 4
  d RUNNING p n[01,05,09-10] cpus=4(x4)
end b
submit e -N 2 -w n04
  e RUNNING p n[04,08] cpus=4(x2)
submit f -N 4
  f RUNNING p n[03,07,11-12] cpus=4(x4)

=== topology switches
[slurm.conf]
TopologyPlugin=topology/tree
SchedulerParameters=max_switch_wait=3600
NodeName=n[1-9]
PartitionName=p Nodes=n[1-9] Default=YES OverSubscribe=EXCLUSIVE
[topology.conf]
SwitchName=s1 Nodes=n[1-3]
SwitchName=s2 Nodes=n[4-6]
SwitchName=s3 Nodes=n[7-9]
SwitchName=top Switches=s[1-3]
[script]
queue a -w n1; queue b -w n4; queue c -w n7; settle
submit patient -N 3 --switches=1@50:00
field patient Switches
reasons
end b
submit hasty -N 3 --switches=1@0:30
wait_seconds 65
end hasty
submit two -N 4 --switches=2
field two Switches
---
  a RUNNING p n1 cpus=4
  b RUNNING p n4 cpus=4
  c RUNNING p n7 cpus=4
submit patient -N 3 --switches=1@50:00
patient: Switches=1@00:50:00
reasons: patient=Resources
end b
  patient RUNNING p n[4-6] cpus=4(x3)
submit hasty -N 3 --switches=1@0:30
wait 65 s
  hasty RUNNING p n[2-3,8] cpus=4(x3)
end hasty
submit two -N 4 --switches=2
  two RUNNING p n[2-3,8-9] cpus=4(x4)
two: Switches=2@01:00:00

=== topology optional
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
TopologyParam=TopoOptional
SchedulerParameters=max_switch_wait=20
NodeName=n[1-8]
PartitionName=p Nodes=n[1-8] Default=YES OverSubscribe=EXCLUSIVE
[topology.conf]
SwitchName=odd Nodes=n[1,3,5,7]
SwitchName=even Nodes=n[2,4,6,8]
SwitchName=top Switches=odd,even
[script]
submit plain -N 2
submit near -N 2 --switches=1
submit capped -N 4 --switches=1@10:00
field capped Switches
wait_seconds 90
---
submit plain -N 2
  plain RUNNING p n[1-2] cpus=4(x2)
submit near -N 2 --switches=1
  near RUNNING p n[3,5] cpus=4(x2)
submit capped -N 4 --switches=1@10:00
capped: Switches=1@00:00:20
wait 90 s
  capped RUNNING p n[4,6-8] cpus=4(x4)

=== topology islands
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[1-7]
PartitionName=p Nodes=n[1-7] Default=YES
[topology.conf]
SwitchName=s1 Nodes=n[1-4]
SwitchName=s2 Nodes=n[5-7]
[script]
submit a -N 2 --exclusive
submit b -n 6
submit c -N 3 --exclusive
reasons
end a
submit wide -N 5
---
submit a -N 2 --exclusive
  a RUNNING p n[5-6] cpus=4(x2)
submit b -n 6
submit c -N 3 --exclusive
reasons: b=Resources c=Priority
end a
  b RUNNING p n[5-6] cpus=4,2
  c RUNNING p n[1-3] cpus=4(x3)
submit wide -N 5
wide refused: Requested node configuration is not available


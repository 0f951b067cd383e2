=== priority every-factor
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightAssoc=3000
PriorityWeightJobSize=2000
PriorityWeightPartition=1500
PriorityWeightQOS=4000
PriorityWeightTRES=CPU=1000,Mem=600
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES PriorityJobFactor=2
PartitionName=q Nodes=n[1-3] PriorityJobFactor=5
[accounting.sacctmgr]
add qos high Priority=30
add qos middle Priority=10
add account a Priority=4
add account b
add user user Account=a QOS=normal,high,middle
add user u1 Account=b QOS=normal,high,middle Priority=9
add user u2 Account=b QOS=normal,high,middle
[script]
close_nodes
queue plain -N 3 -n 9
queue qos -N 3 -n 9 -q middle
queue top -N 3 -n 9 -q high --uid=u2
queue assoc -N 3 -n 9 --uid=u1
queue part -N 3 -n 9 -p q
queue large -N 4 -n 16
queue memory -N 3 -n 9 --mem=4000
queue nice -N 3 -n 9 --nice=500
queue both -N 3 -n 9 -p p,q --uid=u2
next_period
priorities
figures sprio -w
figures sprio
figures sprio -n
figures sprio -l
open_nodes
play_out
---
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p 3977 0 1333 0 1312 600 0 0 cpu=562,mem=169
~ 2 p 5310 0 1333 0 1312 600 1333 0 cpu=562,mem=169
~ 3 p 6643 0 0 0 1312 600 4000 0 cpu=562,mem=169
~ 4 p 5643 0 3000 0 1312 600 0 0 cpu=562,mem=169
~ 5 q 5120 0 1333 0 1312 1500 0 0 cpu=750,mem=225
~ 6 p 5233 0 1333 0 2000 600 0 0 cpu=1000,mem=300
~ 7 p 4258 0 1333 0 1312 600 0 0 cpu=562,mem=450
~ 8 p 3477 0 1333 0 1312 600 0 500 cpu=562,mem=169
~ 9 p 2643 0 0 0 1312 600 0 0 cpu=562,mem=169
~ 9 q 3787 0 0 0 1312 1500 0 0 cpu=750,mem=225
~ JOBID PARTITION PRIORITY SITE ASSOC JOBSIZE PARTITION QOS TRES
~ Weights 1 3000 2000 1500 4000 CPU=1000,Mem=600
~ JOBID PARTITION PRIORITY SITE ASSOC JOBSIZE PARTITION QOS TRES
~ 1 p 3977 0 1333 1312 600 0 cpu=562,mem=169
~ 2 p 5310 0 1333 1312 600 1333 cpu=562,mem=169
~ 3 p 6643 0 0 1312 600 4000 cpu=562,mem=169
~ 4 p 5643 0 3000 1312 600 0 cpu=562,mem=169
~ 5 q 5120 0 1333 1312 1500 0 cpu=750,mem=225
~ 6 p 5233 0 1333 2000 600 0 cpu=1000,mem=300
~ 7 p 4258 0 1333 1312 600 0 cpu=562,mem=450
~ 8 p 3477 0 1333 1312 600 0 cpu=562,mem=169
~ 9 p 2643 0 0 1312 600 0 cpu=562,mem=169
~ 9 q 3787 0 0 1312 1500 0 cpu=750,mem=225
~ JOBID PARTITION PRIORITY ASSOC JOBSIZE PARTITION QOS TRES
~ 1 p 0.00000092 0.4444444 0.6562500 0.4000000 0.0000000 cpu=0.56,mem=0.28
~ 2 p 0.00000123 0.4444444 0.6562500 0.4000000 0.3333333 cpu=0.56,mem=0.28
~ 3 p 0.00000154 0.0000000 0.6562500 0.4000000 1.0000000 cpu=0.56,mem=0.28
~ 4 p 0.00000131 1.0000000 0.6562500 0.4000000 0.0000000 cpu=0.56,mem=0.28
~ 5 q 0.00000119 0.4444444 0.6562500 1.0000000 0.0000000 cpu=0.75,mem=0.38
~ 6 p 0.00000121 0.4444444 1.0000000 0.4000000 0.0000000 cpu=1.00,mem=0.50
~ 7 p 0.00000099 0.4444444 0.6562500 0.4000000 0.0000000 cpu=0.56,mem=0.75
~ 8 p 0.00000080 0.4444444 0.6562500 0.4000000 0.0000000 cpu=0.56,mem=0.28
~ 9 p 0.00000061 0.0000000 0.6562500 0.4000000 0.0000000 cpu=0.56,mem=0.28
~ 9 q 0.00000088 0.0000000 0.6562500 1.0000000 0.0000000 cpu=0.75,mem=0.38
~ JOBID PARTITION USER PRIORITY SITE AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p user 3977 0 0 1333 0 1312 600 0 0 cpu=562,mem=169
~ 2 p user 5310 0 0 1333 0 1312 600 1333 0 cpu=562,mem=169
~ 3 p u2 6643 0 0 0 0 1312 600 4000 0 cpu=562,mem=169
~ 4 p u1 5643 0 0 3000 0 1312 600 0 0 cpu=562,mem=169
~ 5 q user 5120 0 0 1333 0 1312 1500 0 0 cpu=750,mem=225
~ 6 p user 5233 0 0 1333 0 2000 600 0 0 cpu=1000,mem=300
~ 7 p user 4258 0 0 1333 0 1312 600 0 0 cpu=562,mem=450
~ 8 p user 3477 0 0 1333 0 1312 600 0 500 cpu=562,mem=169
~ 9 p u2 2643 0 0 0 0 1312 600 0 0 cpu=562,mem=169
~ 9 q u2 3787 0 0 0 0 1312 1500 0 0 cpu=750,mem=225
open the nodes
  top RUNNING p n[1-3] cpus=4(x2),1
end top
  assoc RUNNING p n[1-3] cpus=4(x2),1
end assoc
  qos RUNNING p n[1-3] cpus=4(x2),1
end qos
  large RUNNING p n[1-4] cpus=4(x4)
end large
  part RUNNING q n[1-3] cpus=4(x2),1
end part
  memory RUNNING p n[1-3] cpus=4(x2),1
end memory
  plain RUNNING p n[1-3] cpus=4(x2),1
end plain
  both RUNNING q n[1-3] cpus=4(x2),1
end both
  nice RUNNING p n[1-3] cpus=4(x2),1
end nice

=== priority not-normalised
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityFlags=NO_NORMAL_ALL
PriorityWeightAssoc=10
PriorityWeightPartition=100
PriorityWeightQOS=7
PriorityWeightTRES=CPU=3,Node=50,License/tool=11
AccountingStorageTRES=license/tool
Licenses=tool:10
NodeName=n[1-2]
PartitionName=p Nodes=n[1-2] Default=YES PriorityJobFactor=2
PartitionName=q Nodes=n[1-2] PriorityJobFactor=5
[accounting.sacctmgr]
add qos high Priority=30
add account a
add user user Account=a QOS=normal,high Priority=4
[script]
close_nodes
queue plain -N 2 -n 6
queue qos -N 2 -n 6 -q high
queue part -N 2 -n 8 -p q
queue tool -N 2 -n 6 -L tool:4
settle
priorities
open_nodes
play_out
---
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p 358 0 40 0 0 200 0 0 cpu=18,node=100
~ 2 p 568 0 40 0 0 200 210 0 cpu=18,node=100
~ 3 q 664 0 40 0 0 500 0 0 cpu=24,node=100
~ 4 p 402 0 40 0 0 200 0 0 cpu=18,node=100,license/tool=44
open the nodes
  part RUNNING q n[1-2] cpus=4(x2)
end part
  qos RUNNING p n[1-2] cpus=4,2
end qos
  tool RUNNING p n[1-2] cpus=4,2
end tool
  plain RUNNING p n[1-2] cpus=4,2
end plain

=== priority favor-small
[slurm.conf]
PriorityWeightJobSize=10000
PriorityFavorSmall=YES
NodeName=n[1-5]
PartitionName=p Nodes=n[1-5] Default=YES
[script]
close_nodes
queue large -N 5 -n 20; queue middle -N 4 -n 13; queue tasks -n 11; queue thin -N 3; queue whole -N 3 --exclusive; queue range -N 2-4; queue one
next_period
priorities
listing
---
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p 1 0 0 0 0 0 0 0
~ 2 p 2750 0 0 0 2750 0 0 0
~ 3 p 6250 0 0 0 6250 0 0 0
~ 4 p 6250 0 0 0 6250 0 0 0
~ 5 p 6250 0 0 0 6250 0 0 0
~ 6 p 7749 0 0 0 7750 0 0 0
~ 7 p 8750 0 0 0 8750 0 0 0
squeue: one range whole thin tasks middle large

=== priority small-relative-to-time
[slurm.conf]
PriorityWeightJobSize=100000
PriorityFlags=SMALL_RELATIVE_TO_TIME
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES
[script]
close_nodes
queue long -N 4 -n 16 -t 600; queue short -N 3 -n 12 -t 10; queue tasks -n 10 -t 30; queue thin -N 4 -t 100
next_period
priorities
open_nodes
play_out
---
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p 166 0 0 0 167 0 0 0
~ 2 p 7500 0 0 0 7500 0 0 0
~ 3 p 2083 0 0 0 2083 0 0 0
~ 4 p 1000 0 0 0 1000 0 0 0
open the nodes
  short RUNNING p n[1-3] cpus=4(x3)
end short
  tasks RUNNING p n[1-3] cpus=4(x2),2
end tasks
  thin RUNNING p n[1-4] cpus=1(x4)
end thin
  long RUNNING p n[1-4] cpus=4(x4)
end long

=== priority age
[slurm.conf]
AccountingStorageEnforce=associations,limits
PriorityWeightAge=1000
PriorityWeightJobSize=400
PriorityMaxAge=1
NodeName=n1
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add account a
add user user Account=a
[script]
close_nodes
queue held -H -n 3; queue later --begin=now+125 -n 2; queue old; queue paused
pass 62; scontrol uhold "$(id paused)"; pass 65
scontrol release "$(id held)"; scontrol release "$(id paused)"
queue young -n 4
settle
priorities
open_nodes
play_out
---
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 1 p 350 0 0 0 350 0 0 0
~ 2 p 300 0 0 0 300 0 0 0
~ 3 p 1250 1000 0 0 250 0 0 0
~ 4 p 250 0 0 0 250 0 0 0
~ 5 p 400 0 0 0 400 0 0 0
open the nodes
  old RUNNING p n1 cpus=4
end old
  young RUNNING p n1 cpus=4
end young
  held RUNNING p n1 cpus=4
end held
  later RUNNING p n1 cpus=4
end later
  paused RUNNING p n1 cpus=4
end paused

=== priority accrue-always
[slurm.conf]
AccountingStorageEnforce=associations
PriorityWeightAge=1000
PriorityWeightJobSize=400
PriorityMaxAge=1
PriorityFlags=ACCRUE_ALWAYS
NodeName=n1
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add account a
add user user Account=a
[script]
submit a
queue waits -d "afterany:$(id a)"; queue held -H -n 2
pass 125
queue young -n 4
release held
play_out
---
submit a
  a RUNNING p n1 cpus=4
release held
end a
  held RUNNING p n1 cpus=4
end held
  waits RUNNING p n1 cpus=4
end waits
  young RUNNING p n1 cpus=4
end young

=== priority increase-only
[slurm.conf]
AccountingStorageEnforce=associations,limits
PriorityWeightFairshare=1000
PriorityFlags=INCR_ONLY
NodeName=n[1-2]
PartitionName=p Nodes=n[1-2] Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add account a
add user user,u1 Account=a
[script]
queue first --uid=u1; settle; end_after first 10; settle
next_period
shares
submit busy -N 2
queue mine; queue other --uid=u1; settle
figures squeue -h -t PD -S i -o '%j %Q'
next_period
queue new; settle
figures squeue -h -t PD -S i -o '%j %Q'
---
  first RUNNING p n1 cpus=4
  first CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare
~ root||||0.000000|39||1.000000|
~ root|root||1|0.500000|0|0.000000|0.000000|1.000000
~ a|||1|0.500000|39|1.000000|1.000000|
~ a|u1||1|0.500000|39|1.000000|1.000000|0.333333
~ a|user||1|0.500000|0|0.000000|0.000000|0.666667
submit busy -N 2
  busy RUNNING p n[1-2] cpus=4(x2)
~ mine 666
~ other 333
~ mine 666
~ other 666
~ new 333

=== priority ties
[slurm.conf]
NodeName=n1
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a
submit held -H
submit later --begin=now+20
queue waits -d "afterany:$(id a)"; settle
submit paused
submit plain
hold paused
release paused
release held
submit last
play_out
---
submit a
  a RUNNING p n1 cpus=4
submit held -H
submit later --begin=now+20
submit paused
submit plain
hold paused
release paused
release held
submit last
end a
  held RUNNING p n1 cpus=4
end held
  later RUNNING p n1 cpus=4
end later
  waits RUNNING p n1 cpus=4
end waits
  paused RUNNING p n1 cpus=4
end paused
  plain RUNNING p n1 cpus=4
end plain
  last RUNNING p n1 cpus=4
end last

=== priority basic
[slurm.conf]
PriorityType=priority/basic
NodeName=n1
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a
queue first -t 600; queue second -n 4; queue third -t 5 --uid=root; settle
submit last
play_out
---
submit a
  a RUNNING p n1 cpus=4
submit last
end a
  first RUNNING p n1 cpus=4
end first
  second RUNNING p n1 cpus=4
end second
  third RUNNING p n1 cpus=4
end third
  last RUNNING p n1 cpus=4
end last

=== priority tiers
[slurm.conf]
PriorityWeightJobSize=1000
NodeName=n[1-3]
PartitionName=low Nodes=n[1-3] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=high Nodes=n[1-3] PriorityTier=5 OverSubscribe=EXCLUSIVE
PartitionName=middle Nodes=n[1-3] PriorityTier=2 OverSubscribe=EXCLUSIVE
[script]
submit a -N 3
queue large -N 3; queue m -N 2 -p middle; queue h -N 2 -p high --nice=100; queue either -N 2 -p low,high --nice=200; settle
echo "by priority: $(squeue -h -t PD -S -p,i -o %j | paste -sd ' ')"
echo "by partition: $(squeue -h -t PD -p low,middle -S P,i -o %j | paste -sd ' ')"
echo "with tiers: $(squeue -h --priority -t PD -S -p,i -o %j/%P | paste -sd ' ')"
listing
play_out
---
submit a -N 3
  a RUNNING low n[1-3] cpus=4(x3)
by priority: large m h either
by partition: large either m
with tiers: h/high either/high m/middle large/low either/low
squeue: h large a either m
end a
  h RUNNING high n[1-2] cpus=4(x2)
end h
  either RUNNING high n[1-2] cpus=4(x2)
end either
  m RUNNING middle n[1-2] cpus=4(x2)
end m
  large RUNNING low n[1-3] cpus=4(x3)
end large

=== priority several-partitions
[slurm.conf]
PriorityWeightPartition=1000
NodeName=n[1-3]
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
PartitionName=q Nodes=n2 OverSubscribe=EXCLUSIVE
PartitionName=r Nodes=n3 OverSubscribe=EXCLUSIVE PriorityJobFactor=4
[script]
submit a -p p,q,r
submit b -p q,p
submit c -p p,q
queue d -p p; queue e -p p,r; settle
priorities
end a
---
submit a -p p,q,r
  a RUNNING r n3 cpus=4
submit b -p q,p
  b RUNNING q n2 cpus=4
submit c -p p,q
  c RUNNING p n1 cpus=4
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 4 p 250 0 0 0 0 250 0 0
~ 5 p 250 0 0 0 0 250 0 0
~ 5 r 1000 0 0 0 0 1000 0 0
end a
  e RUNNING r n3 cpus=4


=== backfill never-delays-the-head
[slurm.conf]
NodeName=n[1-6]
PartitionName=p Nodes=n[1-6] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -N 3 -t 120
submit head -N 6 -t 60
submit long -N 1 -t 180
submit short -N 2 -t 90
submit wide -N 2 -t 30
submit last -N 1 -t 100
reasons
play_out
---
submit a -N 3 -t 120
  a RUNNING p n[1-3] cpus=4(x3)
submit head -N 6 -t 60
submit long -N 1 -t 180
submit short -N 2 -t 90
  short RUNNING p n[4-5] cpus=4(x2)
submit wide -N 2 -t 30
submit last -N 1 -t 100
  last RUNNING p n6 cpus=4
reasons: head=Resources long=Priority wide=Priority
end a
  wide RUNNING p n[1-2] cpus=4(x2)
end short
end last
end wide
  head RUNNING p n[1-6] cpus=4(x6)
end head
  long RUNNING p n1 cpus=4
end long

=== backfill reserved-nodes
[slurm.conf]
NodeName=n[1-8]
PartitionName=p Nodes=n[1-8] Default=YES OverSubscribe=EXCLUSIVE
[script]
queue a -w 'n[3-5]' -t 120; queue b -w n7 -t 240; settle
submit head -N 5 -t 300
submit long -N 1 -t 600
submit longer -N 1 -t 700
submit longest -N 1 -t 800
submit short -N 1 -t 60
end long
submit second -N 3 -t 100
end short
submit late -N 1 -t 500
end a
---
  a RUNNING p n[3-5] cpus=4(x3)
  b RUNNING p n7 cpus=4
submit head -N 5 -t 300
submit long -N 1 -t 600
  long RUNNING p n6 cpus=4
submit longer -N 1 -t 700
  longer RUNNING p n8 cpus=4
submit longest -N 1 -t 800
submit short -N 1 -t 60
  short RUNNING p n1 cpus=4
end long
  longest RUNNING p n6 cpus=4
submit second -N 3 -t 100
end short
submit late -N 1 -t 500
end a
  head RUNNING p n[1-5] cpus=4(x5)

=== backfill several-reservations
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -N 3 -t 100
submit first -N 2 -t 100
submit second -N 4 -t 100
submit delays-second -N 1 -t 250
submit fits -N 1 -t 150
reasons
play_out
---
submit a -N 3 -t 100
  a RUNNING p n[1-3] cpus=4(x3)
submit first -N 2 -t 100
submit second -N 4 -t 100
submit delays-second -N 1 -t 250
submit fits -N 1 -t 150
  fits RUNNING p n4 cpus=4
reasons: delays-second=Priority first=Resources second=Priority
end a
  first RUNNING p n[1-2] cpus=4(x2)
end fits
end first
  second RUNNING p n[1-4] cpus=4(x4)
end second
  delays-second RUNNING p n1 cpus=4
end delays-second

=== backfill shared-nodes
[slurm.conf]
NodeName=n[1-3]
PartitionName=p Nodes=n[1-3] Default=YES
[script]
queue a -w n1 -n 2 -t 100; queue b -w n2 -n 4 -t 200; queue c -w n3 -n 1 -t 400; settle
submit head -n 8 -t 100
submit long -n 1 -t 300
submit longer -n 1 -t 600
submit short -n 2 -t 50
submit middle -n 1 -t 150
end a
end b
---
  a RUNNING p n1 cpus=2
  b RUNNING p n2 cpus=4
  c RUNNING p n3 cpus=1
submit head -n 8 -t 100
submit long -n 1 -t 300
  long RUNNING p n3 cpus=1
submit longer -n 1 -t 600
  longer RUNNING p n3 cpus=1
submit short -n 2 -t 50
  short RUNNING p n1 cpus=2
submit middle -n 1 -t 150
  middle RUNNING p n3 cpus=1
end a
end b

=== backfill window
[slurm.conf]
SchedulerParameters=bf_window=120
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit near -N 2 -t 90
submit head -N 4
submit long -N 1 -t 600
admin scontrol update JobId="$(id near)" TimeLimit=300
reasons
---
submit near -N 2 -t 90
  near RUNNING p n[1-2] cpus=4(x2)
submit head -N 4
submit long -N 1 -t 600
scontrol update JobId=1 TimeLimit=300
  long RUNNING p n3 cpus=4
reasons: head=Resources

=== backfill resolution
[slurm.conf]
SchedulerParameters=bf_resolution=3600
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
# The head's start is rounded down to the hour, here by 40 minutes.
hour=$((180 - $(now) % 3600 / 60))
queue a -N 2 -t $((hour + 40)); settle
submit head -N 4 -t 120
queue after-the-hour -t $((hour + 20)); settle
queue before-the-hour -t $((hour - 20)); settle
reasons
---
  a RUNNING p n[1-2] cpus=4(x2)
submit head -N 4 -t 120
  before-the-hour RUNNING p n3 cpus=4
reasons: after-the-hour=Priority head=Resources

=== backfill max-job-test
[slurm.conf]
SchedulerParameters=bf_max_job_test=3,bf_node_space_size=100
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -N 2 -t 120
queue w1 -N 4; queue w2 -N 4; queue w3 -N 4; queue w4 -N 4; queue held -H; settle
submit short -t 10
end w4
end w3
end w2
---
submit a -N 2 -t 120
  a RUNNING p n[1-2] cpus=4(x2)
submit short -t 10
end w4
end w3
  short RUNNING p n3 cpus=4
end w2

=== backfill max-job-user
[slurm.conf]
SchedulerParameters=bf_max_job_user=2
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -N 2 -t 120
queue w1 -N 4; queue w2 -N 4; settle
submit mine -t 10
submit other -t 10 --uid=root
end w2
---
submit a -N 2 -t 120
  a RUNNING p n[1-2] cpus=4(x2)
submit mine -t 10
submit other -t 10 --uid=root
  other RUNNING p n3 cpus=4
end w2
  mine RUNNING p n4 cpus=4

=== backfill max-job-part
[slurm.conf]
SchedulerParameters=bf_max_job_part=2
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=q Nodes=n[1-4] OverSubscribe=EXCLUSIVE
[script]
submit a -N 2 -t 120
queue w1 -N 4; queue w2 -N 4; settle
submit same -t 10
submit other -t 10 -p q
end w2
---
submit a -N 2 -t 120
  a RUNNING p n[1-2] cpus=4(x2)
submit same -t 10
submit other -t 10 -p q
  other RUNNING q n3 cpus=4
end w2
  same RUNNING p n4 cpus=4

=== backfill switched-off
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[1-6]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
PartitionName=overlapping Nodes=n[4-5] OverSubscribe=EXCLUSIVE
PartitionName=apart Nodes=n6 OverSubscribe=EXCLUSIVE
[script]
submit a -N 2 -t 120
submit head -N 4
submit short -t 5
submit b -p overlapping
submit c -p overlapping
submit d -p apart
reasons
end head
---
submit a -N 2 -t 120
  a RUNNING p n[1-2] cpus=4(x2)
submit head -N 4
submit short -t 5
submit b -p overlapping
  b RUNNING overlapping n5 cpus=4
submit c -p overlapping
submit d -p apart
  d RUNNING apart n6 cpus=4
reasons: c=Resources head=Resources short=Priority
end head
  c RUNNING overlapping n4 cpus=4
  short RUNNING p n3 cpus=4

=== backfill no-reserve
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightQOS=1000
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add qos loose Priority=10 Flags=NoReserve
add qos modest Priority=10 MinPrioThresh=5000
add qos firm Priority=10
add account a
add user user Account=a QOS=normal,loose,modest,firm
[script]
submit a -N 1 -t 120
submit head1 -N 4 -q loose
submit long1 -t 600
submit head2 -N 4 -q modest
submit long2 -t 600
submit head3 -N 4 -q firm
submit long3 -t 900
reasons
---
submit a -N 1 -t 120
  a RUNNING p n1 cpus=4
submit head1 -N 4 -q loose
submit long1 -t 600
  long1 RUNNING p n2 cpus=4
submit head2 -N 4 -q modest
submit long2 -t 600
  long2 RUNNING p n3 cpus=4
submit head3 -N 4 -q firm
submit long3 -t 900
reasons: head1=Resources head2=Priority head3=Priority long3=Priority

=== backfill time-min
[slurm.conf]
NodeName=n[1-2]
PartitionName=p Nodes=n[1-2] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -t 300
submit head -N 2
submit stiff -t 600 --time-min=400
submit supple -t 600 --time-min=100
---
submit a -t 300
  a RUNNING p n1 cpus=4
submit head -N 2
submit stiff -t 600 --time-min=400
submit supple -t 600 --time-min=100
  supple RUNNING p n2 cpus=4


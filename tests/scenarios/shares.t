=== shares fair-tree
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a Fairshare=60
add account b Fairshare=30
add account a1 Parent=a Fairshare=1
add account a2 Parent=a Fairshare=3
add user u1 Account=a1 Fairshare=2
add user u2 Account=a1
add user u3 Account=a2
add user u4 Account=b Fairshare=5
add user u5 Account=b Fairshare=2
add user u6 Account=a
[script]
queue r1 --uid=u1 -n 4; queue r2 --uid=u2 -n 1; queue r3 --uid=u3 -n 5; queue r4 --uid=u4 -n 3; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
next_period
shares LevelFS
close_nodes
for user in u1 u2 u3 u4 u5 u6; do queue "$user" --uid="$user" --exclusive; done
settle
priorities
open_nodes
play_out
---
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=1
  r3 RUNNING p n1 cpus=5
  r4 RUNNING p n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare|LevelFS
~ root||||0.000000|236||1.000000||
~ root|root||1|0.010989|0|0.000000|0.000000|1.000000|inf
~ a|||60|0.659341|164|0.694915|0.694915||0.948807
~ a|u6||1|0.200000|0|0.000000|0.000000|0.571429|inf
~ a1|||1|0.200000|64|0.271186|0.390244||0.512500
~ a1|u1||2|0.666667|48|0.203390|0.750000|0.142857|0.888889
~ a1|u2||1|0.333333|16|0.067797|0.250000|0.285714|1.333333
~ a2|||3|0.600000|100|0.423729|0.609756||0.984000
~ a2|u3||1|1.000000|100|0.423729|1.000000|0.428571|1.000000
~ b|||30|0.329670|72|0.305085|0.305085||1.080586
~ b|u4||5|0.714286|72|0.305085|1.000000|0.714286|0.714286
~ b|u5||2|0.285714|0|0.000000|0.000000|0.857143|inf
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 5 p 14285 0 0 14286 0 0 0 0
~ 6 p 28571 0 0 28571 0 0 0 0
~ 7 p 42857 0 0 42857 0 0 0 0
~ 8 p 71428 0 0 71429 0 0 0 0
~ 9 p 85714 0 0 85714 0 0 0 0
~ 10 p 57142 0 0 57143 0 0 0 0
open the nodes
  u5 RUNNING p n1 cpus=16
end u5
  u4 RUNNING p n1 cpus=16
end u4
  u6 RUNNING p n1 cpus=16
end u6
  u3 RUNNING p n1 cpus=16
end u3
  u2 RUNNING p n1 cpus=16
end u2
  u1 RUNNING p n1 cpus=16
end u1

=== shares classic
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
PriorityFlags=NO_FAIR_TREE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a Fairshare=60
add account b Fairshare=30
add account a1 Parent=a Fairshare=1
add account a2 Parent=a Fairshare=3
add user u1 Account=a1 Fairshare=2
add user u2 Account=a1
add user u3 Account=a2
add user u4 Account=b Fairshare=5
add user u5 Account=b Fairshare=2
add user u6 Account=a
[script]
queue r1 --uid=u1 -n 4; queue r2 --uid=u2 -n 1; queue r3 --uid=u3 -n 5; queue r4 --uid=u4 -n 3; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
next_period
shares
close_nodes
for user in u1 u2 u3 u4 u5 u6; do queue "$user" --uid="$user" --exclusive; done
settle
priorities
open_nodes
play_out
---
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=1
  r3 RUNNING p n1 cpus=5
  r4 RUNNING p n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare
~ root||||1.000000|236||1.000000|0.500000
~ root|root||1|0.010989|0|0.000000|0.000000|1.000000
~ a|||60|0.659341|164|0.694915|0.694915|0.481646
~ a|u6||1|0.131868|0|0.000000|0.138983|0.481646
~ a1|||1|0.131868|64|0.271186|0.355932|0.153983
~ a1|u1||2|0.087912|48|0.203390|0.305085|0.090224
~ a1|u2||1|0.043956|16|0.067797|0.163842|0.075499
~ a2|||3|0.395604|100|0.423729|0.586441|0.357895
~ a2|u3||1|0.395604|100|0.423729|0.586441|0.357895
~ b|||30|0.329670|72|0.305085|0.305085|0.526526
~ b|u4||5|0.235479|72|0.305085|0.305085|0.407369
~ b|u5||2|0.094192|0|0.000000|0.087167|0.526526
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 5 p 9022 0 0 9022 0 0 0 0
~ 6 p 7549 0 0 7550 0 0 0 0
~ 7 p 35789 0 0 35789 0 0 0 0
~ 8 p 40736 0 0 40737 0 0 0 0
~ 9 p 52652 0 0 52653 0 0 0 0
~ 10 p 48164 0 0 48165 0 0 0 0
open the nodes
  u5 RUNNING p n1 cpus=16
end u5
  u6 RUNNING p n1 cpus=16
end u6
  u4 RUNNING p n1 cpus=16
end u4
  u3 RUNNING p n1 cpus=16
end u3
  u1 RUNNING p n1 cpus=16
end u1
  u2 RUNNING p n1 cpus=16
end u2

=== shares depth-oblivious
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
PriorityFlags=DEPTH_OBLIVIOUS
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a Fairshare=60
add account b Fairshare=30
add account a1 Parent=a Fairshare=1
add account a2 Parent=a Fairshare=3
add user u1 Account=a1 Fairshare=2
add user u2 Account=a1
add user u3 Account=a2
add user u4 Account=b Fairshare=5
add user u5 Account=b Fairshare=2
add user u6 Account=a
[script]
queue r1 --uid=u1 -n 4; queue r2 --uid=u2 -n 1; queue r3 --uid=u3 -n 5; queue r4 --uid=u4 -n 3; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
# Slurm uses the siblings' last figures, and has none for a user until someone asks for them.
sshare -a >/dev/null; next_period; sshare -a >/dev/null; next_period
shares
close_nodes
for user in u1 u2 u3 u4 u5 u6; do queue "$user" --uid="$user" --exclusive; done
settle
priorities
open_nodes
play_out
---
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=1
  r3 RUNNING p n1 cpus=5
  r4 RUNNING p n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare
~ root||||1.000000|236||1.000000|0.500000
~ root|root||1|0.010989|0|0.000000|0.000000|1.000000
~ a|||60|0.659341|164|0.694915|0.694915|0.481646
~ a|u6||1|0.131868|0|0.000000|0.000000|1.000000
~ a1|||1|0.131868|64|0.271186|0.271186|0.240399
~ a1|u1||2|0.087912|48|0.203390|0.203390|0.201164
~ a1|u2||1|0.043956|16|0.067797|0.088556|0.247473
~ a2|||3|0.395604|100|0.423729|0.423729|0.475959
~ a2|u3||1|0.395604|100|0.423729|0.423729|0.475959
~ b|||30|0.329670|72|0.305085|0.305085|0.526526
~ b|u4||5|0.235479|72|0.305085|0.291972|0.423399
~ b|u5||2|0.094192|0|0.000000|0.000000|1.000000
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 5 p 20116 0 0 20116 0 0 0 0
~ 6 p 24747 0 0 24747 0 0 0 0
~ 7 p 47595 0 0 47596 0 0 0 0
~ 8 p 42339 0 0 42340 0 0 0 0
~ 9 p 100000 0 0 100000 0 0 0 0
~ 10 p 100000 0 0 100000 0 0 0 0
open the nodes
  u5 RUNNING p n1 cpus=16
end u5
  u6 RUNNING p n1 cpus=16
end u6
  u3 RUNNING p n1 cpus=16
end u3
  u4 RUNNING p n1 cpus=16
end u4
  u2 RUNNING p n1 cpus=16
end u2
  u1 RUNNING p n1 cpus=16
end u1

=== shares parent-fair-tree
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a Fairshare=3
add account b Fairshare=2
add account group Parent=a Fairshare=parent
add user u1 Account=group Fairshare=2
add user u2 Account=a
add user u3 Account=b Fairshare=parent
add user u4 Account=b Fairshare=parent
add user u5 Account=b
[script]
queue r1 --uid=u1 -n 4; queue r2 --uid=u2 -n 1; queue r3 --uid=u3 -n 5; queue r4 --uid=u4 -n 3; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
next_period
shares LevelFS
close_nodes
for user in u1 u2 u3 u4 u5; do queue "$user" --uid="$user" --exclusive; done
settle
priorities
open_nodes
play_out
---
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=1
  r3 RUNNING p n1 cpus=5
  r4 RUNNING p n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare|LevelFS
~ root||||0.000000|236||1.000000||
~ root|root||1|0.166667|0|0.000000|0.000000|1.000000|inf
~ a|||3|0.500000|64|0.271186|0.271186||1.843750
~ a|u2||1|0.333333|16|0.067797|0.250000|0.833333|1.333333
~ group|||parent|0.500000|48|0.203390|0.750000||
~ group|u1||2|0.666667|48|0.203390|0.750000|0.666667|0.888889
~ b|||2|0.333333|172|0.728814|0.728814||0.457364
~ b|u3||parent|0.333333|100|0.423729|0.581395|0.500000|
~ b|u4||parent|0.333333|72|0.305085|0.418605|0.500000|
~ b|u5||1|1.000000|0|0.000000|0.000000|0.500000|inf
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 5 p 66666 0 0 66667 0 0 0 0
~ 6 p 83333 0 0 83333 0 0 0 0
~ 7 p 50000 0 0 50000 0 0 0 0
~ 8 p 50000 0 0 50000 0 0 0 0
~ 9 p 50000 0 0 50000 0 0 0 0
open the nodes
  u2 RUNNING p n1 cpus=16
end u2
  u1 RUNNING p n1 cpus=16
end u1
  u3 RUNNING p n1 cpus=16
end u3
  u4 RUNNING p n1 cpus=16
end u4
  u5 RUNNING p n1 cpus=16
end u5

=== shares parent-classic-dampened
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
PriorityFlags=NO_FAIR_TREE
FairShareDampeningFactor=3
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a Fairshare=3
add account b Fairshare=2
add account group Parent=a Fairshare=parent
add user u1 Account=group Fairshare=2
add user u2 Account=a
add user u3 Account=b Fairshare=parent
add user u4 Account=b Fairshare=parent
add user u5 Account=b
[script]
queue r1 --uid=u1 -n 4; queue r2 --uid=u2 -n 1; queue r3 --uid=u3 -n 5; queue r4 --uid=u4 -n 3; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
next_period
shares
close_nodes
for user in u1 u2 u3 u4 u5; do queue "$user" --uid="$user" --exclusive; done
settle
priorities
open_nodes
play_out
---
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=1
  r3 RUNNING p n1 cpus=5
  r4 RUNNING p n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare
~ root||||1.000000|236||1.000000|0.793701
~ root|root||1|0.166667|0|0.000000|0.000000|1.000000
~ a|||3|0.500000|64|0.271186|0.271186|0.882219
~ a|u2||1|0.166667|16|0.067797|0.135593|0.828638
~ group|||parent|0.500000|48|0.203390|0.271186|0.882219
~ group|u1||2|0.333333|48|0.203390|0.248588|0.841720
~ b|||2|0.333333|172|0.728814|0.728814|0.603400
~ b|u3||parent|0.333333|100|0.423729|0.728814|0.603400
~ b|u4||parent|0.333333|72|0.305085|0.728814|0.603400
~ b|u5||1|0.333333|0|0.000000|0.728814|0.603400
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 5 p 84172 0 0 84172 0 0 0 0
~ 6 p 82863 0 0 82864 0 0 0 0
~ 7 p 60339 0 0 60340 0 0 0 0
~ 8 p 60339 0 0 60340 0 0 0 0
~ 9 p 60339 0 0 60340 0 0 0 0
open the nodes
  u1 RUNNING p n1 cpus=16
end u1
  u2 RUNNING p n1 cpus=16
end u2
  u3 RUNNING p n1 cpus=16
end u3
  u4 RUNNING p n1 cpus=16
end u4
  u5 RUNNING p n1 cpus=16
end u5

=== shares billing-and-usage-factor
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightFairshare=100000
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
PartitionName=dear Nodes=n1 TRESBillingWeights="CPU=2.5,Mem=4G"
[accounting.sacctmgr]
add qos free UsageFactor=0
add qos double UsageFactor=2
add account a,b
add user u1,u2 Account=a QOS=normal,free,double
add user u3 Account=b Partition=p
add user u3 Account=b Partition=dear Fairshare=4
[script]
shares LevelFS
queue r1 --uid=u1 -n 4 -q free; queue r2 --uid=u2 -n 2 -q double; queue r3 --uid=u3 -n 3; queue r4 --uid=u3 -n 3 -p dear --mem=2048; settle
end_after r1 12; end_after r2 16; end_after r3 20; end_after r4 24; settle
next_period
shares LevelFS
figures sshare -a -m
---
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare|LevelFS
~ root||||0.000000|0||1.000000||
~ root|root||1|0.333333|0|0.000000|0.000000|1.000000|inf
~ a|||1|0.333333|0|0.000000|0.000000||inf
~ a|u1||1|0.500000|0|0.000000|0.000000|1.000000|inf
~ a|u2||1|0.500000|0|0.000000|0.000000|1.000000|inf
~ b|||1|0.333333|0|0.000000|0.000000||inf
~ b|u3|dear|4|0.800000|0|0.000000|0.000000|1.000000|inf
~ b|u3|p|1|0.200000|0|0.000000|0.000000|1.000000|inf
  r1 RUNNING p n1 cpus=4
  r2 RUNNING p n1 cpus=2
  r3 RUNNING p n1 cpus=3
  r4 RUNNING dear n1 cpus=3
  r1 CANCELLED
  r2 CANCELLED
  r3 CANCELLED
  r4 CANCELLED
~ Account|User|Partition|RawShares|NormShares|RawUsage|NormUsage|EffectvUsage|FairShare|LevelFS
~ root||||0.000000|496||1.000000||
~ root|root||1|0.333333|0|0.000000|0.000000|1.000000|inf
~ a|||1|0.333333|64|0.129032|0.129032||2.583333
~ a|u1||1|0.500000|0|0.000000|0.000000|0.800000|inf
~ a|u2||1|0.500000|64|0.129032|1.000000|0.600000|0.500000
~ b|||1|0.333333|432|0.870968|0.870968||0.382716
~ b|u3|dear|4|0.800000|372|0.750000|0.861111|0.200000|0.929032
~ b|u3|p|1|0.200000|60|0.120968|0.138889|0.400000|1.440000
~ Account User Partition RawShares NormShares RawUsage EffectvUsage FairShare
~ -------------------- ---------- ------------ ---------- ----------- ----------- ------------- ----------
~ root 0.000000 496 1.000000
~ root root 1 0.333333 0 0.000000 1.000000
~ a 1 0.333333 64 0.129032
~ a u1 1 0.500000 0 0.000000 0.800000
~ a u2 1 0.500000 64 1.000000 0.600000
~ b 1 0.333333 432 0.870968
~ b u3 dear 4 0.800000 372 0.861111 0.200000
~ b u3 p 1 0.200000 60 0.138889 0.400000

=== shares decay
[slurm.conf]
AccountingStorageEnforce=associations,limits
PriorityWeightFairshare=100000
PriorityDecayHalfLife=4
NodeName=n1
PartitionName=p Nodes=n1 Default=YES TRESBillingWeights="CPU=1000"
[accounting.sacctmgr]
add account a
add user u1,u2 Account=a
[script]
# The earlier job is the longer, but after one half-life it counts for less.
began=$(now)
submit early --uid=u1; end_after early 20; settle
pass_until $((began + 240))
submit late --uid=u2; end_after late 15; settle
pass_until $((began + 305))
SLACK=2 figures sshare -a -P -A a -o User,NormUsage,EffectvUsage,FairShare
SLACK=20 figures sshare -a -P -A a -o User,RawUsage
close_nodes
queue u2 --uid=u2 --exclusive; queue u1 --uid=u1 --exclusive
open_nodes
---
submit early --uid=u1
  early RUNNING p n1 cpus=1
  early CANCELLED
submit late --uid=u2
  late RUNNING p n1 cpus=1
  late CANCELLED
~2% User|NormUsage|EffectvUsage|FairShare
~2% |1.000000|1.000000|
~2% u1|0.396330|0.396330|0.666667
~2% u2|0.603670|0.603670|0.333333
~20% User|RawUsage
~20% |20003
~20% u1|7927
~20% u2|12075
open the nodes
  u1 RUNNING p n1 cpus=4


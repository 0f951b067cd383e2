=== accounting sacctmgr
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=license/tool
Licenses=tool:4
PreemptType=preempt/qos
PreemptMode=CANCEL
NodeName=n1
PartitionName=p Nodes=n1 Default=YES
PartitionName=q Nodes=n1
[accounting.sacctmgr]
add account a
add user user,u1 Account=a
[script]
sacctmgr -i add qos low GraceTime=30 PreemptMode=requeue PreemptExemptTime=5:00 UsageFactor=0.5 Flags=NoReserve,NoDecay \
    GrpTRESMins=cpu=100,billing=7 GrpTRESRunMins=mem=4096 GrpWall=90 GrpJobsAccrue=3 MaxJobsAccruePerUser=2 \
    MaxJobsAccruePerAccount=4 MaxTRESMinsPerJob=node=60 MaxTRESPerUser=cpu=2,license/tool=1 MinPrioThresh=9
sacctmgr -i add qos high Preempt=low LimitFactor=2 Flags=PartitionMinNodes,RequiresReservation
sacctmgr -nP show qos
sacctmgr -P show qos format=Name,GrpJobsAccrue,MaxJobsAccruePU,MaxJobsAccruePA,MinPrioThres,LimitFactor
sacctmgr -i modify qos high set Preempt+=normal LimitFactor=-1
sacctmgr -i modify qos low set GrpWall=-1 GrpTRESMins=cpu=-1 PreemptMode=cluster UsageFactor=-1 PreemptExemptTime=-1
sacctmgr -i modify qos low set Preempt=high >/dev/null 2>&1 || echo 'a loop is refused'
sacctmgr -nP show qos
sacctmgr -i add account b Fairshare=parent Priority=5 GrpTRESMins=billing=60 GrpTRESRunMins=cpu=30 GrpWall=1-0 \
    GrpJobsAccrue=2 MaxJobsAccrue=1 MaxTRESMins=cpu=20 MaxTRES=billing=3 MinPrioThresh=4
sacctmgr -i add user u1 Account=b Partition=p,q
sacctmgr -i modify user u1 where Account=b Partition=q set MaxJobs=3 Priority=8
columns=Account,User,Partition,Share,Priority,MaxJobs,GrpTRESMins,GrpTRESRunMins,GrpWall,GrpJobsAccrue,MaxJobsAccrue,MaxTRESMins,MaxTRES
sacctmgr -P show assoc where Account=b format=$columns | sort
sacctmgr -i delete user u1 where Account=b Partition=p
sacctmgr -nP show assoc where Account=b format=Account,User,Partition
sacctmgr -nP show tres | grep license
submit own --uid=u1 -A b -p q -t 10
submit none --uid=u1 -A b -p p -t 10
submit long --uid=u1 -A b -p q -t 21
reasons
---
 Adding QOS(s)
  low
 Settings
  Description    = low
  Flags                    = NoReserve,NoDecay
  GraceTime                = 30
  GrpJobsAccrue            = 3
  GrpTRESMins              = billing=7,cpu=100
  GrpTRESRunMins           = mem=4G
  GrpWall                  = 01:30:00
  MaxJobsAccruePerAccount  = 4
  MaxJobsAccruePerUser     = 2
  MaxTRESPerUser           = cpu=2,license/tool=1
  MinPrioThresh            = 9
  MaxTRESMins              = node=60
  PreemptMode              = REQUEUE
  PreemptExemptTime        = 00:05:00
  UsageFactor              = 0.5000
 Adding QOS(s)
  high
 Settings
  Description    = high
  Flags                    = PartitionMinNodes,RequiresReservation
  Preempt                  = low
  LimitFactor              = 2.0000
normal|0|00:00:00|||cluster|||1.000000|||||||||||||||||
low|0|00:00:30||00:05:00|requeue|NoReserve,NoDecay||0.500000||billing=7,cpu=100|mem=4G|||01:30:00|||node=60||cpu=2,license/tool=1||||||
high|0|00:00:00|low||cluster|PartitionMinNodes,RequiresReservation||1.000000|||||||||||||||||
Name|GrpJobsAccrue|MaxJobsAccruePU|MaxJobsAccruePA|MinPrioThres|LimitFactor
normal|||||
low|3|2|4|9|
high|||||2.000000
 Modified qos...
  high
 Modified qos...
  low
a loop is refused
normal|0|00:00:00|||cluster|||1.000000|||||||||||||||||
low|0|00:00:30|||cluster|NoReserve,NoDecay||1.000000||billing=7|mem=4G||||||node=60||cpu=2,license/tool=1||||||
high|0|00:00:00|low,normal||cluster|PartitionMinNodes,RequiresReservation||1.000000|||||||||||||||||
 Adding Account(s)
  b
 Settings
  Description     = Account Name
  Organization    = Parent/Account Name
 Associations
  A = b          C = scenario  
 Settings
  Fairshare     = parent
  GrpJobsAccrue            = 2
  GrpTRESMins   = billing=60
  GrpTRESRunMins= cpu=30
  GrpWall       = 1-00:00:00
  MaxJobsPrioAcc= 1
  MaxTRES       = billing=3
  MaxTRESMins   = cpu=20
  MinPrioThresh = 4
  Parent        = root
  Priority      = 5
 Associations =
  U = u1        A = b          C = scenario   P = p         
  U = u1        A = b          C = scenario   P = q         
 Non Default Settings
 Modified user associations...
  C = scenario   A = b                    U = u1        P = q
Account|User|Partition|Share|Priority|MaxJobs|GrpTRESMins|GrpTRESRunMins|GrpWall|GrpJobsAccrue|MaxJobsAccrue|MaxTRESMins|MaxTRES
b|u1|p|1|5||||||1|cpu=20|billing=3
b|u1|q|1|8|3|||||1|cpu=20|billing=3
b|||parent|5||billing=60|cpu=30|1-00:00:00|2|1|cpu=20|billing=3
 Deleting user associations...
  C = scenario   A = b          U = u1        P = p
b||
b|u1|q
license|tool|1001
submit own --uid=u1 -A b -p q -t 10
  own RUNNING q n1 cpus=1
submit none --uid=u1 -A b -p p -t 10
none refused: Invalid account or account/partition combination specified
submit long --uid=u1 -A b -p q -t 21
reasons: long=AssocMaxCpuMinutesPerJobLimit


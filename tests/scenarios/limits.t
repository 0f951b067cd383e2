=== limits qos-running
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n[1-4] CoresPerSocket=8 RealMemory=8000
PartitionName=p Nodes=n[1-4] Default=YES
[accounting.sacctmgr]
add qos jobs GrpJobs=3 MaxJobsPerUser=1 MaxJobsPerAccount=2
add qos cpus GrpTRES=cpu=8 MaxTRESPerUser=cpu=4 MaxTRESPerAccount=cpu=6
add qos nodes GrpTRES=node=2,mem=3000
add account a,b
add user user,u1,u2 Account=a QOS=normal,jobs,cpus,nodes
add user u3,u4 Account=b QOS=normal,jobs,cpus,nodes
[script]
for job in user user u1 u2 u3 u4; do queue "jobs$((++count))" -q jobs --uid=$job -w n1; pass 2; done; settle
reasons
end jobs1
reasons
submit c1 -q cpus -n 3
submit c2 -q cpus -n 2
submit c3 -q cpus -n 4 --uid=u1
submit c4 -q cpus -n 4 --uid=u3
submit c5 -q cpus -n 2 --uid=u4
submit n1 -q nodes -w 'n[3-4]'
submit n2 -q nodes -w n2
submit n3 -q nodes -w n4
submit n4 -q nodes -w n4 --mem=2000
reasons
end c1
end n1
reasons
---
  jobs1 RUNNING p n1 cpus=1
  jobs3 RUNNING p n1 cpus=1
  jobs5 RUNNING p n1 cpus=1
reasons: jobs2=QOSGrpJobsLimit jobs4=QOSGrpJobsLimit jobs6=QOSGrpJobsLimit
end jobs1
  jobs2 RUNNING p n1 cpus=1
reasons: jobs4=QOSGrpJobsLimit jobs6=QOSGrpJobsLimit
submit c1 -q cpus -n 3
  c1 RUNNING p n1 cpus=3
submit c2 -q cpus -n 2
submit c3 -q cpus -n 4 --uid=u1
submit c4 -q cpus -n 4 --uid=u3
  c4 RUNNING p n2 cpus=4
submit c5 -q cpus -n 2 --uid=u4
submit n1 -q nodes -w n[3-4]
  n1 RUNNING p n[3-4] cpus=1(x2)
submit n2 -q nodes -w n2
submit n3 -q nodes -w n4
  n3 RUNNING p n4 cpus=1
submit n4 -q nodes -w n4 --mem=2000
reasons: c2=QOSGrpCpuLimit c3=QOSGrpCpuLimit c5=QOSGrpCpuLimit jobs4=QOSGrpJobsLimit jobs6=QOSGrpJobsLimit n2=QOSGrpNodeLimit n4=QOSGrpMemLimit
end c1
  c2 RUNNING p n2 cpus=2
  c5 RUNNING p n2 cpus=2
end n1
  n4 RUNNING p n4 cpus=1
reasons: c3=QOSGrpCpuLimit jobs4=QOSGrpJobsLimit jobs6=QOSGrpJobsLimit n2=Resources

=== limits each-job
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES TRESBillingWeights="CPU=1,Mem=1G"
[accounting.sacctmgr]
add qos small MaxTRESPerJob=cpu=6,node=2 MaxTRESPerNode=cpu=3 MaxWall=2:00:00
add qos large MinTRESPerJob=cpu=8
add qos minutes MaxTRESMinsPerJob=cpu=100
add qos bill MaxTRESPerJob=billing=5
add qos deny MaxTRESPerJob=cpu=2 MaxTRESMinsPerJob=cpu=100 MaxSubmitJobsPerUser=2 Flags=DenyOnLimit
add account a MaxTRES=cpu=10 MaxWall=5:00:00
add user user Account=a QOS=normal,small,large,minutes,bill,deny
add user u1 Account=a MaxTRESMins=cpu=100 MaxTRESPerNode=cpu=2 MaxSubmitJobs=2
[script]
queue cpus -q small -n 7; queue nodes -q small -N 3; queue pernode -q small -N 1 -n 4; queue wall -q small -t 121
queue least -q large -n 7; queue minutes -q minutes -n 2; queue bill -q bill -n 2 --mem=4000
queue dear -q bill -n 3 --mem=4000
queue acpus -n 11; queue awall -t 301; queue aminutes --uid=u1 -n 2; queue apernode --uid=u1 -N 1 -n 3 -t 5
queue third --uid=u1
queue d1 -q deny -n 3 -t 5; queue d2 -q deny -n 2; queue d3 -q deny -H; queue d4 -q deny -H; queue d5 -q deny -H
settle
reasons
submit fits -q minutes -n 2 -t 50
submit overrides -q large -n 9
submit cheap -q bill -n 2 --mem=2048
---
third refused: AssocMaxSubmitJobLimit Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
d1 refused: QOSMaxCpuPerJobLimit Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
d2 refused: QOSMaxCpuMinutesPerJobLimit Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
d5 refused: QOSMaxSubmitJobPerUserLimit Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
  bill RUNNING p n1 cpus=2
reasons: acpus=AssocMaxCpuPerJobLimit aminutes=AssocMaxCpuMinutesPerJobLimit apernode=AssocMaxCpuPerNode awall=AssocMaxWallDurationPerJobLimit cpus=QOSMaxCpuPerJobLimit d3=JobHeldUser d4=JobHeldUser dear=QOSMaxBillingPerJob least=QOSMinCpuNotSatisfied minutes=QOSMaxCpuMinutesPerJobLimit nodes=QOSMaxNodePerJobLimit pernode=QOSMaxCpuPerNode wall=QOSMaxWallDurationPerJobLimit
submit fits -q minutes -n 2 -t 50
  fits RUNNING p n2 cpus=2
submit overrides -q large -n 9
  overrides RUNNING p n[2-4] cpus=2,4,3
submit cheap -q bill -n 2 --mem=2048

=== limits associations
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n[1-2] CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
PartitionName=q Nodes=n2 TRESBillingWeights="CPU=3"
[accounting.sacctmgr]
add account top GrpTRES=cpu=8 GrpSubmitJobs=7
add account a Parent=top GrpJobs=3 MaxJobs=2
add account b Parent=top
add account c GrpTRES=billing=10
add user user,u1 Account=a
add user u2 Account=b
add user u3 Account=c Partition=p MaxJobs=1
add user u3 Account=c Partition=q
add user u4 Account=c Partition=p
[script]
submit a1; submit a2; submit a3
submit b1 --uid=u1; submit b2 --uid=u1
submit c1 --uid=u2 -n 6; submit c2 --uid=u2 -n 2; submit c3 --uid=u2
submit p1 --uid=u3; submit p2 --uid=u3
submit q1 --uid=u3 -p q -n 2; submit q2 --uid=u3 -p q -n 2; submit q3 --uid=u3 -p q
submit stranger --uid=u4 -p q
reasons
end a1
end c2
end q1
reasons
---
submit a1
  a1 RUNNING p n1 cpus=1
submit a2
  a2 RUNNING p n1 cpus=1
submit a3
submit b1 --uid=u1
  b1 RUNNING p n1 cpus=1
submit b2 --uid=u1
submit c1 --uid=u2 -n 6
submit c2 --uid=u2 -n 2
  c2 RUNNING p n1 cpus=2
submit c3 --uid=u2
c3 refused: AssocGrpSubmitJobsLimit Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
submit p1 --uid=u3
  p1 RUNNING p n1 cpus=1
submit p2 --uid=u3
submit q1 --uid=u3 -p q -n 2
  q1 RUNNING q n2 cpus=2
submit q2 --uid=u3 -p q -n 2
submit q3 --uid=u3 -p q
  q3 RUNNING q n2 cpus=1
submit stranger --uid=u4 -p q
stranger refused: Invalid account or account/partition combination specified
reasons: a3=AssocMaxJobsLimit b2=AssocGrpJobsLimit c1=AssocGrpCpuLimit p2=AssocMaxJobsLimit q2=AssocGrpBilling
end a1
  a3 RUNNING p n1 cpus=1
end c2
end q1
  q2 RUNNING q n2 cpus=2
reasons: b2=AssocGrpJobsLimit c1=AssocGrpCpuLimit p2=AssocMaxJobsLimit

=== limits partition-qos
[slurm.conf]
EnforcePartLimits=ALL
AccountingStorageEnforce=associations,limits,qos
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES QOS=part MaxTime=100
PartitionName=q Nodes=n1 DenyQos=over DenyAccounts=b
PartitionName=r Nodes=n1
[accounting.sacctmgr]
add qos part MaxJobsPerUser=1
add qos own MaxJobsPerUser=3
add qos over MaxJobsPerUser=2 Flags=OverPartQOS,PartitionTimeLimit
add qos twice LimitFactor=2
add account a,b
add user user,u2 Account=a QOS=normal,own,over
add user u1 Account=b QOS=normal,twice GrpTRES=cpu=2
[script]
submit a -q own; submit b -q own
submit c -q over -t 200; submit d -q over; submit e -q over
submit long -t 200
submit denied -p q -q over --uid=u2
submit barred -p q --uid=u1
submit double -p r --uid=u1 -q twice -n 4
submit more -p r --uid=u1 -q twice
reasons
---
submit a -q own
  a RUNNING p n1 cpus=1
submit b -q own
submit c -q over -t 200
  c RUNNING p n1 cpus=1
submit d -q over
  d RUNNING p n1 cpus=1
submit e -q over
submit long -t 200
long refused: Requested time limit is invalid (missing or exceeds some limit)
submit denied -p q -q over --uid=u2
denied refused: Invalid qos specification
submit barred -p q --uid=u1
barred refused: Invalid account or account/partition combination specified
submit double -p r --uid=u1 -q twice -n 4
  double RUNNING r n1 cpus=4
submit more -p r --uid=u1 -q twice
reasons: b=QOSMaxJobsPerUserLimit e=QOSMaxJobsPerUserLimit more=AssocGrpCpuLimit

=== limits run-minutes
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add qos run GrpTRESRunMins=cpu=300
add account a
add account b GrpTRESRunMins=cpu=200
add user user Account=a QOS=normal,run
add user u1 Account=b
[script]
submit a -q run -n 2 -t 100
submit b -q run -n 2 -t 80
submit c -q run -n 1 -t 80
submit d --uid=u1 -n 4 -t 40
submit e --uid=u1 -n 1 -t 60
reasons
end a
end d
---
submit a -q run -n 2 -t 100
  a RUNNING p n1 cpus=2
submit b -q run -n 2 -t 80
submit c -q run -n 1 -t 80
  c RUNNING p n1 cpus=1
submit d --uid=u1 -n 4 -t 40
  d RUNNING p n1 cpus=4
submit e --uid=u1 -n 1 -t 60
reasons: b=QOSGrpCPURunMinutesLimit e=AssocGrpCPURunMinutesLimit
end a
  b RUNNING p n1 cpus=2
end d
  e RUNNING p n1 cpus=1

=== limits run-minutes-run-down
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a GrpTRESRunMins=cpu=100
add user user Account=a
[script]
submit a -n 10 -t 10
submit b -n 1 -t 12
wait_seconds 60
reasons
wait_seconds 60
---
submit a -n 10 -t 10
  a RUNNING p n1 cpus=10
submit b -n 1 -t 12
wait 60 s
reasons: b=AssocGrpCPURunMinutesLimit
wait 60 s
  b RUNNING p n1 cpus=1

=== limits minutes-safe
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos,safe
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add qos budget GrpTRESMins=billing=100
add qos wall GrpWall=100
add account a
add account b GrpTRESMins=cpu=100
add account c GrpWall=100
add user user Account=a QOS=normal,budget,wall
add user u1 Account=b
add user u2 Account=c
[script]
submit a --uid=u1 -n 10 -t 8
submit b --uid=u1 -n 1 -t 30
submit c --uid=u1 -n 1 -t 99
submit d -q budget -n 2 -t 40
submit e -q budget -n 1 -t 30
submit f -q wall -t 110
submit g --uid=u2 -t 110
reasons
end a
end b
reasons
---
submit a --uid=u1 -n 10 -t 8
  a RUNNING p n1 cpus=10
submit b --uid=u1 -n 1 -t 30
submit c --uid=u1 -n 1 -t 99
submit d -q budget -n 2 -t 40
  d RUNNING p n1 cpus=2
submit e -q budget -n 1 -t 30
submit f -q wall -t 110
submit g --uid=u2 -t 110
reasons: b=AssocGrpCPUMinutesLimit c=AssocGrpCPUMinutesLimit e=QOSGrpBillingMinutes f=QOSGrpWallLimit g=AssocGrpWallLimit
end a
  b RUNNING p n1 cpus=1
end b
reasons: c=AssocGrpCPUMinutesLimit e=QOSGrpBillingMinutes f=QOSGrpWallLimit g=AssocGrpWallLimit

=== limits minutes-spent
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityDecayHalfLife=0
PriorityUsageResetPeriod=NONE
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a GrpTRESMins=cpu=5
add account b
add user user Account=a
add user u1 Account=b
[script]
submit a -n 10
submit other --uid=u1
wait_seconds 100
submit b
reasons
---
submit a -n 10
  a RUNNING p n1 cpus=10
submit other --uid=u1
  other RUNNING p n1 cpus=1
wait 100 s
  a TIMEOUT
submit b
reasons: b=AssocGrpCPUMinutesLimit

=== limits accrue
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
PriorityWeightAge=1000
PriorityMaxAge=1
NodeName=n1
PartitionName=p Nodes=n1 Default=YES OverSubscribe=EXCLUSIVE
[accounting.sacctmgr]
add qos few MaxJobsAccruePerUser=2
add account a
add account b GrpJobsAccrue=1
add user user Account=a QOS=normal,few
add user u1,u2 Account=b
add user u3 Account=a MaxJobsAccrue=1
[script]
submit busy
for name in a b c; do queue $name -q few; done
queue d --uid=u1; queue e --uid=u2; queue f --uid=u3; queue g --uid=u3; queue h
pass 125
priorities
play_out
---
submit busy
  busy RUNNING p n1 cpus=4
~ JOBID PARTITION PRIORITY AGE ASSOC FAIRSHARE JOBSIZE PARTITION QOS NICE TRES
~ 2 p 1000 1000 0 0 0 0 0 0
~ 3 p 1000 1000 0 0 0 0 0 0
~ 4 p 1 0 0 0 0 0 0 0
~ 5 p 1000 1000 0 0 0 0 0 0
~ 6 p 1 0 0 0 0 0 0 0
~ 7 p 1000 1000 0 0 0 0 0 0
~ 8 p 1 0 0 0 0 0 0 0
~ 9 p 1000 1000 0 0 0 0 0 0
end busy
  a RUNNING p n1 cpus=4
end a
  b RUNNING p n1 cpus=4
end b
  d RUNNING p n1 cpus=4
end d
  f RUNNING p n1 cpus=4
end f
  h RUNNING p n1 cpus=4
end h
  c RUNNING p n1 cpus=4
end c
  e RUNNING p n1 cpus=4
end e
  g RUNNING p n1 cpus=4
end g

=== limits licenses
[slurm.conf]
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=license/solver,license/tool
Licenses=tool:4,solver
NodeName=n1 CoresPerSocket=16 RealMemory=16000
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add qos few MaxTRESPerUser=license/tool=1
add account a
add user user Account=a QOS=normal,few
[script]
submit a -L tool:2,solver
submit b -L tool:3
submit c -L solver
submit d -L tool -q few
submit e -L tool -q few
submit free
submit many -L tool:5
submit unknown -L other
reasons
scontrol show licenses
scontrol -o show licenses solver
field a Licenses TRES
field b Licenses TRES
end a
reasons
sacct -XnP -a -j "$(id a)" -o ReqTRES,AllocTRES
---
submit a -L tool:2,solver
  a RUNNING p n1 cpus=1
submit b -L tool:3
submit c -L solver
submit d -L tool -q few
  d RUNNING p n1 cpus=1
submit e -L tool -q few
submit free
  free RUNNING p n1 cpus=1
submit many -L tool:5
many refused: Invalid license specification
submit unknown -L other
unknown refused: Invalid license specification
reasons: b=Licenses c=Licenses e=QOSMaxLicensePerUser
LicenseName=solver
    Total=1 Used=1 Free=0 Reserved=0 Remote=no
LicenseName=tool
    Total=4 Used=3 Free=1 Reserved=0 Remote=no
LicenseName=solver Total=1 Used=1 Free=0 Reserved=0 Remote=no
a: TRES=cpu=1,mem=500M,node=1,billing=1,license/solver=1,license/tool=2 Licenses=tool:2,solver
b: TRES=cpu=1,mem=500M,node=1,billing=1,license/tool=3 Licenses=tool:3
end a
  b RUNNING p n1 cpus=1
  c RUNNING p n1 cpus=1
reasons: e=Licenses
billing=1,cpu=1,license/solver=1,license/tool=2,mem=500M,node=1|billing=1,cpu=1,license/solver=1,license/tool=2,mem=500M,node=1

=== limits not-enforced
[slurm.conf]
AccountingStorageEnforce=associations
NodeName=n1
PartitionName=p Nodes=n1 Default=YES
[accounting.sacctmgr]
add account a GrpJobs=1 MaxWall=10
add user user Account=a
[script]
submit a
submit b
submit c -A other
---
submit a
  a RUNNING p n1 cpus=1
submit b
  b RUNNING p n1 cpus=1
submit c -A other
c refused: Invalid account or account/partition combination specified


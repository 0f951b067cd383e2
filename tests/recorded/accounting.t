=== wilson sacct shows every field of a job and its steps
j=$(submit -J fields -n 2 -t 10 --mem=1536M -o out --wrap 'srun -n2 true; srun -n1 bash -c "exit 200"; exit 137'); until_state $j FAILED
until [ "$(sacct -nP -j $j -o State | grep -c FAILED)" = 3 ]; do sleep 0.1; done
sacct -e | md5sum; sacct -j $j -o all | head -2 | md5sum; sacct -j $j -l | head -2 | md5sum
sacct -P -j $j -o JobID,JobName,Account,Cluster,Partition,QOS,QOSRAW,State,ExitCode,DerivedExitCode,ReqMem,ReqTRES,AllocTRES,AllocNodes,ReqCPUS,NTasks,Timelimit,TimelimitRaw,Reason,Layout,ReqCPUFreq,ConsumedEnergy,WCKeyID,Suspended
for units in --units=G --units=K --noconvert; do sacct -nXP -j $j $units -o ReqMem,AllocTRES; done
sacct -j $j.0,$j.batch -b; sacct -X -j $j.0 -o jobn%-8 -o st%3,exit -b -n | cut -c1-9,14-; sacct -Xp -j $j -o jobname,ncpus --delimiter=';;'
SACCT_FORMAT=JobName,State sacct -X -j $j; sacct -B -j $j; sacct --env-vars -j $j
---
c9874d7cf7d9172a9666c08b11a3cb5f  -
460e15f2896bc992e20acdfbba5a888c  -
2dd48b900ca5f142a05f14e37d5d3669  -
JobID|JobName|Account|Cluster|Partition|QOS|QOSRAW|State|ExitCode|DerivedExitCode|ReqMem|ReqTRES|AllocTRES|AllocNodes|ReqCPUS|NTasks|Timelimit|TimelimitRaw|Reason|Layout|ReqCPUFreq|ConsumedEnergy|WCKeyID|Suspended
9000001|fields|project|wilson|wc_cpu|normal|1|FAILED|9:0|200:0|1.50G|billing=2,cpu=2,mem=1.50G,node=1|billing=2,cpu=2,mem=1.50G,node=1|1|2||00:10:00|10|None||Unknown||0|00:00:00
9000001.batch|batch|project|wilson||||FAILED|9:0||||cpu=2,mem=1.50G,node=1|1|2|1||||Unknown|0|0||00:00:00
9000001.0|true|project|wilson||||COMPLETED|0:0||||cpu=2,mem=1.50G,node=1|1|2|2||||Block|Unknown|0||00:00:00
9000001.1|bash|project|wilson||||FAILED|72:0||||cpu=2,mem=1.50G,node=1|1|2|1||||Cyclic|Unknown|0||00:00:00
1.50G|billing=2,cpu=2,mem=1.50G,node=1
1572864K|billing=2,cpu=2,mem=1572864K,node=1
1536M|billing=2,cpu=2,mem=1536M,node=1
JobID             State ExitCode 
------------ ---------- -------- 
9000001.bat+     FAILED      9:0 
9000001.0     COMPLETED      0:0 
fields        9:0 9000001          FAILED      9:0 
JobName;;NCPUS;;
fields;;2;;
   JobName      State 
---------- ---------- 
    fields     FAILED 
Batch Script for 9000001
--------------------------------------------------------------------------------
NONE

Environment used for 9000001 (must be batch to display)
--------------------------------------------------------------------------------
NONE

=== wilson sacct filters
a=$(submit -J pick -n 3 -t 7 -p wc_test -w wcwn091 -o out --wrap true); b=$(submit -J pick -H --wrap true); c=$(submit -J pick --begin=now+1hour --wrap true)
until_state $a COMPLETED; until_state $b PENDING; until_state $c PENDING
show() { echo "$*: $(sacct -nXP --name pick -o State,NCPUS "$@" | sort | xargs)"; }
show; show -E now+2hours; show -s PD; show -s CD; show -s CD -S now-1hour -E now; show -s CD -S now-1hour
show -I 3; show -I 4-9; show -i 1; show -k 7; show -k 5; show -k 5 -K 10; show -r wc_test; show -r wc_cpu
show -N 'wcwn[090-092]'; show -N wcwn001; show -A project; show -A other; show -q normal; show -a
sacct -nXP -j $b -j $c -o State,Reason,Start,NodeList; sacct -nXP -j $a -E now-1hour -o State; scancel $b $c
---
: COMPLETED|3
-E now+2hours: COMPLETED|3 PENDING|1
-s PD: 
-s CD: 
-s CD -S now-1hour -E now: COMPLETED|3
-s CD -S now-1hour: 
-I 3: COMPLETED|3
-I 4-9: 
-i 1: COMPLETED|3
-k 7: COMPLETED|3
-k 5: 
-k 5 -K 10: COMPLETED|3
-r wc_test: COMPLETED|3
-r wc_cpu: 
-N wcwn[090-092]: COMPLETED|3
-N wcwn001: 
-A project: COMPLETED|3
-A other: 
-q normal: COMPLETED|3
-a: COMPLETED|3
PENDING|JobHeldUser|Unknown|None assigned
PENDING|BeginTime|Unknown|None assigned

=== wilson sacct folds the waiting tasks of an array
j=$(submit -H -a 1-5%2 --wrap true); until_state $j PENDING; sacct -nP -j $j -o JobID,JobIDRaw,State,Eligible; scancel $j
---
9000001_[1-5%2]|9000001|PENDING|Unknown

=== wilson sacct refuses bad values
for options in '-s foo' '-s CG' '-j foo' '-S foo' '-S 2030-01-02 -E 2030-01-01' '-u nosuchuser' '-g nosuchgroup' '-q nope' foo '-i x' -c -B --env-vars '-B --env-vars -j 1' --units=x '-o name'; do sacct $options; echo $?; done
---
sacct: fatal: unrecognized job state value 'foo'
1
sacct: fatal: job state CG is not supported / accounted
1
sacct: fatal: Bad job/step specified: foo
1
Invalid time specification (pos=0): foo
1
sacct: error: Start time (YYYY-MM-DDThh:mm:ss) requested is after end time (YYYY-MM-DDThh:mm:ss).
1
sacct: error: Invalid user id: nosuchuser
1
sacct: error: Invalid group id: nosuchgroup
1
sacct: error: You gave a bad qos 'nope'. Valid QOS's are normal
sacct: fatal: problem processing qos list
1
sacct: error: Unknown arguments:
sacct: error:  foo
1
sacct: error: Invalid numeric value "x" for requested node range.
1
Slurm job completion is disabled
1
sacct: fatal: When requesting job scripts you must also request specific jobs with the '-j' option.
1
sacct: fatal: When requesting job environment you must also request specific jobs with the '-j' option.
1
sacct: fatal: Options --batch-script and --env-vars are mutually exclusive
1
sacct: error: Invalid unit type 'x'. Possible options are 'KMGTP'
sacct: fatal: Invalid unit type
1
sacct: error: Invalid field requested: "name"
1

=== wilson sacctmgr shows accounts, users and QOS
sacctmgr show account; sacctmgr show tres; sacctmgr -p show qos; sacctmgr list qos normal format=name%-5,prio%3,descr,id,maxcpus,maxsubmit,flags; sacctmgr show cluster
sacctmgr -P show assoc where account=project | cut -d'|' -f1,2,4-; sacctmgr show assoc tree format=account,share,parentname,id,qos,defaultqos
sacctmgr -sP show user "$(id -un)" | cut -d'|' -f2-; sacctmgr -P show account project withassoc | cut -d'|' -f1-5,7-
sacctmgr -nP show assoc user="$(id -un)" format=cluster,acc; printf 'show qos format=name\nquit\n' | sacctmgr -n
---
   Account                Descr                  Org 
---------- -------------------- -------------------- 
   project              project              project 
      root default root account                 root 
    Type            Name     ID 
-------- --------------- ------ 
     cpu                      1 
     mem                      2 
  energy                      3 
    node                      4 
 billing                      5 
      fs            disk      6 
    vmem                      7 
   pages                      8 
    gres             gpu   1001 
Name|Priority|GraceTime|Preempt|PreemptExemptTime|PreemptMode|Flags|UsageThres|UsageFactor|GrpTRES|GrpTRESMins|GrpTRESRunMins|GrpJobs|GrpSubmit|GrpWall|MaxTRES|MaxTRESPerNode|MaxTRESMins|MaxWall|MaxTRESPU|MaxJobsPU|MaxSubmitPU|MaxTRESPA|MaxJobsPA|MaxSubmitPA|MinTRES|
normal|0|00:00:00|||cluster|DenyOnLimit||1.000000||||||||||||||||||
Name  Pri                Descr     ID  MaxCPUs MaxSubmit                Flags 
----- --- -------------------- ------ -------- --------- -------------------- 
norm+   0   Normal QOS default      1                             DenyOnLimit 
   Cluster     ControlHost  ControlPort   RPC     Share GrpJobs       GrpTRES GrpSubmit MaxJobs       MaxTRES MaxSubmit     MaxWall                  QOS   Def QOS 
---------- --------------- ------------ ----- --------- ------- ------------- --------- ------- ------------- --------- ----------- -------------------- --------- 
    wilson       127.0.0.1         6817  9728         1                                                                                           normal           
Cluster|Account|Partition|Share|Priority|GrpJobs|GrpTRES|GrpSubmit|GrpWall|GrpTRESMins|MaxJobs|MaxTRES|MaxTRESPerNode|MaxSubmit|MaxWall|MaxTRESMins|QOS|Def QOS|GrpTRESRunMins
wilson|project||1|||||||||||||normal||
wilson|project||1|||||||||||||normal|normal|
Account                  Share ParentName     ID                  QOS   Def QOS 
-------------------- --------- ---------- ------ -------------------- --------- 
root                         1                 1               normal           
 root                        1                 2               normal           
 project                     1       root      3               normal           
  project                    1                 4               normal    normal 
Def Acct|Admin|Cluster|Account|Partition|Share|Priority|MaxJobs|MaxNodes|MaxCPUs|MaxSubmit|MaxWall|MaxCPUMins|QOS|Def QOS
project|None|wilson|project||1||||||||normal|normal
Account|Descr|Org|Cluster|ParentName|Share|Priority|GrpJobs|GrpNodes|GrpCPUs|GrpMem|GrpSubmit|GrpWall|GrpCPUMins|MaxJobs|MaxNodes|MaxCPUs|MaxSubmit|MaxWall|MaxCPUMins|QOS|Def QOS
project|project|project|wilson|root|1|||||||||||||||normal|
project|project|project|wilson||1|||||||||||||||normal|normal
wilson|project
sacctmgr: show qos format=name
    normal 
sacctmgr: quit

=== wilson sacctmgr refuses bad words
for words in foo show 'show foo' 'show qos format=foo' 'show qos foo=1' 'show user foo=1' '-i add account' '-i add qos normal' '-i add account sub parent=nope' '-i add user someone account=nope' '-i add user someone' '-i modify qos normal' '-i modify qos normal set foo=1' '-i modify qos normal set flags=foo' '-i modify qos normal set maxwall=x' '-i modify qos normal set maxtres=foo=1' '-i modify account project set maxjobs=x' '-i delete user'; do sacctmgr $words; echo $?; done
---
invalid keyword: foo
1
No valid entity in list command
Input line must include "Account", "Association", "Cluster", "Configuration",
"Event", "Federation", "Problem", "QOS", "Resource", "Reservation",
"RunAwayJobs", "Stats", "Transaction", "TRES", "User", or "WCKey"
1
No valid entity in list command
Input line must include "Account", "Association", "Cluster", "Configuration",
"Event", "Federation", "Problem", "QOS", "Resource", "Reservation",
"RunAwayJobs", "Stats", "Transaction", "TRES", "User", or "WCKey"
1
Unknown field 'foo'
1
 Unknown condition: foo=1
 Use keyword 'set' to modify SLURM_PRINT_VALUE
1
 Unknown condition: foo=1
 Use keyword 'set' to modify value
1
 Need name of account to add.
1
 Nothing new added.
1
 Parent account 'nope' doesn't exist on cluster wilson
        Contact your admin to add this account.
 No associations created.
1
 This account 'nope' doesn't exist.
        Contact your admin to add this account.
 No associations or wckeys created.
1
 Need name of account to add user to.
1
 You didn't give me anything to set
1
 Unknown option: foo=1
 Use keyword 'where' to modify condition
1
 Unknown QOS flag used in:
  'foo'
 Valid QOS flags are
  'DenyOnLimit,EnforceUsageThreshold,NoReserve,PartitionMaxNodes,PartitionMinNodes,OverPartQOS,PartitionTimeLimit,RequiresReservation,NoDecay,UsageFactorSafe'
1
 Bad MaxWall time format: maxwall=x
1
sacctmgr: error: slurmdb_format_tres_str: no TRES known by type foo
1
sacctmgr: error: Invalid value for MaxJobs (x)
 Unknown option: maxjobs=x
 Use keyword 'where' to modify condition
1
 No conditions given to remove, not executing.
1

=== wilson sshare shows the tree
sshare -o Account,RawShares,NormShares; sshare -aP -o Account,ID,Cluster,GrpTRESMins; sshare -nU -o acc,rawsh; sshare -A project -p -o Account; sshare -lm | head -2; sshare -e; sshare -o foo; echo $?
---
Account               RawShares  NormShares 
-------------------- ---------- ----------- 
root                               0.000000 
 project                      1    0.500000 
  project                     1    1.000000 
Account|ID|Cluster|GrpTRESMins
root|1|wilson|
 root|2|wilson|
 project|3|wilson|
  project|4|wilson|
project                       1 
Account|
project|
 project|
Account                    User    Partition  RawShares  NormShares    RawUsage   NormUsage  EffectvUsage  FairShare    LevelFS                    GrpTRESMins                    TRESRunMins 
-------------------- ---------- ------------ ---------- ----------- ----------- ----------- ------------- ---------- ---------- ------------------------------ ------------------------------ 
Account           Cluster           EffectvUsage      FairShare        
GrpTRESMins       GrpTRESRaw        ID                LevelFS          
NormShares        NormUsage         Partition         RawShares        
RawUsage          TRESRunMins       User             
sshare: error: Invalid field requested: "foo"
1

=== wilson sprio shows jobs that wait in the queue
a=$(submit -w wcwn100 -p wc_test --exclusive -o out --wrap 'sleep 100'); until_state $a RUNNING
b=$(submit -w wcwn100 -p wc_test --nice=7 -a 1-3 --wrap true); c=$(submit -H --wrap true); d=$(submit -d afterok:$a --wrap true)
until sprio -j $b | grep -q wc_test; do sleep 0.1; done
sprio -j $b,$c,$d -o '%.15i %9r %.6N %.4S %.4Q %q %j|'; sprio -j $a; sprio -j x; echo $?
for options in -w -lw -nw -hw; do sprio $options; done; sprio -l -p wc_gpu; sprio -ln -p wc_gpu; scancel $b $c $d $a
---
          JOBID PARTITION   NICE SITE  QOS QOS JOBSIZE|
        9000001 wc_test        7    0    0 0.0000000 0.0000000|
Unable to find jobs matching user/id(s) specified
sprio: error: Invalid job id: x
1
          JOBID PARTITION   PRIORITY       SITE        AGE  FAIRSHARE        QOS
        Weights                               1       1000       1000      10000
          JOBID PARTITION     USER   PRIORITY       SITE        AGE      ASSOC  FAIRSHARE    JOBSIZE  PARTITION        QOS        NICE                 TRES
        Weights                                        1       1000          0       1000          0          0      10000                           (null)
          JOBID PARTITION PRIORITY   AGE        FAIRSHARE  QOS       
        Weights                      1000       1000       10000     
        Weights                               1       1000       1000      10000
          JOBID PARTITION     USER   PRIORITY       SITE        AGE      ASSOC  FAIRSHARE    JOBSIZE  PARTITION        QOS        NICE                 TRES
          JOBID PARTITION     USER PRIORITY   AGE        ASSOC      FAIRSHARE  JOBSIZE    PARTITION  QOS        TRES                

=== wilson sreport of a time before the cluster
for report in 'cluster util' 'cluster accountutilizationbyuser tree' 'cluster UserUtilizationByAccount -t hourper -T cpu,mem' 'user top topcount=3 -P -t percent'; do sreport $report start=2020-01-01 end=2020-01-02T10:40; done
for words in foo cluster 'cluster foo' '-T foo cluster util'; do sreport $words; echo $?; done
---
--------------------------------------------------------------------------------
Cluster Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss
Usage reported in CPU Minutes
--------------------------------------------------------------------------------
  Cluster Allocate     Down PLND Dow     Idle  Planned Reported 
--------- -------- -------- -------- -------- -------- -------- 
--------------------------------------------------------------------------------
Cluster/Account/User Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (126000 secs)
Usage reported in CPU Minutes
--------------------------------------------------------------------------------
  Cluster Account                  Login     Proper Name     Used   Energy 
--------- -------------------- --------- --------------- -------- -------- 
--------------------------------------------------------------------------------
Cluster/User/Account Utilization YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (126000 secs)
Usage reported in TRES Hours/Percentage of Total
--------------------------------------------------------------------------------
  Cluster     Login     Proper Name         Account      TRES Name              Used 
--------- --------- --------------- --------------- -------------- ----------------- 
--------------------------------------------------------------------------------
Top 3 Users YYYY-MM-DDThh:mm:ss - YYYY-MM-DDThh:mm:ss (126000 secs)
Usage reported in Percentage of Total
--------------------------------------------------------------------------------
Cluster|Login|Proper Name|Account|Used|Energy
invalid keyword: foo
1
too few arguments for keyword:cluster
1
Not valid report foo
Valid cluster reports are, "AccountUtilizationByUser", "UserUtilizationByAccount", "UserUtilizationByWckey", "Utilization", and "WCKeyUtilizationByUser"
1
sreport: fatal: No valid TRES given
1


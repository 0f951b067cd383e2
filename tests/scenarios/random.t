=== random seed1
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
PartitionName=p Nodes=n[01-08] Default=YES
[script]
submit j1 -N 1 --exclusive -t 285
submit j2 -N 1 -n 2 --mem=500 -t 1110
submit j3 -N 5 --ntasks-per-node=3 -t 150
submit j4 -N 1 -n 4 -t 510
submit j5 -n 2 -t 255
submit j6 -N 2 --exclusive -t 975
submit j7 -N 1 -n 2 --mem=1500 -t 885
end j1
submit j8 -N 6 --ntasks-per-node=4 -t 930
submit j9 -n 17 -t 1275
submit j10 -N 6 --ntasks-per-node=1 -t 750
submit j11 -n 3 -t 420
submit j12 -n 3 -c 3 -t 210
end j9
end j4
submit j13 -N 6 --exclusive -t 960
end j2
end j7
submit j14 -N 1 -n 3 -t 75
submit j15 -N 2 -n 7 -t 765
submit j16 -N 5 --ntasks-per-node=1 -t 855
end j5
submit j17 -N 2 --ntasks-per-node=4 -t 30
end j8
submit j18 -n 4 -c 3 -t 1305
end j14
end j3
end j11
end j10
end j13
submit j19 -N 4 --ntasks-per-node=3 -t 540
submit j20 -n 2 -c 2 -t 465
submit j21 -n 6 -c 3 -t 225
submit j22 -N 1 -n 4 -t 630
end j18
end j12
submit j23 -N 1 -n 1 --mem=500 -t 1200
end j15
end j17
submit j24 -N 3 --ntasks-per-node=3 -t 60
---
submit j1 -N 1 --exclusive -t 285
  j1 RUNNING p n01 cpus=4
submit j2 -N 1 -n 2 --mem=500 -t 1110
  j2 RUNNING p n02 cpus=2
submit j3 -N 5 --ntasks-per-node=3 -t 150
  j3 RUNNING p n[03-07] cpus=3(x5)
submit j4 -N 1 -n 4 -t 510
  j4 RUNNING p n08 cpus=4
submit j5 -n 2 -t 255
  j5 RUNNING p n02 cpus=2
submit j6 -N 2 --exclusive -t 975
submit j7 -N 1 -n 2 --mem=1500 -t 885
end j1
submit j8 -N 6 --ntasks-per-node=4 -t 930
submit j9 -n 17 -t 1275
submit j10 -N 6 --ntasks-per-node=1 -t 750
submit j11 -n 3 -t 420
submit j12 -n 3 -c 3 -t 210
end j9
end j4
  j6 RUNNING p n[01,08] cpus=4(x2)
submit j13 -N 6 --exclusive -t 960
end j2
  j7 RUNNING p n02 cpus=2
end j7
submit j14 -N 1 -n 3 -t 75
submit j15 -N 2 -n 7 -t 765
submit j16 -N 5 --ntasks-per-node=1 -t 855
end j5
submit j17 -N 2 --ntasks-per-node=4 -t 30
end j8
  j10 RUNNING p n[02-07] cpus=1(x6)
  j11 RUNNING p n02 cpus=3
submit j18 -n 4 -c 3 -t 1305
end j14
end j3
  j12 RUNNING p n[03-05] cpus=3(x3)
end j11
end j10
end j13
  j15 RUNNING p n[02,06] cpus=4,3
  j16 RUNNING p n[03-07] cpus=1(x5)
submit j19 -N 4 --ntasks-per-node=3 -t 540
submit j20 -n 2 -c 2 -t 465
submit j21 -n 6 -c 3 -t 225
submit j22 -N 1 -n 4 -t 630
end j18
end j12
submit j23 -N 1 -n 1 --mem=500 -t 1200
end j15
end j17
  j19 RUNNING p n[02-05] cpus=3(x4)
  j20 RUNNING p n[06-07] cpus=2(x2)
submit j24 -N 3 --ntasks-per-node=3 -t 60

=== random seed2-weights
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[01-02] Weight=1
NodeName=n[03-04] Weight=1
NodeName=n[05-06] Weight=1
NodeName=n[07-08] Weight=2
NodeName=n[09-10] Weight=1
NodeName=n[11-12] Weight=2
PartitionName=p Nodes=n[01-12] Default=YES
[script]
submit j1 -N 2 --ntasks-per-node=2 -t 510
submit j2 -N 1 -n 2 --mem=1500 -t 1185
submit j3 -N 1 -n 2 --mem=3000 -t 435
submit j4 -N 6 -n 21 -t 1380
submit j5 -N 1 -n 1 --mem=1500 -t 90
submit j6 -n 9 -c 2 -t 1140
submit j7 -N 1 -n 3 --mem=1500 -t 330
end j7
submit j8 -N 1 -n 1 -t 855
submit j9 -N 1 -n 1 --mem=1500 -t 1245
end j1
submit j10 -N 2 --exclusive -t 780
end j2
submit j11 -n 2 -t 1005
end j5
end j3
end j8
submit j12 -N 1 -n 4 -t 735
submit j13 -N 9 -n 24 -t 1065
end j4
submit j14 -N 6 -n 21 -t 870
submit j15 -N 1 -n 3 --mem=500 -t 990
end j6
end j10
end j13
submit j16 -N 6 -n 13 -t 540
end j11
submit j17 -n 9 -t 1335
submit j18 -N 2 --exclusive -t 75
end j12
submit j19 -N 1 -n 1 -t 720
submit j20 -n 4 -c 3 -t 915
end j9
submit j21 -n 9 -c 2 -t 630
end j18
submit j22 -N 1 -n 2 --mem=500 -t 750
end j14
submit j23 -N 5 --exclusive -t 840
submit j24 -N 1 --ntasks-per-node=3 -t 1035
end j21
---
submit j1 -N 2 --ntasks-per-node=2 -t 510
  j1 RUNNING p n[09-10] cpus=2(x2)
submit j2 -N 1 -n 2 --mem=1500 -t 1185
  j2 RUNNING p n09 cpus=2
submit j3 -N 1 -n 2 --mem=3000 -t 435
  j3 RUNNING p n10 cpus=2
submit j4 -N 6 -n 21 -t 1380
  j4 RUNNING p n[01-06] cpus=4(x5),1
submit j5 -N 1 -n 1 --mem=1500 -t 90
  j5 RUNNING p n06 cpus=1
submit j6 -n 9 -c 2 -t 1140
  j6 RUNNING p n[06-08,11-12] cpus=2,4(x4)
submit j7 -N 1 -n 3 --mem=1500 -t 330
end j7
submit j8 -N 1 -n 1 -t 855
submit j9 -N 1 -n 1 --mem=1500 -t 1245
end j1
  j8 RUNNING p n09 cpus=1
  j9 RUNNING p n09 cpus=1
submit j10 -N 2 --exclusive -t 780
end j2
submit j11 -n 2 -t 1005
end j5
end j3
end j8
submit j12 -N 1 -n 4 -t 735
submit j13 -N 9 -n 24 -t 1065
end j4
  j10 RUNNING p n[01-02] cpus=4(x2)
  j11 RUNNING p n09 cpus=2
  j12 RUNNING p n10 cpus=4
submit j14 -N 6 -n 21 -t 870
submit j15 -N 1 -n 3 --mem=500 -t 990
end j6
  j13 RUNNING p n[03-09,11-12] cpus=4(x5),1(x4)
end j10
end j13
  j14 RUNNING p n[01-06] cpus=4(x5),1
  j15 RUNNING p n06 cpus=3
submit j16 -N 6 -n 13 -t 540
end j11
submit j17 -n 9 -t 1335
submit j18 -N 2 --exclusive -t 75
end j12
  j16 RUNNING p n[07-12] cpus=3,1,3,4,1(x2)
  j17 RUNNING p n[08,11-12] cpus=3(x3)
submit j19 -N 1 -n 1 -t 720
submit j20 -n 4 -c 3 -t 915
end j9
submit j21 -n 9 -c 2 -t 630
end j18
  j19 RUNNING p n09 cpus=1
submit j22 -N 1 -n 2 --mem=500 -t 750
end j14
  j20 RUNNING p n[01-04] cpus=3(x4)
submit j23 -N 5 --exclusive -t 840
submit j24 -N 1 --ntasks-per-node=3 -t 1035
end j21
  j22 RUNNING p n05 cpus=2

=== random seed3-topology
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
PartitionName=p Nodes=n[01-12] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=top Switches=leaf[0-2]
[script]
submit j1 -n 2 -c 3 -t 480
submit j2 -N 1 -n 3 --mem=1500 -t 1155
submit j3 -n 6 -t 1065
submit j4 -N 3 -n 7 -t 270
submit j5 -N 9 -n 27 -t 735
submit j6 -n 5 -t 1185
submit j7 -n 2 -t 930
submit j8 -n 1 -c 3 -t 1230
submit j9 -n 6 -c 1 -t 1140
submit j10 -N 1 -n 2 --mem=500 -t 150
end j6
submit j11 -n 2 -c 3 -t 1320
submit j12 -N 1 -n 4 -t 45
end j5
end j8
end j9
end j3
end j11
submit j13 -n 10 -t 1305
end j1
end j7
submit j14 -n 3 -c 1 -t 525
submit j15 -N 3 --ntasks-per-node=4 -t 1080
submit j16 -n 8 -t 465
end j4
submit j17 -N 1 -n 2 --mem=3000 -t 390
end j14
submit j18 -N 1 -n 2 -t 1215
end j12
submit j19 -n 6 -t 1365
submit j20 -n 1 -c 1 -t 1245
submit j21 -N 6 -n 7 -t 1275
submit j22 -N 3 --exclusive -t 780
submit j23 -N 2 --exclusive -t 315
end j16
end j2
submit j24 -n 6 -c 2 -t 1170
---
submit j1 -n 2 -c 3 -t 480
  j1 RUNNING p n[01-02] cpus=3(x2)
submit j2 -N 1 -n 3 --mem=1500 -t 1155
  j2 RUNNING p n03 cpus=3
submit j3 -n 6 -t 1065
  j3 RUNNING p n[01-04] cpus=1(x3),3
submit j4 -N 3 -n 7 -t 270
  j4 RUNNING p n[05-07] cpus=4,2,1
submit j5 -N 9 -n 27 -t 735
submit j6 -n 5 -t 1185
submit j7 -n 2 -t 930
submit j8 -n 1 -c 3 -t 1230
submit j9 -n 6 -c 1 -t 1140
submit j10 -N 1 -n 2 --mem=500 -t 150
end j6
submit j11 -n 2 -c 3 -t 1320
submit j12 -N 1 -n 4 -t 45
end j5
  j7 RUNNING p n[04,06] cpus=1(x2)
  j8 RUNNING p n07 cpus=3
  j9 RUNNING p n[06,08-09] cpus=1,4,1
  j10 RUNNING p n09 cpus=2
  j11 RUNNING p n[10-11] cpus=3(x2)
  j12 RUNNING p n12 cpus=4
end j8
end j9
end j3
end j11
submit j13 -n 10 -t 1305
  j13 RUNNING p n[06-09] cpus=1,3,4,2
end j1
end j7
submit j14 -n 3 -c 1 -t 525
  j14 RUNNING p n[06,10] cpus=1,2
submit j15 -N 3 --ntasks-per-node=4 -t 1080
  j15 RUNNING p n[01-02,04] cpus=4(x3)
submit j16 -n 8 -t 465
end j4
  j16 RUNNING p n[03,05,10-11] cpus=1(x2),2,4
submit j17 -N 1 -n 2 --mem=3000 -t 390
  j17 RUNNING p n05 cpus=2
end j14
submit j18 -N 1 -n 2 -t 1215
  j18 RUNNING p n06 cpus=2
end j12
submit j19 -n 6 -t 1365
  j19 RUNNING p n[10,12] cpus=2,4
submit j20 -n 1 -c 1 -t 1245
  j20 RUNNING p n05 cpus=1
submit j21 -N 6 -n 7 -t 1275
submit j22 -N 3 --exclusive -t 780
submit j23 -N 2 --exclusive -t 315
end j16
  j21 RUNNING p n[03,05-07,10-11] cpus=1(x4),2,1
end j2
submit j24 -n 6 -c 2 -t 1170

=== random seed4-topology-weights
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-02] Weight=1
NodeName=n[03-04] Weight=2
NodeName=n[05-06] Weight=1
NodeName=n[07-08] Weight=3
NodeName=n[09-10] Weight=3
NodeName=n[11-12] Weight=1
NodeName=n[13-14] Weight=1
NodeName=n[15-16] Weight=1
PartitionName=p Nodes=n[01-16] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=leaf3 Nodes=n[13-16]
SwitchName=top Switches=leaf[0-3]
[script]
submit j1 -n 4 -c 2 -t 60
submit j2 -n 1 -c 1 -t 795
submit j3 -N 4 --exclusive -t 1080
submit j4 -N 5 --ntasks-per-node=3 -t 585
submit j5 -N 4 -n 14 -t 135
submit j6 -N 1 -n 1 --mem=500 -t 450
submit j7 -N 3 --exclusive -t 1020
end j3
end j4
submit j8 -n 1 -c 1 -t 1050
end j5
submit j9 -N 5 -n 9 -t 720
end j1
submit j10 -n 3 -t 555
submit j11 -N 4 --ntasks-per-node=2 -t 360
end j2
submit j12 -n 1 -t 225
submit j13 -N 5 --ntasks-per-node=2 -t 525
submit j14 -N 5 --exclusive -t 435
end j10
end j9
submit j15 -n 3 -c 2 -t 75
submit j16 -N 1 --ntasks-per-node=4 -t 1215
submit j17 -N 1 -n 1 --mem=3000 -t 540
end j13
submit j18 -N 1 -n 2 -t 390
end j8
submit j19 -n 4 -c 1 -t 345
end j7
submit j20 -n 2 -c 3 -t 615
submit j21 -N 6 --exclusive -t 1350
submit j22 -N 6 --exclusive -t 735
end j11
end j19
submit j23 -N 2 --exclusive -t 195
end j17
submit j24 -N 1 -n 3 --mem=500 -t 675
end j20
end j14
---
submit j1 -n 4 -c 2 -t 60
  j1 RUNNING p n[01-02] cpus=4(x2)
submit j2 -n 1 -c 1 -t 795
  j2 RUNNING p n05 cpus=1
submit j3 -N 4 --exclusive -t 1080
  j3 RUNNING p n[13-16] cpus=4(x4)
submit j4 -N 5 --ntasks-per-node=3 -t 585
  j4 RUNNING p n[03,05-06,11-12] cpus=3(x5)
submit j5 -N 4 -n 14 -t 135
  j5 RUNNING p n[04,07-09] cpus=4(x3),2
submit j6 -N 1 -n 1 --mem=500 -t 450
  j6 RUNNING p n06 cpus=1
submit j7 -N 3 --exclusive -t 1020
end j3
  j7 RUNNING p n[13-15] cpus=4(x3)
end j4
submit j8 -n 1 -c 1 -t 1050
  j8 RUNNING p n16 cpus=1
end j5
submit j9 -N 5 -n 9 -t 720
  j9 RUNNING p n[05-06,11-12,16] cpus=3(x2),1(x3)
end j1
submit j10 -n 3 -t 555
  j10 RUNNING p n[01,16] cpus=1,2
submit j11 -N 4 --ntasks-per-node=2 -t 360
  j11 RUNNING p n[01-02,11-12] cpus=2(x4)
end j2
submit j12 -n 1 -t 225
  j12 RUNNING p n05 cpus=1
submit j13 -N 5 --ntasks-per-node=2 -t 525
  j13 RUNNING p n[02-04,07-08] cpus=2(x5)
submit j14 -N 5 --exclusive -t 435
end j10
end j9
submit j15 -n 3 -c 2 -t 75
submit j16 -N 1 --ntasks-per-node=4 -t 1215
submit j17 -N 1 -n 1 --mem=3000 -t 540
end j13
  j14 RUNNING p n[03-04,07-09] cpus=4(x5)
  j15 RUNNING p n[01-02,16] cpus=2(x3)
  j16 RUNNING p n10 cpus=4
  j17 RUNNING p n05 cpus=1
submit j18 -N 1 -n 2 -t 390
  j18 RUNNING p n06 cpus=2
end j8
submit j19 -n 4 -c 1 -t 345
  j19 RUNNING p n[05-06,16] cpus=1(x2),2
end j7
submit j20 -n 2 -c 3 -t 615
  j20 RUNNING p n[13-14] cpus=3(x2)
submit j21 -N 6 --exclusive -t 1350
submit j22 -N 6 --exclusive -t 735
end j11
end j19
submit j23 -N 2 --exclusive -t 195
end j17
submit j24 -N 1 -n 3 --mem=500 -t 675
end j20
end j14
  j21 RUNNING p n[03,11-15] cpus=4(x6)

=== random seed5-backfill-whole_nodes
[slurm.conf]
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
PartitionName=p Nodes=n[01-08] Default=YES
[script]
submit j1 -N 2 --exclusive -t 1215
submit j2 -N 2 --exclusive -t 510
submit j3 -N 2 --exclusive -t 705
submit j4 -N 2 --exclusive -t 1350
submit j5 -N 1 --exclusive -t 1275
end j2
submit j6 -N 2 --exclusive -t 1035
submit j7 -N 3 --exclusive -t 75
submit j8 -N 6 --exclusive -t 915
submit j9 -N 2 --exclusive -t 495
end j6
end j4
submit j10 -N 2 --exclusive -t 120
submit j11 -N 1 --exclusive -t 330
submit j12 -N 3 --exclusive -t 240
end j3
submit j13 -N 3 --exclusive -t 735
end j10
end j13
end j1
end j8
submit j14 -N 1 --exclusive -t 930
submit j15 -N 4 --exclusive -t 1335
submit j16 -N 4 --exclusive -t 750
end j5
end j9
end j11
submit j17 -N 6 --exclusive -t 1065
submit j18 -N 6 --exclusive -t 225
submit j19 -N 5 --exclusive -t 1125
end j16
end j7
submit j20 -N 3 --exclusive -t 1185
submit j21 -N 6 --exclusive -t 45
submit j22 -N 2 --exclusive -t 435
submit j23 -N 3 --exclusive -t 810
submit j24 -N 1 --exclusive -t 555
end j19
end j14
end j20
end j12
---
submit j1 -N 2 --exclusive -t 1215
  j1 RUNNING p n[01-02] cpus=4(x2)
submit j2 -N 2 --exclusive -t 510
  j2 RUNNING p n[03-04] cpus=4(x2)
submit j3 -N 2 --exclusive -t 705
  j3 RUNNING p n[05-06] cpus=4(x2)
submit j4 -N 2 --exclusive -t 1350
  j4 RUNNING p n[07-08] cpus=4(x2)
submit j5 -N 1 --exclusive -t 1275
end j2
  j5 RUNNING p n03 cpus=4
submit j6 -N 2 --exclusive -t 1035
submit j7 -N 3 --exclusive -t 75
submit j8 -N 6 --exclusive -t 915
submit j9 -N 2 --exclusive -t 495
end j6
end j4
  j7 RUNNING p n[04,07-08] cpus=4(x3)
submit j10 -N 2 --exclusive -t 120
submit j11 -N 1 --exclusive -t 330
submit j12 -N 3 --exclusive -t 240
end j3
  j9 RUNNING p n[05-06] cpus=4(x2)
submit j13 -N 3 --exclusive -t 735
end j10
end j13
end j1
  j11 RUNNING p n01 cpus=4
end j8
submit j14 -N 1 --exclusive -t 930
submit j15 -N 4 --exclusive -t 1335
submit j16 -N 4 --exclusive -t 750
end j5
end j9
  j12 RUNNING p n[02-03,05] cpus=4(x3)
  j14 RUNNING p n06 cpus=4
end j11
submit j17 -N 6 --exclusive -t 1065
submit j18 -N 6 --exclusive -t 225
submit j19 -N 5 --exclusive -t 1125
end j16
end j7
  j15 RUNNING p n[01,04,07-08] cpus=4(x4)
submit j20 -N 3 --exclusive -t 1185
submit j21 -N 6 --exclusive -t 45
submit j22 -N 2 --exclusive -t 435
submit j23 -N 3 --exclusive -t 810
submit j24 -N 1 --exclusive -t 555
end j19
end j14
  j24 RUNNING p n06 cpus=4
end j20
end j12
  j22 RUNNING p n[02-03] cpus=4(x2)

=== random seed6-backfill
[slurm.conf]
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
PartitionName=p Nodes=n[01-08] Default=YES
[script]
submit j1 -N 1 -n 2 --mem=1500 -t 1125
submit j2 -N 2 -n 2 -t 180
submit j3 -N 2 -n 7 -t 960
submit j4 -N 6 --exclusive -t 525
submit j5 -N 3 --ntasks-per-node=2 -t 90
submit j6 -N 1 -n 2 --mem=3000 -t 30
submit j7 -n 7 -t 300
end j2
submit j8 -n 1 -t 1290
submit j9 -N 1 --ntasks-per-node=4 -t 1155
submit j10 -N 5 -n 10 -t 930
submit j11 -n 4 -t 735
submit j12 -N 6 --ntasks-per-node=4 -t 630
end j6
submit j13 -N 3 -n 5 -t 60
end j4
end j1
submit j14 -N 1 -n 1 --mem=3000 -t 540
end j10
end j7
submit j15 -N 6 --ntasks-per-node=1 -t 1365
end j12
end j9
end j3
end j5
end j14
submit j16 -N 1 -n 3 --mem=1500 -t 405
submit j17 -n 14 -t 810
submit j18 -N 6 -n 21 -t 1050
end j8
submit j19 -N 1 -n 2 --mem=500 -t 1065
end j13
submit j20 -N 1 -n 1 --mem=500 -t 210
submit j21 -n 3 -t 390
submit j22 -N 2 --exclusive -t 1080
submit j23 -N 6 -n 11 -t 1350
end j22
submit j24 -N 1 -n 1 --mem=1500 -t 195
end j17
---
submit j1 -N 1 -n 2 --mem=1500 -t 1125
  j1 RUNNING p n01 cpus=2
submit j2 -N 2 -n 2 -t 180
  j2 RUNNING p n[01-02] cpus=1(x2)
submit j3 -N 2 -n 7 -t 960
  j3 RUNNING p n[02-03] cpus=3,4
submit j4 -N 6 --exclusive -t 525
submit j5 -N 3 --ntasks-per-node=2 -t 90
  j5 RUNNING p n[04-06] cpus=2(x3)
submit j6 -N 1 -n 2 --mem=3000 -t 30
  j6 RUNNING p n04 cpus=2
submit j7 -n 7 -t 300
  j7 RUNNING p n[05-07] cpus=2(x2),3
end j2
submit j8 -n 1 -t 1290
  j8 RUNNING p n01 cpus=1
submit j9 -N 1 --ntasks-per-node=4 -t 1155
  j9 RUNNING p n08 cpus=4
submit j10 -N 5 -n 10 -t 930
submit j11 -n 4 -t 735
submit j12 -N 6 --ntasks-per-node=4 -t 630
end j6
  j11 RUNNING p n[01-02,04] cpus=1(x2),2
submit j13 -N 3 -n 5 -t 60
end j4
end j1
submit j14 -N 1 -n 1 --mem=3000 -t 540
end j10
  j14 RUNNING p n01 cpus=1
end j7
  j13 RUNNING p n[05-07] cpus=2(x2),1
submit j15 -N 6 --ntasks-per-node=1 -t 1365
end j12
end j9
end j3
end j5
  j15 RUNNING p n[02-07] cpus=1(x6)
end j14
submit j16 -N 1 -n 3 --mem=1500 -t 405
  j16 RUNNING p n03 cpus=3
submit j17 -n 14 -t 810
submit j18 -N 6 -n 21 -t 1050
end j8
  j17 RUNNING p n[01-02,04-08] cpus=3,2,1(x3),2,4
submit j19 -N 1 -n 2 --mem=500 -t 1065
end j13
  j19 RUNNING p n05 cpus=2
submit j20 -N 1 -n 1 --mem=500 -t 210
  j20 RUNNING p n07 cpus=1
submit j21 -n 3 -t 390
submit j22 -N 2 --exclusive -t 1080
submit j23 -N 6 -n 11 -t 1350
end j22
submit j24 -N 1 -n 1 --mem=1500 -t 195
  j24 RUNNING p n06 cpus=1
end j17
  j21 RUNNING p n01 cpus=3
  j23 RUNNING p n[02,04-08] cpus=1(x3),2(x2),4

=== random seed7-backfill-weights
[slurm.conf]
NodeName=n[01-02] Weight=2
NodeName=n[03-04] Weight=1
NodeName=n[05-06] Weight=3
NodeName=n[07-08] Weight=1
NodeName=n[09-10] Weight=1
NodeName=n[11-12] Weight=1
PartitionName=p Nodes=n[01-12] Default=YES
[script]
submit j1 -n 3 -c 1 -t 720
submit j2 -n 1 -c 3 -t 1140
submit j3 -n 22 -t 135
submit j4 -n 3 -c 3 -t 990
submit j5 -N 6 --exclusive -t 435
submit j6 -N 4 --exclusive -t 90
end j5
submit j7 -N 3 --exclusive -t 195
submit j8 -n 5 -c 3 -t 855
submit j9 -n 3 -c 2 -t 825
end j1
submit j10 -N 3 --ntasks-per-node=2 -t 150
submit j11 -n 7 -t 480
submit j12 -N 1 -n 1 --mem=500 -t 1305
end j2
end j8
end j6
submit j13 -N 1 -n 3 --mem=3000 -t 1080
end j12
submit j14 -N 4 --ntasks-per-node=4 -t 840
end j9
end j3
end j4
submit j15 -n 1 -t 1365
submit j16 -n 6 -t 1110
submit j17 -N 5 -n 14 -t 255
submit j18 -N 1 -n 2 --mem=500 -t 450
submit j19 -N 1 --ntasks-per-node=3 -t 1185
end j13
submit j20 -N 6 --ntasks-per-node=3 -t 780
end j18
submit j21 -n 1 -c 2 -t 120
end j16
submit j22 -N 1 --ntasks-per-node=2 -t 1380
submit j23 -N 1 -n 3 --mem=500 -t 105
end j14
submit j24 -n 6 -t 285
---
submit j1 -n 3 -c 1 -t 720
  j1 RUNNING p n03 cpus=3
submit j2 -n 1 -c 3 -t 1140
  j2 RUNNING p n04 cpus=3
submit j3 -n 22 -t 135
  j3 RUNNING p n[07-12] cpus=4(x5),2
submit j4 -n 3 -c 3 -t 990
  j4 RUNNING p n[01-02,05] cpus=3(x3)
submit j5 -N 6 --exclusive -t 435
submit j6 -N 4 --exclusive -t 90
end j5
submit j7 -N 3 --exclusive -t 195
submit j8 -n 5 -c 3 -t 855
submit j9 -n 3 -c 2 -t 825
end j1
submit j10 -N 3 --ntasks-per-node=2 -t 150
submit j11 -n 7 -t 480
submit j12 -N 1 -n 1 --mem=500 -t 1305
  j12 RUNNING p n05 cpus=1
end j2
  j7 RUNNING p n[03-04,06] cpus=4(x3)
end j8
end j6
submit j13 -N 1 -n 3 --mem=3000 -t 1080
end j12
submit j14 -N 4 --ntasks-per-node=4 -t 840
end j9
end j3
  j10 RUNNING p n[07-09] cpus=2(x3)
  j11 RUNNING p n[07-10] cpus=2(x3),1
  j13 RUNNING p n10 cpus=3
end j4
  j14 RUNNING p n[01-02,11-12] cpus=4(x4)
submit j15 -n 1 -t 1365
  j15 RUNNING p n05 cpus=1
submit j16 -n 6 -t 1110
submit j17 -N 5 -n 14 -t 255
submit j18 -N 1 -n 2 --mem=500 -t 450
  j18 RUNNING p n05 cpus=2
submit j19 -N 1 --ntasks-per-node=3 -t 1185
end j13
submit j20 -N 6 --ntasks-per-node=3 -t 780
end j18
  j16 RUNNING p n[05,10] cpus=3(x2)
submit j21 -n 1 -c 2 -t 120
end j16
  j21 RUNNING p n10 cpus=2
submit j22 -N 1 --ntasks-per-node=2 -t 1380
submit j23 -N 1 -n 3 --mem=500 -t 105
  j23 RUNNING p n05 cpus=3
end j14
  j17 RUNNING p n[01-02,10-12] cpus=4,1(x2),4(x2)
  j19 RUNNING p n02 cpus=3
submit j24 -n 6 -t 285

=== random seed8-backfill-topology-whole_nodes
[slurm.conf]
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
PartitionName=p Nodes=n[01-12] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=top Switches=leaf[0-2]
[script]
submit j1 -N 1 --exclusive -t 465
submit j2 -N 6 --exclusive -t 735
submit j3 -N 5 --exclusive -t 750
submit j4 -N 1 --exclusive -t 270
submit j5 -N 1 --exclusive -t 390
submit j6 -N 4 --exclusive -t 105
submit j7 -N 1 --exclusive -t 180
end j2
end j5
submit j8 -N 2 --exclusive -t 285
submit j9 -N 9 --exclusive -t 495
end j1
submit j10 -N 2 --exclusive -t 990
end j8
submit j11 -N 9 --exclusive -t 420
submit j12 -N 3 --exclusive -t 795
submit j13 -N 3 --exclusive -t 75
submit j14 -N 2 --exclusive -t 900
end j4
submit j15 -N 3 --exclusive -t 960
end j13
end j7
submit j16 -N 6 --exclusive -t 1200
end j6
submit j17 -N 6 --exclusive -t 765
end j11
end j14
submit j18 -N 3 --exclusive -t 975
end j15
submit j19 -N 3 --exclusive -t 1125
submit j20 -N 2 --exclusive -t 1335
submit j21 -N 1 --exclusive -t 1230
end j3
end j10
end j19
end j17
submit j22 -N 2 --exclusive -t 195
submit j23 -N 9 --exclusive -t 1185
submit j24 -N 4 --exclusive -t 1395
---
submit j1 -N 1 --exclusive -t 465
  j1 RUNNING p n01 cpus=4
submit j2 -N 6 --exclusive -t 735
  j2 RUNNING p n[02-03,05-08] cpus=4(x6)
submit j3 -N 5 --exclusive -t 750
  j3 RUNNING p n[04,09-12] cpus=4(x5)
submit j4 -N 1 --exclusive -t 270
submit j5 -N 1 --exclusive -t 390
submit j6 -N 4 --exclusive -t 105
submit j7 -N 1 --exclusive -t 180
end j2
  j4 RUNNING p n02 cpus=4
  j5 RUNNING p n03 cpus=4
  j6 RUNNING p n[05-08] cpus=4(x4)
end j5
  j7 RUNNING p n03 cpus=4
submit j8 -N 2 --exclusive -t 285
submit j9 -N 9 --exclusive -t 495
end j1
submit j10 -N 2 --exclusive -t 990
end j8
submit j11 -N 9 --exclusive -t 420
submit j12 -N 3 --exclusive -t 795
submit j13 -N 3 --exclusive -t 75
submit j14 -N 2 --exclusive -t 900
end j4
submit j15 -N 3 --exclusive -t 960
end j13
end j7
submit j16 -N 6 --exclusive -t 1200
end j6
submit j17 -N 6 --exclusive -t 765
end j11
end j14
submit j18 -N 3 --exclusive -t 975
end j15
submit j19 -N 3 --exclusive -t 1125
submit j20 -N 2 --exclusive -t 1335
submit j21 -N 1 --exclusive -t 1230
end j3
  j9 RUNNING p n[01-09] cpus=4(x9)
  j10 RUNNING p n[10-11] cpus=4(x2)
end j10
  j12 RUNNING p n[10-12] cpus=4(x3)
end j19
end j17
submit j22 -N 2 --exclusive -t 195
submit j23 -N 9 --exclusive -t 1185
submit j24 -N 4 --exclusive -t 1395

=== random seed9-backfill-topology
[slurm.conf]
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
NodeName=n[13-14]
NodeName=n[15-16]
PartitionName=p Nodes=n[01-16] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=leaf3 Nodes=n[13-16]
SwitchName=top Switches=leaf[0-3]
[script]
submit j1 -N 2 -n 8 -t 915
submit j2 -N 2 -n 2 -t 1200
submit j3 -N 2 --exclusive -t 735
submit j4 -N 4 --ntasks-per-node=1 -t 540
submit j5 -n 1 -c 1 -t 285
submit j6 -N 6 --exclusive -t 375
submit j7 -N 2 --ntasks-per-node=1 -t 30
submit j8 -n 12 -c 1 -t 675
end j2
submit j9 -N 1 -n 1 --mem=3000 -t 990
end j7
end j1
submit j10 -N 2 -n 4 -t 1395
end j8
end j3
submit j11 -N 4 --exclusive -t 1185
submit j12 -N 2 -n 8 -t 180
end j6
submit j13 -n 3 -c 2 -t 660
end j4
end j9
submit j14 -N 3 -n 8 -t 1080
submit j15 -N 1 -n 2 --mem=500 -t 105
submit j16 -n 12 -t 750
submit j17 -N 1 --exclusive -t 345
end j5
end j12
submit j18 -N 12 -n 17 -t 885
submit j19 -n 1 -c 2 -t 840
end j15
end j13
end j10
submit j20 -N 1 -n 3 --mem=500 -t 330
end j14
submit j21 -N 2 --ntasks-per-node=3 -t 1155
end j19
end j11
submit j22 -N 4 --exclusive -t 480
end j16
submit j23 -N 6 --exclusive -t 120
submit j24 -N 1 -n 1 --mem=1500 -t 240
---
submit j1 -N 2 -n 8 -t 915
  j1 RUNNING p n[01-02] cpus=4(x2)
submit j2 -N 2 -n 2 -t 1200
  j2 RUNNING p n[03-04] cpus=1(x2)
submit j3 -N 2 --exclusive -t 735
  j3 RUNNING p n[05-06] cpus=4(x2)
submit j4 -N 4 --ntasks-per-node=1 -t 540
  j4 RUNNING p n[09-12] cpus=1(x4)
submit j5 -n 1 -c 1 -t 285
  j5 RUNNING p n03 cpus=1
submit j6 -N 6 --exclusive -t 375
  j6 RUNNING p n[07-08,13-16] cpus=4(x6)
submit j7 -N 2 --ntasks-per-node=1 -t 30
  j7 RUNNING p n[03-04] cpus=1(x2)
submit j8 -n 12 -c 1 -t 675
  j8 RUNNING p n[03-04,09-11] cpus=1,2,3(x3)
end j2
submit j9 -N 1 -n 1 --mem=3000 -t 990
  j9 RUNNING p n12 cpus=1
end j7
end j1
submit j10 -N 2 -n 4 -t 1395
  j10 RUNNING p n[01-02] cpus=3,1
end j8
end j3
submit j11 -N 4 --exclusive -t 1185
submit j12 -N 2 -n 8 -t 180
  j12 RUNNING p n[05-06] cpus=4(x2)
end j6
  j11 RUNNING p n[13-16] cpus=4(x4)
submit j13 -n 3 -c 2 -t 660
  j13 RUNNING p n[07-08] cpus=4,2
end j4
end j9
submit j14 -N 3 -n 8 -t 1080
  j14 RUNNING p n[02-04] cpus=3(x2),2
submit j15 -N 1 -n 2 --mem=500 -t 105
  j15 RUNNING p n04 cpus=2
submit j16 -n 12 -t 750
  j16 RUNNING p n[01,08-11] cpus=1,2,4(x2),1
submit j17 -N 1 --exclusive -t 345
  j17 RUNNING p n12 cpus=4
end j5
end j12
submit j18 -N 12 -n 17 -t 885
submit j19 -n 1 -c 2 -t 840
  j19 RUNNING p n11 cpus=2
end j15
end j13
end j10
submit j20 -N 1 -n 3 --mem=500 -t 330
  j20 RUNNING p n01 cpus=3
end j14
submit j21 -N 2 --ntasks-per-node=3 -t 1155
end j19
end j11
  j18 RUNNING p n[02-08,11,13-16] cpus=1(x3),4,3,1(x7)
  j21 RUNNING p n[02-03] cpus=3(x2)
submit j22 -N 4 --exclusive -t 480
end j16
submit j23 -N 6 --exclusive -t 120
submit j24 -N 1 -n 1 --mem=1500 -t 240
  j24 RUNNING p n01 cpus=1

=== random seed10-topology-whole_nodes
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
NodeName=n[13-14]
NodeName=n[15-16]
PartitionName=p Nodes=n[01-16] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=leaf3 Nodes=n[13-16]
SwitchName=top Switches=leaf[0-3]
[script]
submit j1 -N 3 --exclusive -t 1125
submit j2 -N 5 --exclusive -t 90
submit j3 -N 3 --exclusive -t 840
submit j4 -N 2 --exclusive -t 945
submit j5 -N 2 --exclusive -t 1395
submit j6 -N 12 --exclusive -t 45
submit j7 -N 1 --exclusive -t 420
end j2
submit j8 -N 3 --exclusive -t 915
submit j9 -N 3 --exclusive -t 960
end j7
submit j10 -N 5 --exclusive -t 555
end j4
submit j11 -N 4 --exclusive -t 330
end j1
submit j12 -N 3 --exclusive -t 1380
end j5
submit j13 -N 12 --exclusive -t 1020
submit j14 -N 12 --exclusive -t 1275
end j6
submit j15 -N 2 --exclusive -t 645
end j12
submit j16 -N 5 --exclusive -t 165
end j9
submit j17 -N 2 --exclusive -t 495
end j13
submit j18 -N 2 --exclusive -t 720
end j10
submit j19 -N 3 --exclusive -t 105
submit j20 -N 2 --exclusive -t 825
end j3
submit j21 -N 3 --exclusive -t 285
end j11
submit j22 -N 4 --exclusive -t 705
end j19
end j17
submit j23 -N 5 --exclusive -t 750
submit j24 -N 1 --exclusive -t 1110
end j22
---
submit j1 -N 3 --exclusive -t 1125
  j1 RUNNING p n[01-03] cpus=4(x3)
submit j2 -N 5 --exclusive -t 90
  j2 RUNNING p n[04-08] cpus=4(x5)
submit j3 -N 3 --exclusive -t 840
  j3 RUNNING p n[09-11] cpus=4(x3)
submit j4 -N 2 --exclusive -t 945
  j4 RUNNING p n[13-14] cpus=4(x2)
submit j5 -N 2 --exclusive -t 1395
  j5 RUNNING p n[15-16] cpus=4(x2)
submit j6 -N 12 --exclusive -t 45
submit j7 -N 1 --exclusive -t 420
end j2
submit j8 -N 3 --exclusive -t 915
submit j9 -N 3 --exclusive -t 960
end j7
submit j10 -N 5 --exclusive -t 555
end j4
submit j11 -N 4 --exclusive -t 330
end j1
submit j12 -N 3 --exclusive -t 1380
end j5
  j6 RUNNING p n[01-08,13-16] cpus=4(x12)
submit j13 -N 12 --exclusive -t 1020
submit j14 -N 12 --exclusive -t 1275
end j6
  j8 RUNNING p n[01-03] cpus=4(x3)
  j9 RUNNING p n[05-07] cpus=4(x3)
  j10 RUNNING p n[04,13-16] cpus=4(x5)
submit j15 -N 2 --exclusive -t 645
end j12
submit j16 -N 5 --exclusive -t 165
end j9
  j11 RUNNING p n[05-08] cpus=4(x4)
submit j17 -N 2 --exclusive -t 495
end j13
submit j18 -N 2 --exclusive -t 720
end j10
submit j19 -N 3 --exclusive -t 105
submit j20 -N 2 --exclusive -t 825
end j3
submit j21 -N 3 --exclusive -t 285
end j11
  j14 RUNNING p n[05-16] cpus=4(x12)
submit j22 -N 4 --exclusive -t 705
end j19
end j17
submit j23 -N 5 --exclusive -t 750
submit j24 -N 1 --exclusive -t 1110
end j22

=== random seed11-topology
[slurm.conf]
SchedulerType=sched/builtin
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
NodeName=n[13-14]
NodeName=n[15-16]
PartitionName=p Nodes=n[01-16] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=leaf3 Nodes=n[13-16]
SwitchName=top Switches=leaf[0-3]
[script]
submit j1 -N 6 --exclusive -t 885
submit j2 -N 3 -n 12 -t 1095
submit j3 -N 1 --exclusive -t 915
submit j4 -N 3 --exclusive -t 1395
submit j5 -N 1 --ntasks-per-node=3 -t 1005
submit j6 -n 1 -c 2 -t 1155
submit j7 -N 3 --exclusive -t 390
end j2
end j1
submit j8 -N 5 --ntasks-per-node=2 -t 375
submit j9 -n 4 -c 1 -t 1335
submit j10 -N 1 --exclusive -t 930
end j5
submit j11 -N 3 --exclusive -t 1230
end j7
end j6
submit j12 -N 12 --ntasks-per-node=4 -t 1200
end j4
submit j13 -n 6 -t 1290
submit j14 -n 12 -c 1 -t 210
submit j15 -n 2 -c 3 -t 1350
end j8
end j9
submit j16 -n 1 -t 600
end j3
end j12
submit j17 -N 1 -n 2 --mem=1500 -t 300
submit j18 -N 12 -n 14 -t 195
end j10
submit j19 -n 1 -c 1 -t 1050
submit j20 -N 1 --exclusive -t 105
submit j21 -n 1 -c 3 -t 780
end j13
end j14
submit j22 -n 12 -t 1185
submit j23 -N 6 --exclusive -t 330
submit j24 -N 1 -n 1 -t 45
end j18
end j17
---
submit j1 -N 6 --exclusive -t 885
  j1 RUNNING p n[01-06] cpus=4(x6)
submit j2 -N 3 -n 12 -t 1095
  j2 RUNNING p n[09-11] cpus=4(x3)
submit j3 -N 1 --exclusive -t 915
  j3 RUNNING p n12 cpus=4
submit j4 -N 3 --exclusive -t 1395
  j4 RUNNING p n[13-15] cpus=4(x3)
submit j5 -N 1 --ntasks-per-node=3 -t 1005
  j5 RUNNING p n16 cpus=3
submit j6 -n 1 -c 2 -t 1155
  j6 RUNNING p n07 cpus=2
submit j7 -N 3 --exclusive -t 390
end j2
  j7 RUNNING p n[09-11] cpus=4(x3)
end j1
submit j8 -N 5 --ntasks-per-node=2 -t 375
  j8 RUNNING p n[01-05] cpus=2(x5)
submit j9 -n 4 -c 1 -t 1335
  j9 RUNNING p n[01-02,16] cpus=2,1(x2)
submit j10 -N 1 --exclusive -t 930
  j10 RUNNING p n06 cpus=4
end j5
submit j11 -N 3 --exclusive -t 1230
end j7
  j11 RUNNING p n[09-11] cpus=4(x3)
end j6
submit j12 -N 12 --ntasks-per-node=4 -t 1200
end j4
submit j13 -n 6 -t 1290
submit j14 -n 12 -c 1 -t 210
submit j15 -n 2 -c 3 -t 1350
end j8
end j9
submit j16 -n 1 -t 600
end j3
  j12 RUNNING p n[01-05,07-08,12-16] cpus=4(x12)
end j12
  j13 RUNNING p n[05,12] cpus=2,4
  j14 RUNNING p n[01,05,07-08] cpus=2(x2),4(x2)
  j15 RUNNING p n[02-03] cpus=3(x2)
  j16 RUNNING p n01 cpus=1
submit j17 -N 1 -n 2 --mem=1500 -t 300
  j17 RUNNING p n04 cpus=2
submit j18 -N 12 -n 14 -t 195
end j10
submit j19 -n 1 -c 1 -t 1050
submit j20 -N 1 --exclusive -t 105
submit j21 -n 1 -c 3 -t 780
end j13
end j14
  j18 RUNNING p n[01-08,13-16] cpus=3,1(x11)
  j19 RUNNING p n04 cpus=1
  j20 RUNNING p n12 cpus=4
  j21 RUNNING p n05 cpus=3
submit j22 -n 12 -t 1185
  j22 RUNNING p n[06-08,13] cpus=3(x4)
submit j23 -N 6 --exclusive -t 330
submit j24 -N 1 -n 1 -t 45
end j18
end j17

=== random seed13-backfill
[slurm.conf]
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
PartitionName=p Nodes=n[01-12] Default=YES
[script]
submit j1 -n 13 -t 525
submit j2 -N 1 -n 3 --mem=1500 -t 585
submit j3 -n 9 -t 1335
submit j4 -N 6 -n 15 -t 1365
submit j5 -n 5 -c 1 -t 375
submit j6 -n 23 -t 1275
submit j7 -n 7 -t 465
submit j8 -N 1 -n 1 --mem=3000 -t 300
submit j9 -n 6 -c 1 -t 450
end j6
end j4
end j8
submit j10 -n 1 -c 2 -t 1260
submit j11 -N 1 --ntasks-per-node=4 -t 1350
submit j12 -N 1 --exclusive -t 270
submit j13 -n 1 -t 165
submit j14 -n 6 -c 2 -t 1050
end j3
submit j15 -n 2 -c 1 -t 435
end j7
end j1
submit j16 -N 1 -n 3 --mem=500 -t 1380
end j10
submit j17 -N 6 --ntasks-per-node=4 -t 75
end j2
submit j18 -N 2 --exclusive -t 855
end j9
submit j19 -N 5 --ntasks-per-node=4 -t 1230
end j12
submit j20 -N 2 -n 3 -t 45
end j15
end j5
end j16
submit j21 -N 9 --ntasks-per-node=1 -t 555
submit j22 -N 3 --exclusive -t 1290
submit j23 -N 1 -n 1 --mem=3000 -t 180
end j13
submit j24 -n 1 -t 1395
---
submit j1 -n 13 -t 525
  j1 RUNNING p n[01-04] cpus=4(x3),1
submit j2 -N 1 -n 3 --mem=1500 -t 585
  j2 RUNNING p n04 cpus=3
submit j3 -n 9 -t 1335
  j3 RUNNING p n[05-07] cpus=4(x2),1
submit j4 -N 6 -n 15 -t 1365
  j4 RUNNING p n[07-12] cpus=3,4(x2),2,1(x2)
submit j5 -n 5 -c 1 -t 375
  j5 RUNNING p n[10-11] cpus=2,3
submit j6 -n 23 -t 1275
submit j7 -n 7 -t 465
submit j8 -N 1 -n 1 --mem=3000 -t 300
  j8 RUNNING p n12 cpus=1
submit j9 -n 6 -c 1 -t 450
end j6
end j4
  j7 RUNNING p n[07-08] cpus=3,4
  j9 RUNNING p n[09-10] cpus=4,2
end j8
submit j10 -n 1 -c 2 -t 1260
  j10 RUNNING p n12 cpus=2
submit j11 -N 1 --ntasks-per-node=4 -t 1350
submit j12 -N 1 --exclusive -t 270
submit j13 -n 1 -t 165
  j13 RUNNING p n11 cpus=1
submit j14 -n 6 -c 2 -t 1050
end j3
  j11 RUNNING p n05 cpus=4
  j12 RUNNING p n06 cpus=4
submit j15 -n 2 -c 1 -t 435
end j7
  j15 RUNNING p n12 cpus=2
end j1
  j14 RUNNING p n[01-03] cpus=4(x3)
submit j16 -N 1 -n 3 --mem=500 -t 1380
  j16 RUNNING p n07 cpus=3
end j10
submit j17 -N 6 --ntasks-per-node=4 -t 75
end j2
submit j18 -N 2 --exclusive -t 855
end j9
submit j19 -N 5 --ntasks-per-node=4 -t 1230
end j12
submit j20 -N 2 -n 3 -t 45
  j20 RUNNING p n[06-07] cpus=2,1
end j15
end j5
end j16
submit j21 -N 9 --ntasks-per-node=1 -t 555
submit j22 -N 3 --exclusive -t 1290
submit j23 -N 1 -n 1 --mem=3000 -t 180
  j23 RUNNING p n11 cpus=1
end j13
submit j24 -n 1 -t 1395

=== random seed14-weights
[slurm.conf]
SchedulerType=sched/builtin
NodeName=n[01-02] Weight=1
NodeName=n[03-04] Weight=1
NodeName=n[05-06] Weight=2
NodeName=n[07-08] Weight=2
NodeName=n[09-10] Weight=2
NodeName=n[11-12] Weight=1
NodeName=n[13-14] Weight=3
NodeName=n[15-16] Weight=2
PartitionName=p Nodes=n[01-16] Default=YES
[script]
submit j1 -N 3 --exclusive -t 915
submit j2 -N 1 -n 2 --mem=3000 -t 1335
submit j3 -N 3 -n 12 -t 780
submit j4 -N 1 -n 1 --mem=500 -t 1365
submit j5 -n 2 -t 255
submit j6 -N 3 -n 10 -t 525
submit j7 -N 4 --ntasks-per-node=2 -t 450
submit j8 -N 1 -n 1 --mem=1500 -t 630
submit j9 -N 1 -n 1 --mem=500 -t 705
submit j10 -N 5 -n 8 -t 1320
end j1
submit j11 -N 3 --exclusive -t 720
end j6
end j4
end j8
submit j12 -n 2 -t 1230
submit j13 -n 2 -t 1020
submit j14 -N 1 --ntasks-per-node=3 -t 315
end j9
submit j15 -n 2 -c 2 -t 330
submit j16 -N 4 --ntasks-per-node=2 -t 1080
end j2
end j12
submit j17 -N 1 -n 4 -t 555
end j5
end j7
end j10
end j16
submit j18 -n 3 -t 345
submit j19 -N 1 -n 1 --mem=1500 -t 45
submit j20 -n 2 -t 150
submit j21 -n 3 -c 2 -t 1380
end j14
submit j22 -n 2 -t 675
end j15
end j20
end j11
submit j23 -N 1 -n 1 --mem=1500 -t 75
submit j24 -N 1 -n 2 -t 180
---
submit j1 -N 3 --exclusive -t 915
  j1 RUNNING p n[01-03] cpus=4(x3)
submit j2 -N 1 -n 2 --mem=3000 -t 1335
  j2 RUNNING p n04 cpus=2
submit j3 -N 3 -n 12 -t 780
  j3 RUNNING p n[11-12,15] cpus=4(x3)
submit j4 -N 1 -n 1 --mem=500 -t 1365
  j4 RUNNING p n04 cpus=1
submit j5 -n 2 -t 255
  j5 RUNNING p n[04,16] cpus=1(x2)
submit j6 -N 3 -n 10 -t 525
  j6 RUNNING p n[05-07] cpus=4(x2),2
submit j7 -N 4 --ntasks-per-node=2 -t 450
  j7 RUNNING p n[07-10] cpus=2(x4)
submit j8 -N 1 -n 1 --mem=1500 -t 630
  j8 RUNNING p n16 cpus=1
submit j9 -N 1 -n 1 --mem=500 -t 705
  j9 RUNNING p n16 cpus=1
submit j10 -N 5 -n 8 -t 1320
  j10 RUNNING p n[08-10,13,16] cpus=2(x3),1(x2)
end j1
submit j11 -N 3 --exclusive -t 720
  j11 RUNNING p n[01-03] cpus=4(x3)
end j6
end j4
end j8
submit j12 -n 2 -t 1230
  j12 RUNNING p n[04,16] cpus=1(x2)
submit j13 -n 2 -t 1020
  j13 RUNNING p n07 cpus=2
submit j14 -N 1 --ntasks-per-node=3 -t 315
  j14 RUNNING p n05 cpus=3
end j9
submit j15 -n 2 -c 2 -t 330
  j15 RUNNING p n06 cpus=4
submit j16 -N 4 --ntasks-per-node=2 -t 1080
end j2
end j12
  j16 RUNNING p n[04,13-14,16] cpus=2(x4)
submit j17 -N 1 -n 4 -t 555
end j5
end j7
end j10
  j17 RUNNING p n08 cpus=4
end j16
submit j18 -n 3 -t 345
  j18 RUNNING p n04 cpus=3
submit j19 -N 1 -n 1 --mem=1500 -t 45
  j19 RUNNING p n04 cpus=1
submit j20 -n 2 -t 150
  j20 RUNNING p n07 cpus=2
submit j21 -n 3 -c 2 -t 1380
  j21 RUNNING p n[09-10] cpus=4,2
end j14
submit j22 -n 2 -t 675
  j22 RUNNING p n10 cpus=2
end j15
end j20
end j11
submit j23 -N 1 -n 1 --mem=1500 -t 75
  j23 RUNNING p n01 cpus=1
submit j24 -N 1 -n 2 -t 180
  j24 RUNNING p n01 cpus=2

=== random seed15-backfill-topology
[slurm.conf]
TopologyPlugin=topology/tree
NodeName=n[01-02]
NodeName=n[03-04]
NodeName=n[05-06]
NodeName=n[07-08]
NodeName=n[09-10]
NodeName=n[11-12]
NodeName=n[13-14]
NodeName=n[15-16]
PartitionName=p Nodes=n[01-16] Default=YES
[topology.conf]
SwitchName=leaf0 Nodes=n[01-04]
SwitchName=leaf1 Nodes=n[05-08]
SwitchName=leaf2 Nodes=n[09-12]
SwitchName=leaf3 Nodes=n[13-16]
SwitchName=top Switches=leaf[0-3]
[script]
submit j1 -n 8 -t 420
submit j2 -N 5 --ntasks-per-node=3 -t 45
submit j3 -N 6 --exclusive -t 1020
submit j4 -n 8 -t 90
submit j5 -N 2 -n 6 -t 330
submit j6 -N 2 -n 5 -t 480
submit j7 -N 2 -n 7 -t 60
end j1
end j2
submit j8 -N 2 --exclusive -t 135
submit j9 -N 1 -n 2 -t 300
end j3
end j6
submit j10 -n 10 -t 735
submit j11 -n 6 -c 1 -t 1320
submit j12 -N 6 -n 10 -t 240
submit j13 -N 1 -n 3 --mem=1500 -t 675
end j4
end j7
submit j14 -n 2 -c 2 -t 915
submit j15 -N 12 --exclusive -t 705
end j9
end j13
submit j16 -N 1 -n 3 --mem=500 -t 555
submit j17 -N 5 -n 5 -t 780
end j5
end j10
submit j18 -N 2 --ntasks-per-node=1 -t 525
submit j19 -N 2 --ntasks-per-node=1 -t 690
submit j20 -n 12 -t 465
end j11
submit j21 -N 1 -n 2 --mem=1500 -t 1395
end j8
end j20
end j18
submit j22 -N 1 -n 2 --mem=3000 -t 1185
submit j23 -n 1 -c 2 -t 630
submit j24 -n 8 -t 450
end j19
---
submit j1 -n 8 -t 420
  j1 RUNNING p n[01-02] cpus=4(x2)
submit j2 -N 5 --ntasks-per-node=3 -t 45
  j2 RUNNING p n[03,05-08] cpus=3(x5)
submit j3 -N 6 --exclusive -t 1020
  j3 RUNNING p n[09-14] cpus=4(x6)
submit j4 -n 8 -t 90
  j4 RUNNING p n[03-04,15] cpus=1,4,3
submit j5 -N 2 -n 6 -t 330
submit j6 -N 2 -n 5 -t 480
  j6 RUNNING p n[15-16] cpus=1,4
submit j7 -N 2 -n 7 -t 60
end j1
  j5 RUNNING p n[01-02] cpus=4,2
end j2
  j7 RUNNING p n[05-06] cpus=4,3
submit j8 -N 2 --exclusive -t 135
  j8 RUNNING p n[07-08] cpus=4(x2)
submit j9 -N 1 -n 2 -t 300
  j9 RUNNING p n02 cpus=2
end j3
end j6
submit j10 -n 10 -t 735
  j10 RUNNING p n[03,06,09-10] cpus=3,1,4,2
submit j11 -n 6 -c 1 -t 1320
  j11 RUNNING p n[10-11] cpus=2,4
submit j12 -N 6 -n 10 -t 240
submit j13 -N 1 -n 3 --mem=1500 -t 675
  j13 RUNNING p n12 cpus=3
end j4
  j12 RUNNING p n[03-04,13-16] cpus=1(x2),4,2,1(x2)
end j7
submit j14 -n 2 -c 2 -t 915
  j14 RUNNING p n[04-05] cpus=2(x2)
submit j15 -N 12 --exclusive -t 705
end j9
end j13
submit j16 -N 1 -n 3 --mem=500 -t 555
  j16 RUNNING p n06 cpus=3
submit j17 -N 5 -n 5 -t 780
  j17 RUNNING p n[02,04,14-16] cpus=1(x5)
end j5
end j10
submit j18 -N 2 --ntasks-per-node=1 -t 525
  j18 RUNNING p n[05-06] cpus=1(x2)
submit j19 -N 2 --ntasks-per-node=1 -t 690
  j19 RUNNING p n[01-02] cpus=1(x2)
submit j20 -n 12 -t 465
  j20 RUNNING p n[01-03,05,09] cpus=3,2,3,1,3
end j11
submit j21 -N 1 -n 2 --mem=1500 -t 1395
  j21 RUNNING p n15 cpus=2
end j8
end j20
end j18
submit j22 -N 1 -n 2 --mem=3000 -t 1185
  j22 RUNNING p n16 cpus=2
submit j23 -n 1 -c 2 -t 630
  j23 RUNNING p n01 cpus=2
submit j24 -n 8 -t 450
  j24 RUNNING p n[01-03,05,14] cpus=1,2,3,1(x2)
end j19

=== random seed16-backfill-weights
[slurm.conf]
NodeName=n[01-02] Weight=2
NodeName=n[03-04] Weight=3
NodeName=n[05-06] Weight=3
NodeName=n[07-08] Weight=2
PartitionName=p Nodes=n[01-08] Default=YES
[script]
submit j1 -N 6 --exclusive -t 825
submit j2 -N 5 -n 10 -t 465
submit j3 -N 1 -n 2 -t 885
submit j4 -n 12 -t 30
submit j5 -N 1 -n 1 --mem=1500 -t 810
end j2
submit j6 -n 3 -c 3 -t 1290
submit j7 -n 5 -c 1 -t 525
end j1
submit j8 -N 1 -n 1 -t 480
submit j9 -N 1 -n 1 --mem=500 -t 1245
end j5
submit j10 -N 1 --exclusive -t 450
end j3
submit j11 -n 7 -t 45
end j4
submit j12 -n 4 -t 585
submit j13 -n 3 -t 600
end j6
submit j14 -N 3 --ntasks-per-node=3 -t 660
submit j15 -N 5 --exclusive -t 300
end j7
submit j16 -N 1 --exclusive -t 615
submit j17 -N 4 --ntasks-per-node=3 -t 60
end j8
submit j18 -N 1 -n 1 --mem=1500 -t 1260
end j11
end j13
submit j19 -n 9 -t 510
submit j20 -N 2 --exclusive -t 1155
end j15
end j9
end j12
submit j21 -N 2 --exclusive -t 315
end j16
submit j22 -n 6 -t 75
submit j23 -n 2 -t 915
end j18
end j19
submit j24 -N 1 --exclusive -t 900
---
submit j1 -N 6 --exclusive -t 825
  j1 RUNNING p n[01-04,07-08] cpus=4(x6)
submit j2 -N 5 -n 10 -t 465
submit j3 -N 1 -n 2 -t 885
  j3 RUNNING p n05 cpus=2
submit j4 -n 12 -t 30
submit j5 -N 1 -n 1 --mem=1500 -t 810
  j5 RUNNING p n05 cpus=1
end j2
submit j6 -n 3 -c 3 -t 1290
submit j7 -n 5 -c 1 -t 525
  j7 RUNNING p n[05-06] cpus=1,4
end j1
  j4 RUNNING p n[01-02,07] cpus=4(x3)
  j6 RUNNING p n[03-04,08] cpus=3(x3)
submit j8 -N 1 -n 1 -t 480
  j8 RUNNING p n08 cpus=1
submit j9 -N 1 -n 1 --mem=500 -t 1245
  j9 RUNNING p n03 cpus=1
end j5
submit j10 -N 1 --exclusive -t 450
end j3
submit j11 -n 7 -t 45
end j4
  j10 RUNNING p n07 cpus=4
  j11 RUNNING p n[01-02] cpus=4,3
submit j12 -n 4 -t 585
  j12 RUNNING p n[02,05] cpus=1,3
submit j13 -n 3 -t 600
end j6
  j13 RUNNING p n08 cpus=3
submit j14 -N 3 --ntasks-per-node=3 -t 660
submit j15 -N 5 --exclusive -t 300
end j7
  j14 RUNNING p n[03-04,06] cpus=3(x3)
submit j16 -N 1 --exclusive -t 615
submit j17 -N 4 --ntasks-per-node=3 -t 60
end j8
submit j18 -N 1 -n 1 --mem=1500 -t 1260
  j18 RUNNING p n05 cpus=1
end j11
  j16 RUNNING p n01 cpus=4
end j13
submit j19 -n 9 -t 510
  j19 RUNNING p n[02,04,06,08] cpus=3,1(x2),4
submit j20 -N 2 --exclusive -t 1155
end j15
end j9
end j12
submit j21 -N 2 --exclusive -t 315
end j16
submit j22 -n 6 -t 75
  j22 RUNNING p n[01-03] cpus=4,1(x2)
submit j23 -n 2 -t 915
  j23 RUNNING p n05 cpus=2
end j18
end j19
submit j24 -N 1 --exclusive -t 900


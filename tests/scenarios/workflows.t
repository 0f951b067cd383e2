=== workflows arrays
[slurm.conf]
NodeName=n[1-3]
PartitionName=p Nodes=n[1-3] Default=YES OverSubscribe=EXCLUSIVE
[script]
submit a -a 1-4%2
submit b -a 1-3
submit single
reasons
play_out
---
submit a -a 1-4%2
  a_1 RUNNING p n1 cpus=4
  a_2 RUNNING p n2 cpus=4
submit b -a 1-3
  b_1 RUNNING p n3 cpus=4
submit single
reasons: a_3=JobArrayTaskLimit a_4=JobArrayTaskLimit b_2=Resources b_3=Resources single=Priority
end a_1
  a_3 RUNNING p n1 cpus=4
end a_2
  a_4 RUNNING p n2 cpus=4
end b_1
  b_2 RUNNING p n3 cpus=4
end a_3
  b_3 RUNNING p n1 cpus=4
end a_4
  single RUNNING p n2 cpus=4
end b_2
end b_3
end single

=== workflows dependencies
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
BODY='until [ -e go ]; do sleep 0.1; done' submit good
submit bad
queue ok -d "afterok:$(id good)"; queue never -d "afterok:$(id bad)"; queue rescue -d "afternotok:$(id bad)"
queue both -d "afterany:$(id good):$(id bad)"; queue either -d "afterok:$(id bad)?afterok:$(id good)"
queue doomed -d "afternotok:$(id good)" --kill-on-invalid-dep=yes
settle
reasons
end bad
touch go
until [[ -z $(squeue -h -j "$(id good)") ]]; do sleep 0.1; done
settle
reasons
---
submit good
  good RUNNING p n1 cpus=4
submit bad
  bad RUNNING p n2 cpus=4
reasons: both=Dependency doomed=Dependency either=Dependency never=Dependency ok=Dependency rescue=Dependency
end bad
  rescue RUNNING p n2 cpus=4
  both RUNNING p n3 cpus=4
  doomed CANCELLED
  either RUNNING p n4 cpus=4
  good COMPLETED
  ok RUNNING p n1 cpus=4
reasons: never=DependencyNeverSatisfied

=== workflows corresponding-tasks
[slurm.conf]
NodeName=n[1-4]
PartitionName=p Nodes=n[1-4] Default=YES OverSubscribe=EXCLUSIVE
[script]
BODY='until [ -e go$SLURM_ARRAY_TASK_ID ]; do sleep 0.1; done' submit a -a 1-3
queue b -a 1-3 -d "aftercorr:$(id a)"; queue all -d "afterany:$(id a)"; settle
touch go2
until [[ -z $(squeue -h -j "$(id a_2)") ]]; do sleep 0.1; done
settle
end a_1
end a_3
---
submit a -a 1-3
  a_1 RUNNING p n1 cpus=4
  a_2 RUNNING p n2 cpus=4
  a_3 RUNNING p n3 cpus=4
  a_2 COMPLETED
  b_2 RUNNING p n2 cpus=4
end a_1
end a_3
  all RUNNING p n1 cpus=4


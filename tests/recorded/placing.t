=== wilson a total of GPUs fills the nodes in order
for options in '-p wc_gpu -G v100:5 -N 4' '-p wc_gpu -G 9' '-p wc_gpu -G a100:6 -N 2'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcgpu[04-07] NumNodes=4 NumCPUs=4 NumTasks=4 TRES=cpu=4,mem=16000M,node=4,billing=4,gres/gpu=5 MinCPUsNode=1
Nodes=wcgpu04 Mem=4000 GRES=gpu:v100:2(IDX:0-1)
Nodes=wcgpu[05-07] Mem=4000 GRES=gpu:v100:1(IDX:0)
NodeList=wcgpu[03,09] NumNodes=2 NumCPUs=2 NumTasks=2 TRES=cpu=2,mem=8000M,node=2,billing=2,gres/gpu=9 MinCPUsNode=1
Nodes=wcgpu03 Mem=4000 GRES=gpu:a100:4(IDX:0-3)
Nodes=wcgpu09 Mem=4000 GRES=gpu:p100:5(IDX:0-4)
NodeList=wcgpu[01,03] NumNodes=2 NumCPUs=2 NumTasks=2 TRES=cpu=2,mem=8000M,node=2,billing=2,gres/gpu=6 MinCPUsNode=1
Nodes=wcgpu01 Mem=4000 GRES=gpu:a100:2(IDX:0-1)
Nodes=wcgpu03 Mem=4000 GRES=gpu:a100:4(IDX:0-3)

=== wilson a job gets the smallest node, or run of nodes, that holds it
for options in '-p wc_gpu -n 2' '-p wc_test -x wcwn093,wcwn094,wcwn096' '-N 2 -x wcwn002,wcwn003'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcgpu09 NumNodes=1 NumCPUs=2 NumTasks=2 TRES=cpu=2,mem=8000M,node=1,billing=2 MinCPUsNode=1
Nodes=wcgpu09 Mem=8000 GRES=
NodeList=wcwn095 NumNodes=1 NumCPUs=1 NumTasks=1 TRES=cpu=1,mem=8000M,node=1,billing=1 MinCPUsNode=1
Nodes=wcwn095 Mem=8000 GRES=
NodeList=wcwn[004-005] NumNodes=2 NumCPUs=2 NumTasks=2 TRES=cpu=2,mem=16000M,node=2,billing=2 MinCPUsNode=1
Nodes=wcwn[004-005] Mem=8000 GRES=

=== wilson more nodes are taken upwards from those named
for options in '-N 3 -w wcwn004'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcwn[004-006] NumNodes=3 NumCPUs=3 NumTasks=3 TRES=cpu=3,mem=24000M,node=3,billing=3 MinCPUsNode=1
Nodes=wcwn[004-006] Mem=8000 GRES=

=== wilson preferred nodes come first
for options in '-p wc_gpu --prefer=cascadelake'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcgpu04 NumNodes=1 NumCPUs=1 NumTasks=1 TRES=cpu=1,mem=4000M,node=1,billing=1 MinCPUsNode=1
Nodes=wcgpu04 Mem=4000 GRES=

=== wilson tasks fill the first node, even in a spread job
for options in '-N 3 -n 7 --spread-job' '-N 3 -n 7'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcwn[001-003] NumNodes=3 NumCPUs=7 NumTasks=7 TRES=cpu=7,mem=56000M,node=3,billing=7 MinCPUsNode=1
Nodes=wcwn001 Mem=40000 GRES=
Nodes=wcwn[002-003] Mem=8000 GRES=
NodeList=wcwn[001-003] NumNodes=3 NumCPUs=7 NumTasks=7 TRES=cpu=7,mem=56000M,node=3,billing=7 MinCPUsNode=1
Nodes=wcwn001 Mem=40000 GRES=
Nodes=wcwn[002-003] Mem=8000 GRES=

=== wilson each node has its full count of tasks
for options in '-n 8 --ntasks-per-node=6' '-c 2 --mincpus=5'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcwn[001-002] NumNodes=2 NumCPUs=12 NumTasks=12 TRES=cpu=12,mem=96000M,node=2,billing=12 MinCPUsNode=6
Nodes=wcwn[001-002] Mem=48000 GRES=
NodeList=wcwn001 NumNodes=1 NumCPUs=4 NumTasks=1 TRES=cpu=4,mem=32000M,node=1,billing=4 MinCPUsNode=5
Nodes=wcwn001 Mem=32000 GRES=

=== wilson the environment has the count of tasks for each node as given
salloc -Q -N 2 -n 5 --ntasks-per-node=4 printenv SLURM_NTASKS SLURM_TASKS_PER_NODE
---
8
4(x2)

=== wilson a job that one node can hold is not split to fill a node in use
until_state "$(submit -n 2 --wrap 'sleep 60')" RUNNING
salloc -Q -n 16 printenv SLURM_JOB_NODELIST
---
wcwn002

=== wilson nodes that give a job the same share one line
for options in '-p wc_gpu -N 3' '-p wc_cpu -w wcwn005,wcwn006,wcwn008' '-p wc_gpu -N 3 -n 12 --mem=0'; do
    id=$(submit $options --wrap 'sleep 60')
    until_state "$id" RUNNING; holding "$id"; scancel "$id"; until_idle
done
---
NodeList=wcgpu[01-03] NumNodes=3 NumCPUs=3 NumTasks=3 TRES=cpu=3,mem=12000M,node=3,billing=3 MinCPUsNode=1
Nodes=wcgpu[01-03] Mem=4000 GRES=
NodeList=wcwn[005-006,008] NumNodes=3 NumCPUs=3 NumTasks=3 TRES=cpu=3,mem=24000M,node=3,billing=3 MinCPUsNode=1
Nodes=wcwn[005-006,008] Mem=8000 GRES=
NodeList=wcgpu[01-03] NumNodes=3 NumCPUs=12 NumTasks=12 TRES=cpu=12,mem=1500G,node=3,billing=12 MinCPUsNode=1
Nodes=wcgpu01 Mem=512000 GRES=
Nodes=wcgpu[02-03] Mem=512000 GRES=

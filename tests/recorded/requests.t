=== wilson a waiting job shows the nodes that it would take, and the resources that it named
id=$(submit --begin=now+1day -n 48 --mem=1G --wrap true)
job NumNodes NumCPUs TRES "$id"
---
NumNodes=3 NumCPUs=48 TRES=cpu=48,mem=1G,node=1,billing=48

=== wilson a range of nodes is as wide as its tasks allow
admit -N 1-4 -c 4 --ntasks-per-node=2
admit -N 6-8 -c 4 --ntasks-per-node=2
admit -N 2-4 -n 40 --use-min-nodes
admit -p wc_gpu -N 2-4 -c 2 -w 'wcgpu[04-06]'
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=2-4 NumCPUs=4 NumTasks=2 CPUs/Task=4 MinCPUsNode=8 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=8-8 NumCPUs=48 NumTasks=12 CPUs/Task=4 MinCPUsNode=8 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=3-4 NumCPUs=40 NumTasks=40 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=4-4 NumCPUs=3 NumTasks=3 CPUs/Task=2 MinCPUsNode=2 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK

=== wilson one task does not need the CPUs of a full node of tasks
admit -n 1 -c 2 --ntasks-per-node=4
admit -n 2 -c 2 --ntasks-per-node=4
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=1 NumCPUs=2 NumTasks=1 CPUs/Task=2 MinCPUsNode=2 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=1 NumCPUs=4 NumTasks=2 CPUs/Task=2 MinCPUsNode=8 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK

=== wilson a spread job asks for a node for each task
admit -n 20 --spread-job
admit -n 200 --spread-job
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=20-20 NumCPUs=20 NumTasks=20 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=90-110 NumCPUs=200 NumTasks=200 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK

=== wilson a held job is not tried on the nodes
admit -H --gres=gpu:1
admit -H -c 4 -n 2
admit -H -n 41 --ntasks-per-node=4
admit -H -n 400 -N 2
admit -H -C nosuch
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK TresPerNode=gres:gpu:1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=2 NumCPUs=8 NumTasks=2 CPUs/Task=4 MinCPUsNode=4 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=10 NumCPUs=41 NumTasks=41 CPUs/Task=1 MinCPUsNode=4 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=2-2 NumCPUs=400 NumTasks=400 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
sbatch: error: Batch job submission failed: Invalid feature specification
status 1

=== wilson a total of GPUs goes to the nodes that have most
admit -p wc_gpu -G 9
admit -p wc_gpu -G 9 -n 1
admit -p wc_gpu -G 8 -N 2-6
admit -p wc_gpu -G 4 --gres=gpu:1
admit -p wc_gpu -G 1 -N 1-2
admit -p wc_gpu --gpus-per-task=1 -n 12 -N 3-6
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=2 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerJob=gres:gpu:9
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=2-6 NumCPUs=1 NumTasks=2 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerJob=gres:gpu:8
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=4-4 NumCPUs=1 NumTasks=4 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerJob=gres:gpu:4 TresPerNode=gres:gpu:1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=1-1 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerJob=gres:gpu:1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=3-6 NumCPUs=12 NumTasks=12 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerTask=gres:gpu:1

=== wilson GPU options imply tasks and CPUs
admit -p wc_gpu --gres=gpu:2 --ntasks-per-gpu=2
admit -p wc_gpu --ntasks-per-gpu=2 -n 8
admit -p wc_gpu -G 2 --ntasks-per-gpu=2 -c 20
admit -p wc_gpu --gres=gpu:2 --gpus-per-task=1 -n 4
admit -p wc_gpu --gpus-per-task=2 --cpus-per-gpu=3 -n 2
admit -p wc_gpu --gpus-per-task=1 -n 2 --ntasks-per-node=4
admit -p wc_gpu --gpus-per-socket=1 --sockets-per-node=2
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=1 NumCPUs=4 NumTasks=4 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerNode=gres:gpu:2
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=1 NumCPUs=8 NumTasks=8 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=2 NumCPUs=4 NumTasks=4 CPUs/Task=1 MinCPUsNode=2 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerNode=gres:gpu:2 TresPerTask=gres:gpu:1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=1 NumCPUs=2 NumTasks=2 CPUs/Task=6 MinCPUsNode=6 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK TresPerTask=gres:gpu:2
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK

=== wilson a node must hold its full count of tasks
admit -n 8 --ntasks-per-socket=2
admit -n 8 --ntasks-per-socket=9
admit -c 3 --ntasks-per-socket=6
admit -O -c 4 --ntasks-per-node=6
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=2 NumCPUs=8 NumTasks=8 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== wilson constraints have alternatives and counts
admit -p wc_gpu -C '[amd|intel]' -N 6
admit -p wc_gpu -C '[amd|intel]' -N 7
admit -p wc_gpu -C 'amd*2' -N 4
admit -p wc_gpu -C 'amd*4'
admit -p wc_gpu -C '[(intel&nvlink)*1&amd*2]'
admit -p wc_gpu -C 'amd*1&broadwell*1'
admit -p wc_gpu -C '[amd&milan]'
admit -p wc_gpu -C '((amd))'
admit -p wc_gpu -C 'amd*0'
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=6-6 NumCPUs=6 NumTasks=6 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=[amd|intel] OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=4-4 NumCPUs=4 NumTasks=4 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=amd*2 OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=3 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=[(intel&nvlink)*1&amd*2] OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
sbatch: error: Batch job submission failed: Invalid feature specification
status 1
sbatch: error: Batch job submission failed: Invalid feature specification
status 1
sbatch: error: Batch job submission failed: Invalid feature specification
status 1

=== wilson a job is admitted by its preference
admit -p wc_gpu --prefer=amd -N 3
admit -p wc_gpu --prefer=amd -N 4
admit -p wc_gpu --prefer=nosuch
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_gpu NumNodes=3-3 NumCPUs=3 NumTasks=3 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1
sbatch: error: Batch job submission failed: Invalid preferred feature specification
status 1

=== wilson contiguous nodes have no gap
admit -p wc_test --contiguous -w wcwn093,wcwn097
admit -p wc_test --contiguous -w wcwn093,wcwn097 -N 3
admit -p wc_test --contiguous -N 5 -x wcwn093,wcwn097
---
Account=project QOS=normal TimeLimit=04:00:00 Partition=wc_test NumNodes=5 NumCPUs=5 NumTasks=5 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
sbatch: error: Batch job submission failed: Node count specification invalid
status 1
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== wilson no node has a temporary disk
admit --tmp=1G
---
sbatch: error: Temporary disk specification can not be satisfied
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== wilson the first partition of a list gives the time limit
admit -p wc_cpu,wc_test
admit -p wc_test,wc_gpu_ppc
admit -p wc_cpu,wc_test --mem=1T
admit -p wc_gpu,wc_cpu -n 40
admit -p wc_cpu,wc_gpu -c 65
---
sbatch: error: Batch job submission failed: Requested partition configuration not available now
status 1
Account=project QOS=normal TimeLimit=1-00:00:00 Partition=wc_gpu_ppc,wc_test NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=4000M Features=(null) OverSubscribe=OK
sbatch: error: Memory specification can not be satisfied
sbatch: error: Batch job submission failed: Requested partition configuration not available now
status 1
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu,wc_gpu NumNodes=3 NumCPUs=40 NumTasks=40 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=(null) OverSubscribe=OK
sbatch: error: CPU count per node can not be satisfied
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== ascend CPUs are added for memory past the most for each
admit -n 120 --mem-per-cpu=10G
admit -n 24 --ntasks-per-node=8 --mem=471G
admit --mem=0
---
Account=project QOS=normal TimeLimit=01:00:00 Partition=nextgen NumNodes=3 NumCPUs=360 NumTasks=120 CPUs/Task=3 MinCPUsNode=1 MinMemoryCPU=3414M Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=01:00:00 Partition=nextgen NumNodes=3 NumCPUs=24 NumTasks=24 CPUs/Task=15 MinCPUsNode=120 MinMemoryNode=471G Features=(null) OverSubscribe=OK
Account=project QOS=normal TimeLimit=01:00:00 Partition=nextgen NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=120 MinMemoryNode=0 Features=(null) OverSubscribe=OK

=== ascend a partition bounds the widest that a job could be
admit -N 1-17
admit -n 20 --spread-job
admit -p nextgen,debug-quad -N 6 -t 8-0
---
sbatch: error: Batch job submission failed: Node count specification invalid
status 1
sbatch: error: Batch job submission failed: Requested partition configuration not available now
status 1
sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
status 1

=== leonardo of two faults the one that Slurm checks first is named
admit --nice=-1 -p nosuch
admit -a 0-2000 -A nosuch
admit -p boost_usr_prod -N 4000 -c 33
admit -p boost_usr_prod -N 4000 -w lrdn4000
admit -p boost_usr_prod -t 3-0 -x nosuch
admit -p boost_usr_prod -N 65 -L nosuch
admit -p boost_usr_prod -N 65 -C nosuch
admit -p boost_usr_prod -d whenever:1 -C nosuch
admit -p boost_usr_prod --mem=1T --tmp=1G
---
sbatch: error: Batch job submission failed: Invalid --nice value
status 1
sbatch: error: Batch job submission failed: Invalid job array specification
status 1
sbatch: error: Batch job submission failed: More processors requested than permitted
status 1
sbatch: error: Batch job submission failed: Node count specification invalid
status 1
sbatch: error: Batch job submission failed: Requested time limit is invalid (missing or exceeds some limit)
status 1
sbatch: error: Batch job submission failed: Invalid license specification
status 1
sbatch: error: QOSMaxNodePerJobLimit
sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)
status 1
sbatch: error: Batch job submission failed: Job dependency problem
status 1
sbatch: error: Memory specification can not be satisfied
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== leonardo a range of nodes ends at the limit of the QOS
admit -p boost_usr_prod -N 60-70
admit -p boost_usr_prod -N 1-3 -q boost_qos_dbg
---
Account=project QOS=normal TimeLimit=00:30:00 Partition=boost_usr_prod NumNodes=64-70 NumCPUs=1 NumTasks=60 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=15400M Features=(null) OverSubscribe=OK
Account=project QOS=boost_qos_dbg TimeLimit=00:30:00 Partition=boost_usr_prod NumNodes=2-3 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=15400M Features=(null) OverSubscribe=OK

=== wilson a reservation is checked before the nodes
admit --reservation=nosuch --mem=1T
---
sbatch: error: Batch job submission failed: Requested reservation is invalid
status 1

=== wilson a job with a deadline and no time limit may be shortened
for partition in wc_test wc_cpu; do
    job TimeLimit TimeMin "$(submit -H -p $partition --deadline=now+2days --wrap true)"
done
---
TimeLimit=04:00:00 TimeMin=00:01:00
TimeLimit=08:00:00 TimeMin=N/A

=== wilson srun counts its tasks from sockets, cores and threads only if it has all three
request srun -B 2:4 -N 2 | grep -o 'NumTasks=[0-9]*'
request srun -B 2:4:1 | grep -o 'NumTasks=[0-9]*'
---
NumTasks=2
NumTasks=8

=== wilson a trial keeps to the named nodes and gives no details
sbatch --test-only -N 2 -w wcwn001 --wrap true
sbatch --test-only -H -c 17 --wrap true
sbatch --test-only -C 'intel*2' --prefer=amd --wrap true
---
allocation failure: Requested node configuration is not available
allocation failure: Requested node configuration is not available
sbatch: Job 9000001 to start at YYYY-MM-DDThh:mm:ss using 1 processors on nodes wcwn001 in partition wc_cpu

=== wilson GPUs of a node must be of use to the tasks
admit -p wc_gpu --gres=gpu:4 --gpus-per-task=1 -n 2
---
sbatch: error: Batch job submission failed: Requested node configuration is not available
status 1

=== wilson a held job keeps a dependency on an unknown job
id=$(submit -H --begin=now+1day -d afterany:12345 --wrap true)
job Dependency "$id"
---
Dependency=afterany:12345(unfulfilled)

=== wilson counts add nodes past the number of tasks
admit -n 1 -C '[intel*1&ivybridge*1]'
---
Account=project QOS=normal TimeLimit=08:00:00 Partition=wc_cpu NumNodes=2 NumCPUs=1 NumTasks=1 CPUs/Task=1 MinCPUsNode=1 MinMemoryCPU=8000M Features=[intel*1&ivybridge*1] OverSubscribe=OK


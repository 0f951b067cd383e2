=== wilson a job's cores follow its tasks, distribution and GPUs
ids() { echo "$*: $(salloc -Q "$@" sh -c 'scontrol -d show job $SLURM_JOB_ID' | grep -o 'CPU_IDs=[^ ]*' | xargs)"; }
ids -n5; ids -n2 -c3; ids -n3 -c5; ids -n5 -m block:block; ids -n5 -m plane=2; ids -n2 -c3 -m block:fcyclic
ids -n4 -c2 --ntasks-per-socket=2; ids -n2 --ntasks-per-socket=2; ids -N2 -n5
for options in '-n2 -c4 --gpus-per-task=1' '-n3 --gres=gpu:1' '-N1 -n3 --gres=gpu:1' '-c8 --gres=gpu:2' \
    '-n1 -c8 --gres=gpu:2' '-N1 --ntasks-per-node=2 -c4 --gpus-per-task=1'; do ids -p wc_gpu -w wcgpu03 $options; done
for options in -n6 '-n3 --hint=nomultithread' '-n2 -c6' '-n4 --threads-per-core=2'; do ids -p wc_gpu_ppc $options; done
---
-n5: CPU_IDs=0-2,8-9
-n2 -c3: CPU_IDs=0-5
-n3 -c5: CPU_IDs=0-14
-n5 -m block:block: CPU_IDs=0-4
-n5 -m plane=2: CPU_IDs=0-4
-n2 -c3 -m block:fcyclic: CPU_IDs=0-5
-n4 -c2 --ntasks-per-socket=2: CPU_IDs=0-3,8-11
-n2 --ntasks-per-socket=2: CPU_IDs=8-9
-N2 -n5: CPU_IDs=0-1,8-9 CPU_IDs=0
-p wc_gpu -w wcgpu03 -n2 -c4 --gpus-per-task=1: CPU_IDs=0-7
-p wc_gpu -w wcgpu03 -n3 --gres=gpu:1: CPU_IDs=0-1,32
-p wc_gpu -w wcgpu03 -N1 -n3 --gres=gpu:1: CPU_IDs=0,32-33
-p wc_gpu -w wcgpu03 -c8 --gres=gpu:2: CPU_IDs=0-7
-p wc_gpu -w wcgpu03 -n1 -c8 --gres=gpu:2: CPU_IDs=0-3,32-35
-p wc_gpu -w wcgpu03 -N1 --ntasks-per-node=2 -c4 --gpus-per-task=1: CPU_IDs=0-3,32-35
-p wc_gpu_ppc -n6: CPU_IDs=0-3,64-67
-p wc_gpu_ppc -n3 --hint=nomultithread: CPU_IDs=0-7,64-67
-p wc_gpu_ppc -n2 -c6: CPU_IDs=0-11
-p wc_gpu_ppc -n4 --threads-per-core=2: CPU_IDs=0-3,64-67

=== wilson jobs that share a node get different cores
for options in -n3 '-n2 -c2' '-n2 -m block:block' -c3; do
    salloc -Q --no-shell -w wcwn001 $options
done
for job in $(squeue -h -S i -o %i); do scontrol -d show job "$job" | grep -o 'CPU_IDs=[^ ]*'; done
scancel -u "$(id -un)"
---
CPU_IDs=0-1,8
CPU_IDs=2-5
CPU_IDs=6-7
CPU_IDs=9-11

=== wilson planes and packing decide how many tasks a node gets
try() { echo "$*: $(srun -Q -l "$@" printenv SLURM_NODEID 2>&1 | sort -n | cut -d: -f2- | xargs)"; }
for method in plane=2 plane=5 block,pack pack cyclic,pack block::cyclic hostfile plane=2:block block,cyclic; do
    try -N3 -n8 --exclusive -m $method
done
export -f try
salloc -Q -N3 --exclusive bash -c 'try -n8 -m block,pack; try -n18 -m pack; try -N3 -n8 -m pack; try -n4 -m plane=3'
salloc -Q -N2 -n5 -c2 bash -c 'try -n4 -m pack'
set -f
for method in '*:block' 'cyclic:*:*,NoPack' Pack; do srun -Q -m $method printenv SLURM_DISTRIBUTION; done
---
-N3 -n8 --exclusive -m plane=2: 0 0 1 1 2 2 0 0
-N3 -n8 --exclusive -m plane=5: 0 0 0 0 0 1 1 2
-N3 -n8 --exclusive -m block,pack: 0 0 0 0 0 0 1 2
-N3 -n8 --exclusive -m pack: 0 0 0 0 0 0 1 2
-N3 -n8 --exclusive -m cyclic,pack: 0 1 2 0 1 2 0 1
-N3 -n8 --exclusive -m block::cyclic: 0 0 0 1 1 1 2 2
-N3 -n8 --exclusive -m hostfile: error: With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option
-N3 -n8 --exclusive -m plane=2:block: error: Invalid --distribution specification error: Invalid plane size or size not specified
-N3 -n8 --exclusive -m block,cyclic: error: Invalid --distribution specification
-n8 -m block,pack: 0 0 0 0 0 0 0 0
-n18 -m pack: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 1 1
-N3 -n8 -m pack: 0 0 0 0 0 0 1 2
-n4 -m plane=3: 0 0 1 2
-n4 -m pack: 0 0 0 1
block:block
cyclic:cyclic:cyclic,nopack
pack

=== wilson a step holds whole cores, and no more threads of each than its job
try() {
    echo "$*: $(srun "$@" printenv SLURM_CPUS_ON_NODE 2>&1 | grep -v 'lacks support' | sed 's/job [0-9]*:/job:/' | xargs)"
}
export -f try
for job in -n8 '-n2 --hint=nomultithread' '-n4 --threads-per-core=2'; do
    salloc -Q -p wc_gpu_ppc $job bash -c 'try -n1 --exact; try -n1 -c5; try -n3
        try -n1 --threads-per-core=3; try -n1 --threads-per-core=5'
done
salloc -Q -p wc_gpu_ppc -n12 bash -c 'try -n2 --exact --threads-per-core=1; try -n4 --hint=nomultithread'
try -Q --exclusive -n2 -c3; try -Q --exclusive -n2; try -Q --exclusive
---
-n1 --exact: 4
-n1 -c5: 8
-n3: 8 8 8
-n1 --threads-per-core=3: 8
-n1 --threads-per-core=5: srun: error: Unable to create step for job: Cannot request more threads per core than the job allocation
-n1 --exact: 4
-n1 -c5: srun: error: Unable to create step for job: More processors requested than permitted
-n3: srun: error: Unable to create step for job: More processors requested than permitted
-n1 --threads-per-core=3: srun: error: Unable to create step for job: Cannot request more threads per core than the job allocation
-n1 --threads-per-core=5: srun: error: Unable to create step for job: Cannot request more threads per core than the job allocation
-n1 --exact: 4
-n1 -c5: srun: error: Unable to create step for job: More processors requested than permitted
-n3: 8 8 8
-n1 --threads-per-core=3: srun: error: Unable to create step for job: Cannot request more threads per core than the job allocation
-n1 --threads-per-core=5: srun: error: Unable to create step for job: Cannot request more threads per core than the job allocation
-n2 --exact --threads-per-core=1: 8 8
-n4 --hint=nomultithread: srun: error: Unable to create step for job: More processors requested than permitted
-Q --exclusive -n2 -c3: 6 6
-Q --exclusive -n2: 2 2
-Q --exclusive: 16

=== wilson a GPU binding that cannot be met complains, and takes the first
try() {
    echo "$*"
    srun -Q -l "$@" sh -c 'echo "[$CUDA_VISIBLE_DEVICES] $SLURMD_TRES_BIND"' 2>&1 | sed 's/slurmstepd[^:]*:/slurmstepd:/' | sort
}
export -f try
salloc -Q -p wc_gpu -w wcgpu03 -n3 --gres=gpu:3 bash -c 'for binding in map_gpu:7,2 map_gpu:3 mask_gpu:0x9,0x10 \
    per_task:2 verbose,single:2 closest none; do try --gpu-bind=$binding; done; try -n1 --gpu-bind=verbose,map_gpu:1'
try -p wc_gpu -w wcgpu03 --gpus=2 --ntasks-per-gpu=2
try -p wc_gpu -w wcgpu03 --exclusive --gres=gpu:2
salloc -Q -p wc_gpu -w wcgpu03 --exclusive bash -c 'try; try --gres=gpu:3'
salloc -Q -p wc_gpu -w wcgpu03 --exclusive --gpus=2 bash -c try
---
--gpu-bind=map_gpu:7,2
0: [0] gpu:map_gpu:7,2
0: slurmstepd: error: Bind request gpu:map_gpu:7,2 does not specify any devices within the allocation for task 0. Binding to the first device in the allocation instead.
0: slurmstepd: error: Invalid --gpu-bind= value specified.
1: [2] gpu:map_gpu:7,2
2: [0] gpu:map_gpu:7,2
2: slurmstepd: error: Bind request gpu:map_gpu:7,2 does not specify any devices within the allocation for task 2. Binding to the first device in the allocation instead.
2: slurmstepd: error: Invalid --gpu-bind= value specified.
--gpu-bind=map_gpu:3
0: [0] gpu:map_gpu:3
0: slurmstepd: error: Bind request gpu:map_gpu:3 does not specify any devices within the allocation for task 0. Binding to the first device in the allocation instead.
1: [0] gpu:map_gpu:3
1: slurmstepd: error: Bind request gpu:map_gpu:3 does not specify any devices within the allocation for task 1. Binding to the first device in the allocation instead.
2: [0] gpu:map_gpu:3
2: slurmstepd: error: Bind request gpu:map_gpu:3 does not specify any devices within the allocation for task 2. Binding to the first device in the allocation instead.
--gpu-bind=mask_gpu:0x9,0x10
0: [0] gpu:mask_gpu:0x9,0x10
1: [0] gpu:mask_gpu:0x9,0x10
1: slurmstepd: error: Bind request gpu:mask_gpu:0x9,0x10 does not specify any devices within the allocation for task 1. Binding to the first device in the allocation instead.
1: slurmstepd: error: Invalid --gpu-bind= value specified.
2: [0] gpu:mask_gpu:0x9,0x10
--gpu-bind=per_task:2
0: [0,1] gpu:per_task:2
1: [2] gpu:per_task:2
1: slurmstepd: error: Not enough gpus to bind for gpus per task
2: [0] gpu:per_task:2
2: slurmstepd: error: Bind request gpu:per_task:2 does not specify any devices within the allocation for task 2. Binding to the first device in the allocation instead.
2: slurmstepd: error: Not enough gpus to bind for gpus per task
--gpu-bind=verbose,single:2
0: [0] gpu:verbose,single:2
0: gpu-bind: usable_gres=0x1; bit_alloc=0x7; local_inx=0; global_list=0; local_list=0
1: [0] gpu:verbose,single:2
1: gpu-bind: usable_gres=0x1; bit_alloc=0x7; local_inx=0; global_list=0; local_list=0
2: [1] gpu:verbose,single:2
2: gpu-bind: usable_gres=0x2; bit_alloc=0x7; local_inx=0; global_list=1; local_list=1
--gpu-bind=closest
0: [0,1,2] gpu:closest
1: [0,1,2] gpu:closest
2: [0,1,2] gpu:closest
--gpu-bind=none
0: [] gpu:none
1: [] gpu:none
2: [] gpu:none
-n1 --gpu-bind=verbose,map_gpu:1
0: [0,1,2] 
-p wc_gpu -w wcgpu03 --gpus=2 --ntasks-per-gpu=2
0: [0] gpu:single:2
1: [0] gpu:single:2
2: [1] gpu:single:2
3: [1] gpu:single:2
-p wc_gpu -w wcgpu03 --exclusive --gres=gpu:2
0: [0,1] 

0: [] 
--gres=gpu:3
0: [0,1,2] 

0: [0,1] 

=== wilson a malformed CPU binding is refused, and a good one is passed on
for binding in nonsense map_cpu map_cpu:0-3 'map_cpu:1*0' 'mask_cpu:3*x' mask_cpu:0xg; do
    srun --cpu-bind="$binding" true 2>&1 | grep -v 'lacks support'
done
for binding in v,map_cpu:0,0 'mask_cpu:0x3*2,c' none; do
    srun -n1 --cpu-bind="$binding" env 2>&1 | grep 'CPU_BIND\|lacks support' | sort
done
srun -n1 --hint=compute_bound env | grep CPU_BIND_TYPE
srun -n1 --ntasks-per-socket=1 env | grep CPU_BIND_TYPE
---
srun: error: unrecognized --cpu-bind argument "nonsense"
srun: fatal: Failed to parse --cpu-bind= values.
srun: error: missing list for "--cpu-bind=map_cpu:<list>"
srun: fatal: Failed to parse --cpu-bind= values.
srun: error: Failed to validate number: 0-3, the offending character is -
srun: fatal: Failed to parse --cpu-bind= values.
srun: error: Invalid map_cpu multiplier: 0
srun: fatal: Failed to parse --cpu-bind= values.
srun: error: Failed to validate number: *x, the offending character is x
srun: fatal: Failed to parse --cpu-bind= values.
srun: error: Failed to validate number: g, the offending character is g
srun: fatal: Failed to parse --cpu-bind= values.
SLURM_CPU_BIND=verbose,map_cpu:0,0
SLURM_CPU_BIND_LIST=0,0
SLURM_CPU_BIND_TYPE=map_cpu:
SLURM_CPU_BIND_VERBOSE=verbose
srun: cluster configuration lacks support for cpu binding
SLURM_CPU_BIND=quiet,mask_cpu:3,3,c
SLURM_CPU_BIND_LIST=3,3,c
SLURM_CPU_BIND_TYPE=mask_cpu:
SLURM_CPU_BIND_VERBOSE=quiet
srun: cluster configuration lacks support for cpu binding
SLURM_CPU_BIND=quiet,none
SLURM_CPU_BIND_LIST=
SLURM_CPU_BIND_TYPE=none
SLURM_CPU_BIND_VERBOSE=quiet
srun: cluster configuration lacks support for cpu binding
SLURM_CPU_BIND_TYPE=cores
SLURM_CPU_BIND_TYPE=sockets


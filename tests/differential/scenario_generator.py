"""Draws a short script whose jobs really run."""

import random
import shlex

from option_generator import OptionGenerator, choose_partition, long_form
from sites import Partition, Site


def hardware(chance: random.Random, site: Site, partition: Partition) -> str:
    """Options for a job of a few nodes."""
    generator = OptionGenerator(chance, site, partition)
    generator.add_hardware(min(len(partition.nodes), 3))
    return shlex.join([f"-p{partition.name}", *(long_form(*option) for option in generator.options.items())])


def small(chance: random.Random, partition: Partition) -> str:
    """Options for a job that takes a part of one node."""
    sizes = ["-n1", "-n2", "-c4", "-n2 -c2", "--mem=10G", *(["--gres=gpu:1", "-G1 -c2"] if partition.gpus else [])]
    return f"-p{partition.name} {chance.choice(sizes)}"


def alone(chance: random.Random, site: Site, partition: Partition) -> str:
    return f"""\
id=$(submit {hardware(chance, site, partition)} -o out --wrap "$(declare -f geometry); geometry; sleep 60") || exit
for _ in {{1..50}}; do [[ -s out ]] && break; sleep 0.1; done
[[ -s out ]] && cat out && holding "$id"
"""


def beside(chance: random.Random, site: Site, partition: Partition) -> str:
    jobs = [small(chance, partition), small(chance, partition), hardware(chance, site, partition)]
    lines = [f"salloc --no-shell --immediate=2 -J j{number} {job} &>/dev/null" for number, job in enumerate(jobs)]
    return "\n".join(lines) + '\nfor id in $(squeue -h -t R -S j -o %i); do holding "$id"; done\n'


def steps(chance: random.Random, _site: Site, partition: Partition) -> str:
    nodes = chance.randint(1, min(len(partition.nodes), 2))
    each = chance.choice((1, 2, 4))
    step = chance.choice(("", "-n1", "-N1 -n1 --exact", f"-n{nodes}", "-m cyclic", "--ntasks-per-node=1", "-n99"))
    show = "echo $SLURMD_NODENAME $SLURM_LOCALID $SLURM_NTASKS $SLURM_STEP_TASKS_PER_NODE"
    return f"""\
cat > job.sh <<'END'
#!/bin/bash
srun -l {step} sh -c '{show}' 2>&1 | sort
END
id=$(submit -p{partition.name} -N{nodes} --ntasks-per-node={each} -o out job.sh) || exit
until_state "$id" COMPLETED; cat out
sacct -nP -j "$id" -o JobID,JobName,NNodes,NCPUS,NodeList
"""


def array(chance: random.Random, _site: Site, partition: Partition) -> str:
    tasks = chance.choice(("0-2", "1-5:2", "3,7", "1-3%1"))
    show = "echo $SLURM_ARRAY_TASK_ID $SLURM_ARRAY_TASK_COUNT $SLURM_ARRAY_TASK_MIN $SLURM_ARRAY_TASK_MAX"
    return f"""\
id=$(submit {small(chance, partition)} -H -a {tasks} -o out.%a --wrap '{show}') || exit
squeue -h {chance.choice(("", "-r"))} -o '%i %T %r %C %D'
scontrol release "$id"; until_idle; until_state "$id" COMPLETED; cat out.*
"""


def dependency(chance: random.Random, _site: Site, partition: Partition) -> str:
    kind = chance.choice(("after", "afterany", "afterok", "afternotok"))
    status = chance.choice((0, 3))
    runs = kind in ("after", "afterany") or (kind == "afterok") == (status == 0)
    stuck = 'until squeue -h -j "$b" -o %r | grep -q Never; do sleep 0.1; done'
    ending = 'until_state "$b" COMPLETED' if runs else stuck
    return f"""\
a=$(submit {small(chance, partition)} -H --wrap 'exit {status}') || exit
b=$(submit {small(chance, partition)} -d "{kind}:$a" --wrap true) || exit
job Dependency "$b"
scontrol release "$a"; until_state "$a" {"FAILED" if status else "COMPLETED"}
{ending}
sacct -XnP -j "$a,$b" -o JobID,State,ExitCode,ReqTRES,AllocTRES
"""


def change(chance: random.Random, _site: Site, partition: Partition) -> str:
    update = chance.choice(("TimeLimit=5", "JobName=other", "Nice=10", "MinMemoryNode=2000", "Comment=x", "Requeue=0"))
    return f"""\
id=$(submit {small(chance, partition)} -t 9 -H --wrap 'sleep 60') || exit
scontrol update "JobId=$id" {update}; echo "status $?"
squeue -h -o '%j %T %r %l %m %y %k'
scontrol release "$id"; until_state "$id" RUNNING; holding "$id"
scancel "$id"; until_state "$id" CANCELLED
sacct -XnP -j "$id" -o JobName,Timelimit,AllocTRES
"""


def generate_scenario(chance: random.Random, site: Site) -> str:
    kind = chance.choices((alone, beside, steps, array, dependency, change), (10, 4, 2, 1, 1, 1))[0]
    return kind(chance, site, choose_partition(chance, site))

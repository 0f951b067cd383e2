"""Draws a request: options, a command to give them to, and for each option a way to give it."""

import random
import shlex

from option_generator import OptionGenerator, choose_partition, long_form
from sites import Site

LETTERS = {
    "account": "A", "array": "a", "constraint": "C", "cpus-per-task": "c", "dependency": "d", "distribution": "m",
    "exclude": "x", "extra-node-info": "B", "gpus": "G", "hold": "H", "job-name": "J", "nodelist": "w", "nodes": "N",
    "ntasks": "n", "overcommit": "O", "partition": "p", "qos": "q", "time": "t",
}  # fmt: skip
VARIABLES = {
    "account": "ACCOUNT", "constraint": "CONSTRAINT", "cpus-per-gpu": "CPUS_PER_GPU", "gpus": "GPUS",
    "gpus-per-node": "GPUS_PER_NODE", "gpus-per-task": "GPUS_PER_TASK", "gres": "GRES", "mem": "MEM_PER_NODE",
    "mem-per-cpu": "MEM_PER_CPU", "mem-per-gpu": "MEM_PER_GPU", "partition": "PARTITION", "qos": "QOS",
    "time": "TIMELIMIT",
}  # fmt: skip
PREFIXES = {"sbatch": "SBATCH", "srun": "SLURM", "salloc": "SALLOC"}
ONLY_FOR_SBATCH = ("array", "no-requeue", "export")


def spell(chance: random.Random, name: str, value: str | None) -> list[str]:
    if name not in LETTERS or chance.random() < 0.5:
        return [long_form(name, value)]
    letter = f"-{LETTERS[name]}"
    return [letter] if value is None else chance.choice(([letter, value], [letter + value]))


def generate_request(chance: random.Random, site: Site) -> str:
    partition = choose_partition(chance, site)
    generator = OptionGenerator(chance, site, partition)
    generator.add_terms()
    generator.add_hardware(chance.choice(partition.widths or (1,)))
    generator.add_others()

    command = chance.choices(list(PREFIXES), (8, 1, 1))[0]
    scripted = command == "sbatch" and chance.random() < 0.4
    before: list[str] = []
    words: list[str] = []
    options = list(generator.options.items())
    chance.shuffle(options)
    for name, value in options:
        if command != "sbatch" and name in ONLY_FOR_SBATCH:
            continue
        if name in VARIABLES and chance.random() < 0.08:
            before.append(f"{PREFIXES[command]}_{VARIABLES[name]}={value}")
        elif scripted and chance.random() < 0.8:
            before.append(" ".join(["#SBATCH", *spell(chance, name, value)]))
        else:
            words += spell(chance, name, value)
    if scripted and chance.random() < 0.2:
        before.insert(0, "#SBATCH --time=15 --job-name=first")  # Any other source overrides these.
    if command != "salloc" and chance.random() < 0.06:
        words.append("--test-only")
    return shlex.join(["request", *before, command, *words]) + "\n"

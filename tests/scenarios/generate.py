#!/usr/bin/env python3
"""Prints a seeded random scenario: jobs of many sizes that come and go on a small machine."""

import argparse
import random


def configuration(rng: random.Random, options: argparse.Namespace) -> str:
    lines = ["[slurm.conf]"]
    if not options.backfill:
        lines.append("SchedulerType=sched/builtin")
    if options.topology:
        lines.append("TopologyPlugin=topology/tree")
    for first in range(1, options.nodes, 2):
        weight = f" Weight={rng.choice((1, 1, 2, 3))}" if options.weights else ""
        lines.append(f"NodeName=n[{first:02}-{first + 1:02}]{weight}")
    lines.append(f"PartitionName=p Nodes=n[01-{options.nodes:02}] Default=YES")
    if options.topology:
        leaves = options.nodes // 4
        lines.append("[topology.conf]")
        lines += (f"SwitchName=leaf{leaf} Nodes=n[{4 * leaf + 1:02}-{4 * leaf + 4:02}]" for leaf in range(leaves))
        lines.append(f"SwitchName=top Switches=leaf[0-{leaves - 1}]")
    return "\n".join(lines)


def size(rng: random.Random, options: argparse.Namespace) -> str:
    nodes = min(options.nodes, rng.choice((1, 1, 2, 2, 3, 3, 4, 5, 6, options.nodes * 3 // 4)))
    if options.whole_nodes:
        return f"-N {nodes} --exclusive"
    return rng.choice((
        f"-N {nodes} --exclusive",
        f"-N {nodes} --ntasks-per-node={rng.randint(1, 4)}",
        f"-N {nodes} -n {rng.randint(nodes, 4 * nodes)}",
        f"-n {rng.randint(1, 3 * nodes)}",
        f"-n {nodes} -c {rng.randint(1, 3)}",
        f"-N 1 -n {rng.randint(1, 3)} --mem={rng.choice((500, 1500, 3000))}",
    ))  # fmt: skip


def script(rng: random.Random, options: argparse.Namespace) -> str:
    # Limits are so far apart that the minutes which the scenario itself takes do not change which job ends first.
    limits = rng.sample(range(30, 1400, 15), options.count)
    lines = ["[script]"]
    alive: list[str] = []
    for number, limit in enumerate(limits, 1):
        lines.append(f"submit j{number} {size(rng, options)} -t {limit}")
        alive.append(f"j{number}")
        while len(alive) > rng.randint(4, 12):
            lines.append(f"end {alive.pop(min(rng.randrange(len(alive)), rng.randrange(len(alive))))}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("--nodes", type=int, default=8, choices=(8, 12, 16))
    parser.add_argument("--count", type=int, default=24, help="of jobs")
    features = ("backfill", "topology", "weights", "whole_nodes")
    for feature in features:
        parser.add_argument("--" + feature.replace("_", "-"), action="store_true")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    name = "-".join([f"seed{options.seed}", *(feature for feature in features if getattr(options, feature))])
    print(f"=== random {name}\n{configuration(rng, options)}\n{script(rng, options)}\n---\n")


if __name__ == "__main__":
    main()

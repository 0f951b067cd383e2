#!/usr/bin/env python3
"""Generates requests and scenarios, runs them in the twin and in real Slurm, and prints each difference.

A difference is printed as a case for tests/recorded, followed by what the twin did otherwise.
"""

import argparse
import json
import random
import sys
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True

from cases import Case
from launchers import ROOT, add_launcher_options, twin_launcher
from request_generator import generate_request
from running import run_inside
from scenario_generator import generate_scenario
from sites import SITES, Site

Generator = Callable[[random.Random, Site], str]


def real_outputs(launcher: str, site: str, scripts: list[str], cache: Path) -> list[str]:
    """Asks real Slurm only for the scripts that it has not answered before."""
    file = cache / f"{site}.json"
    known: dict[str, str] = json.loads(file.read_text()) if file.exists() else {}
    if new := [script for script in dict.fromkeys(scripts) if script not in known]:
        known.update(zip(new, run_inside(launcher, site, new), strict=True))
        cache.mkdir(parents=True, exist_ok=True)
        draft = file.with_suffix(".draft")
        draft.write_text(json.dumps(known, indent=0))
        draft.replace(file)
    return [known[script] for script in scripts]


def compare(options: argparse.Namespace, site: str, kind: str, generate: Generator, count: int) -> float:
    """Prints the differences, and returns the percentage of cases that agree."""
    names = [f"{kind} {options.seed}.{number}" for number in range(count)]
    scripts = [generate(random.Random(f"{site} {name}"), SITES[site]) for name in names]
    real = real_outputs(options.slurm, site, scripts, options.cache)
    twin = run_inside(twin_launcher(options.gemello), site, scripts)
    agreed = 0
    for name, script, expected, printed in zip(names, scripts, real, twin, strict=True):
        case = Case(site, name, script, expected)
        if printed == expected:
            agreed += 1
        else:
            print(case.text() + "".join(f"# {line}\n" for line in case.difference(printed).splitlines()), flush=True)
    print(f"{site}: {agreed} of {count} {kind}s agree ({agreed / count:.2%})", file=sys.stderr)
    return 100 * agreed / count


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sites", nargs="*", metavar="SITE", default=list(SITES), help=f"default: {' '.join(SITES)}")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--requests", type=int, default=2000, metavar="N", help="for each site (default: 2000)")
    parser.add_argument("--scenarios", type=int, default=0, metavar="N", help="for each site (default: none)")
    parser.add_argument("--least", type=float, default=99, metavar="PERCENT", help="fail below this agreement")
    parser.add_argument("--cache", type=Path, default=ROOT / "build/differential", help="keeps real Slurm's answers")
    add_launcher_options(parser)
    options = parser.parse_args()
    if unknown := set(options.sites) - set(SITES):
        parser.error(f"unknown site: {', '.join(sorted(unknown))}")

    kinds = [("request", generate_request, options.requests), ("scenario", generate_scenario, options.scenarios)]
    agreements = [compare(options, site, *kind) for site in options.sites for kind in kinds if kind[2] > 0]
    return 0 if all(agreement >= options.least for agreement in agreements) else 1


if __name__ == "__main__":
    sys.exit(main())

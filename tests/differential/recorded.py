#!/usr/bin/env python3
"""Checks that the twin prints for each case what real Slurm printed, or records that anew."""

import argparse
import dataclasses
import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from cases import Case, read_cases
from launchers import ROOT, add_launcher_options, twin_launcher
from running import run_inside


def outputs(launcher: str, cases: list[Case]) -> dict[Case, str]:
    printed: dict[Case, str] = {}
    for site in dict.fromkeys(case.site for case in cases):
        own = [case for case in cases if case.site == site]
        printed.update(zip(own, run_inside(launcher, site, [case.script for case in own]), strict=True))
    return printed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: tests/recorded/*.t")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose 'SITE NAME' matches")
    parser.add_argument("--record", action="store_true", help="run them in real Slurm, and rewrite the files")
    add_launcher_options(parser)
    options = parser.parse_args()

    files = {path: read_cases(path) for path in options.files or sorted(ROOT.glob("tests/recorded/*.t"))}
    chosen = [case for cases in files.values() for case in cases if re.search(options.only, f"{case.site} {case.name}")]
    if not chosen:
        parser.error("there is no such case")
    printed = outputs(options.slurm if options.record else twin_launcher(options.gemello), chosen)
    if options.record:
        for path, cases in files.items():
            renewed = (dataclasses.replace(case, output=printed.get(case, case.output)) for case in cases)
            path.write_text("".join(case.text() for case in renewed))
        return 0
    failed = [case for case in chosen if printed[case] != case.output]
    for case in failed:
        print(f"=== {case.site} {case.name}\n{case.difference(printed[case])}\n")
    print(f"{len(chosen) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

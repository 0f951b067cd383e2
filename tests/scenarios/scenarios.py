#!/usr/bin/env python3
"""Checks that the twin schedules each scenario as real Slurm did from the same configuration, or records that anew."""

import argparse
import dataclasses
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "differential"))

from cases import Case, normalise, read_cases
from launchers import ROOT, reference_folder

NUMBER = re.compile(r"(?<![\w.])(\d+(?:\.\d+)?)")
PATIENCE_S = {"slurm": 1200, "twin": 120}


def slurm_conf(own: str) -> str:
    lines = own.splitlines()
    common = []
    for line in (HERE / "common.conf").read_text().splitlines():
        key = line.partition("=")[0] + "="
        given = [other for other in lines if other.startswith(key) and key != "NodeName="]
        if given and key == "SchedulerParameters=":
            lines[lines.index(given[0])] = f"{line},{given[0].removeprefix(key)}"
        elif not given and not line.startswith("#"):
            common.append(line)
    return "\n".join(common + lines) + "\n"


def unpack(case: Case, folder: Path) -> None:
    """Writes the script, and each other section `[NAME]` as `etc/NAME`."""
    parts = re.split(r"(?m)^\[([\w.]+)\]\n", case.script)
    (folder / "etc").mkdir(parents=True, exist_ok=True)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        (folder / (name if name == "script" else f"etc/{name}")).write_text(slurm_conf(text) if name == "slurm.conf" else text)


def play(case: Case, options: argparse.Namespace) -> str:
    """What the scenario prints in real Slurm, if it is to be recorded, or else in the twin."""
    with tempfile.TemporaryDirectory(prefix="scenario-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        folder.chmod(0o777)  # Jobs of several users write here.
        unpack(case, folder)
        (folder / "functions.sh").write_text((HERE / "functions.sh").read_text())
        environment = {**os.environ, "TZ": "UTC"}
        if options.record:
            launcher = [str(reference_folder() / "slurm-sandbox"), "--admin", "etc", "--"]
        else:
            gemello = environment["SCENARIO_TWIN"] = str(options.gemello.resolve())
            made = subprocess.run(
                [gemello, "import", "etc", "--out", "site.toml"], cwd=folder, capture_output=True, text=True, check=False
            )
            if made.returncode:
                return made.stderr
            # The clock all but stands still, so that only the scenario moves it.
            launcher = [gemello, *shlex.split("shell -m site.toml --ephemeral --strict --as root --speed 0.001 --")]
        patience = ["timeout", str(PATIENCE_S["slurm" if options.record else "twin"])]
        command = [*launcher, *patience, "bash", "-c", ". ./functions.sh; . ./script"]
        with (folder / "printed").open("w+") as printed:
            streams = {"stdin": subprocess.DEVNULL, "stdout": printed, "stderr": printed}
            status = subprocess.run(command, cwd=folder, env=environment, check=False, **streams).returncode
            printed.seek(0)
            return normalise(printed.read() + (f"FAILED with status {status}\n" if status else ""))


def figures_agree(recorded: str, printed: str) -> bool:
    """For a line that starts with `~`, or with `~N%`."""
    marked = re.match(r"~(?:(\d+)%)? ", recorded)
    ours, theirs = NUMBER.split(printed), NUMBER.split(recorded)
    if not marked or ours[::2] != theirs[::2]:
        return False
    for our, their in zip(ours[1::2], theirs[1::2], strict=True):
        last_digit = 10.0 ** -len(their.partition(".")[2])
        if abs(float(our) - float(their)) > max(1.01 * last_digit, float(their) * int(marked[1] or 0) / 100):
            return False
    return True


def rounded_as(recorded: str, printed: str) -> str:
    """`printed`, with the recorded line in place of each one whose figures agree with it."""
    lines = printed.splitlines(keepends=True)
    for position, (theirs, ours) in enumerate(zip(recorded.splitlines(keepends=True), lines, strict=False)):
        if figures_agree(theirs, ours):
            lines[position] = theirs
    return "".join(lines)


def record(chosen: dict[Case, Path], options: argparse.Namespace) -> int:
    """Keeps only what two runs of real Slurm agree on."""
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        runs = {pool.submit(lambda case=case: [play(case, options) for _ in range(2)]): case for case in chosen}
        for run in as_completed(runs):
            first, second = run.result()
            case = dataclasses.replace(runs[run], output=first)
            if "FAILED with status" in first or rounded_as(first, second) != first:
                failures += 1
                print(f"=== {case.site} {case.name}: not recorded\n{case.difference(second, 'again') or first}", flush=True)
                continue
            path = chosen[runs[run]]
            path.write_text("".join((case if old == runs[run] else old).text() for old in read_cases(path)))
            print(f"=== {case.site} {case.name}: recorded", flush=True)
    return 1 if failures else 0


def check(chosen: dict[Case, Path], options: argparse.Namespace) -> int:
    failures = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for case, printed in zip(chosen, pool.map(lambda case: play(case, options), chosen), strict=True):
            if difference := case.difference(rounded_as(case.output, printed)):
                failures += 1
                print(f"=== {case.site} {case.name}\n{difference}\n", flush=True)
    print(f"{len(chosen) - failures} passed, {failures} failed")
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: tests/scenarios/*.t")
    parser.add_argument("--only", default="", metavar="REGEX", help="the scenarios whose 'TOPIC NAME' matches")
    parser.add_argument("--new", action="store_true", help="the scenarios that have no recording")
    parser.add_argument("--record", action="store_true", help="run each twice in real Slurm, and rewrite the files")
    parser.add_argument("--unpack", type=Path, metavar="DIR", help="only write their folders, as DIR/TOPIC-NAME")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="run so many at once")
    parser.add_argument("--gemello", type=Path, default=ROOT / "build/bin/gemello", help="the twin's binary")
    options = parser.parse_args()

    chosen = {
        case: path
        for path in options.files or sorted(HERE.glob("*.t"))
        for case in read_cases(path)
        if re.search(options.only, f"{case.site} {case.name}") and not (options.new and case.output)
    }
    if not chosen:
        parser.error("there is no such scenario")
    if options.unpack:
        for case in chosen:
            unpack(case, options.unpack / f"{case.site}-{case.name}")
        return 0
    return record(chosen, options) if options.record else check(chosen, options)


if __name__ == "__main__":
    sys.exit(main())

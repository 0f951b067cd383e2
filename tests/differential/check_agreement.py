#!/usr/bin/env python3
"""Gives generated requests to `gemello check` and to `sbatch`, and prints each difference. Run it in a twin."""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True

from request_generator import generate_request
from sites import SITES

SCRIPT = Path("request.sh")
WAITING_REASONS = ("JobHeldUser", "BeginTime", "Dependency", "DependencyNeverSatisfied")


def output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def job_difference(job: str, checked: dict) -> str:
    """Compares what check said with the first task of the job that sbatch made."""
    fields = "State:|,Reason:|,Partition:|,QOS:|,NumNodes:|,NumCPUs:|,tres-alloc:"
    rows = output("squeue", "--noheader", "--states=all", "--sort=-t", "--jobs", job, "--Format", fields).splitlines()
    started = [row for row in rows if row.startswith("RUNNING")]
    state, reason, partition, qos, nodes, cpus, tres = (started or rows)[0].split("|")
    stuck = any(one["code"] == "never-starts" and one["severity"] == "warning" for one in checked["findings"])
    if state != "RUNNING":
        return "" if stuck or reason in WAITING_REASONS else f"it is {state} ({reason}), and check did not say so"
    if stuck:
        return "check said that it would never start"
    gpus = re.search(r"gres/gpu=(\d+)", tres)
    got = {"partition": partition, "qos": qos, "nodes": int(nodes), "cpus": int(cpus), "gpus": int(gpus[1]) if gpus else 0}
    said = {key: checked["allocation"][key] for key in got}
    return "" if len(rows) > 1 or got == said else f"it got {got}, not {said}"


def difference(request: str, verdicts: Counter) -> str:
    words = shlex.split(request)[1:]
    before, options = words[: words.index("sbatch")], words[words.index("sbatch") + 1 :]
    SCRIPT.write_text("\n".join(["#!/bin/sh", *(line for line in before if line.startswith("#")), "exec sleep 600\n"]))
    variables = os.environ | dict(line.split("=", 1) for line in before if not line.startswith("#"))
    check, sbatch = (
        subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        for command in (["gemello", "check", "--json", SCRIPT, "--", *options], ["sbatch", "--parsable", *options, SCRIPT])
    )
    job = sbatch.stdout.strip()
    try:
        if (check.returncode == 0) != (sbatch.returncode == 0):
            return f"check exits with {check.returncode}, and sbatch with {sbatch.returncode}: {sbatch.stderr}"
        if check.returncode == 2:  # A bad value on the command line.
            return ""
        checked = json.loads(check.stdout)
        verdicts[checked["verdict"]] += 1
        if sbatch.returncode != 0:
            cause = sbatch.stderr.splitlines()[-1].split(": ")[-1]
            said = [text for one in checked["findings"] for text in (one["message"], *one["details"])]
            return "" if any(cause in text for text in said) else f"sbatch says {cause!r}, and check {said}"
        return job_difference(job, checked) if job else ""
    finally:
        if job:
            output("scancel", job)
        while output("squeue", "--noheader"):
            pass


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", choices=list(SITES), help="that of the twin")
    parser.add_argument("--requests", type=int, default=2000, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(f"{options.site} {options.seed}")
    verdicts: Counter = Counter()
    done = differences = 0
    while done < options.requests:
        request = generate_request(chance, SITES[options.site])
        if "sbatch" not in shlex.split(request):
            continue
        done += 1
        if found := difference(request, verdicts):
            differences += 1
            print(f"{request.strip()}\n    {found.strip()}", flush=True)
    print(f"{done - differences} of {done} requests agree; {verdicts['rejected']} were rejected")
    return 1 if differences or verdicts["rejected"] in (0, done) else 0


if __name__ == "__main__":
    sys.exit(main())

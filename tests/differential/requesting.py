"""Puts requests to a Slurm without letting them run, and tells what came of each.

A request is a list of words: variables, `#SBATCH` lines, then sbatch, srun or salloc with its options. Its outcome is
the command's messages and exit status, and the fields of the pending job.
"""

import functools
import os
import re
import subprocess
import sys
from dataclasses import dataclass

FIELDS = frozenset(
    """ArrayTaskId ArrayTaskThrottle JobName Nice Account QOS JobState Dependency Requeue TimeLimit TimeMin Deadline
    Partition ReqNodeList ExcNodeList NumNodes NumCPUs NumTasks CPUs/Task ReqB:S:C:T TRES Socks/Node NtasksPerN:B:S:C
    CoreSpec MinCPUsNode MinMemoryNode MinMemoryCPU MinTmpDiskNode Features Prefer OverSubscribe Contiguous CpusPerTres
    MemPerTres TresPerJob TresPerNode TresPerSocket TresPerTask NtasksPerTRES""".split()
)
# Lines that say nothing of the request: the sandbox has no task plugin, which sites have, and a refused salloc may or
# may not hear that its job is revoked before it exits.
IGNORED = re.compile(r"lacks support for cpu binding|Job allocation \d+ has been revoked")
QUEUED = re.compile(r"Submitted batch job (\d+)|job (\d+) queued and waiting")


@dataclass
class Attempt:
    """A command that has ended, or that waits for its job."""

    process: subprocess.Popen[str]
    messages: str = ""
    job: str = ""


def attempt(words: list[str]) -> Attempt:
    start = next(at for at, word in enumerate(words) if word in ("sbatch", "srun", "salloc"))
    command, options = words[start], words[start + 1 :]
    directives = [word for word in words[:start] if word.startswith("#")]
    variables = dict(word.split("=", 1) for word in words[:start] if word not in directives)
    # A job that waits for a day shows the request as it was admitted.
    arguments = [command, *([] if "--test-only" in options else ["--begin=now+1day"]), *options]
    script, feed = os.pipe()
    os.write(feed, "\n".join(["#!/bin/sh", *directives, "true\n"]).encode())
    os.close(feed)
    process = subprocess.Popen(
        arguments if command == "sbatch" else [*arguments, "true"],
        env={**os.environ, **variables},
        stdin=script,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    os.close(script)
    made = Attempt(process)
    for line in process.stdout or []:
        if not IGNORED.search(line):
            made.messages += line
        if queued := QUEUED.search(line):
            made.job = queued[1] or queued[2]
            if command != "sbatch":
                return made
    process.communicate()
    made.messages += f"status {process.returncode}\n"
    return made


def forget_earlier_requests(words: list[str]) -> list[str]:
    """Slurm's `--test-only` ranks nodes by the GPUs that the last job could use on them. A plain job resets that."""
    text = " ".join(words)
    named = [name for name in partitions() if name in text]
    choices = [["--partition", name] for name in named] or [[]]
    return [attempt(["sbatch", *choice]).job for choice in choices]


@functools.cache
def partitions() -> list[str]:
    return subprocess.run(["sinfo", "-h", "-o", "%R"], capture_output=True, text=True, check=True).stdout.split()


def outcomes(requests: list[list[str]]) -> list[str]:
    """All the jobs are shown by one `scontrol`, and cancelled by one `scancel`."""
    attempts: list[Attempt] = []
    jobs: list[str] = []
    for words in requests:
        if "--test-only" in words:
            jobs += forget_earlier_requests(words)
        attempts.append(attempt(words))
    jobs = [job for job in (*jobs, *(made.job for made in attempts)) if job]
    shown = {"": ""}
    if jobs:
        show = ["scontrol", "-o", "show", "job", *(jobs if len(jobs) == 1 else [])]
        for line in subprocess.run(show, capture_output=True, text=True, check=False).stdout.splitlines():
            words = line.split()
            fields = [word for word in words if word.partition("=")[0] in FIELDS]
            shown[line.partition(" ")[0].removeprefix("JobId=")] = " ".join(fields) + "\n"
        subprocess.run(["scancel", *jobs], capture_output=True, check=False)
    for made in attempts:
        if made.process.returncode is None:
            made.process.kill()
            made.process.communicate()
    return [made.messages + shown.get(made.job, "no such job\n") for made in attempts]


if __name__ == "__main__":
    print(outcomes([sys.argv[1:]])[0], end="")

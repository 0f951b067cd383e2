#!/usr/bin/env python3
"""usage: crash_storm.py SEED KILLS

Kills the daemon of the twin on PATH at random moments, while 8 clients submit, cancel and query. Then it compares what
they were told with what ran and what the twin has on record. It writes in the current folder.
"""

import collections
import json
import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CLIENTS = 8
NOTE = "echo $SLURM_JOB_NAME$SLURM_ARRAY_TASK_ID >>ran"


def run(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, f"{command} exited with {done.returncode}: {done.stderr}"
    return done.stdout.strip()


class Client:
    def __init__(self, number, seed):
        self.number = number
        self.random = random.Random(f"{seed} {number}")
        self.promises = {}  # By name: the job's id, its state and exit code, and how often it may have run.

    def submit(self, name, script, *options):
        return run("sbatch", "--parsable", "-J", name, "-o", "/dev/null", *options, "--wrap", script)

    def plain(self, name):
        code = self.random.randrange(3)
        job = self.submit(name, f"{NOTE}; sleep 0.0{self.random.randrange(10)}; exit {code}")
        self.promises[name] = (job, f"{'FAILED' if code else 'COMPLETED'} {code}:0", {1})
        assert run("squeue", "-h", "-t", "all", "-j", job, "-o", "%j") == name

    def array(self, name):
        job = self.submit(name + "_", NOTE, "-a", "1-2")
        for task in (1, 2):
            self.promises[f"{name}_{task}"] = (f"{job}_{task}", "COMPLETED 0:0", {1})

    def with_step(self, name):
        self.promises[name] = (self.submit(name, f"srun sh -c '{NOTE}'"), "COMPLETED 0:0", {1})

    def interactive(self, name):
        job = run("srun", "-J", name, "sh", "-c", f"{NOTE}; echo $SLURM_JOB_ID")
        self.promises[name] = (job, "COMPLETED 0:0", {1})

    def released(self, name):
        job = self.submit(name, NOTE, "-H", "-t", "30")
        for _ in range(3):
            run("scontrol", "update", f"JobId={job}", "TimeLimit-=5")
        assert run("squeue", "-h", "-j", job, "-o", "%l") == "15:00", f"a change of {job} was lost or made twice"
        run("scontrol", "release", job)
        self.promises[name] = (job, "COMPLETED 0:0", {1})

    def cancelled_while_held(self, name):
        self.cancel(name, self.submit(name, NOTE, "-H"), {0})

    def cancelled_while_starting(self, name):
        job = self.submit(name, f"{NOTE}; setsid sleep 300 & wait")
        time.sleep(self.random.uniform(0, 0.05))
        self.cancel(name, job, {0, 1})

    def cancel(self, name, job, runs):
        run("scancel", job)
        self.promises[name] = (job, "CANCELLED", runs)
        assert run("sacct", "-XnP", "-j", job, "-o", "State").startswith("CANCELLED"), f"{job} is not cancelled"

    def work(self, done):
        actions = [self.plain, self.plain, self.array, self.with_step, self.interactive, self.released]
        actions += [self.cancelled_while_held, self.cancelled_while_starting]
        while not done.wait(self.random.uniform(0, 0.2)):
            self.random.choice(actions)(f"c{self.number}n{len(self.promises)}")


def status():
    done = subprocess.run(["gemello", "status", "--json"], capture_output=True, text=True)
    return json.loads(done.stdout or "{}")


def kill_daemons(chance, kills, has_failed):
    while kills > 0 and not has_failed():
        if not (daemon := status().get("pid")):
            continue
        keeper = int(Path(f"/proc/{daemon}/stat").read_text().split()[3])
        time.sleep(chance.uniform(0, 0.05))
        fate = chance.random()
        if fate < 0.05:
            os.kill(keeper, signal.SIGKILL)
        os.kill(daemon, signal.SIGKILL)
        kills -= 1
        while is_daemon(daemon):
            time.sleep(0.001)
        if fate > 0.75 and kills > 0:
            # The next one dies as it takes up the jobs.
            time.sleep(chance.uniform(0, 0.02))
            for child in Path(f"/proc/{keeper}/task/{keeper}/children").read_text().split():
                if is_daemon(child) and Path(f"/proc/{child}/stat").read_text().split()[4] == group_of(keeper):
                    os.kill(int(child), signal.SIGKILL)
                    kills -= 1


def group_of(process):
    return Path(f"/proc/{process}/stat").read_text().split()[4]


def is_daemon(process):
    try:
        _, name, state = Path(f"/proc/{process}/stat").read_text().split()[:3]
    except OSError:
        return False
    return name == "(gemello-daemon)" and state != "Z"


def next_id():
    return int(run("sbatch", "--parsable", "-o", "/dev/null", "-W", "--wrap", "true"))


def check(promises, first):
    ran = collections.Counter(Path("ran").read_text().split())
    ids = ",".join(map(str, range(first + 1, next_id())))
    rows = [row.split("|") for row in run("sacct", "-XnP", "-j", ids, "-o", "JobID,State,ExitCode").split("\n")]
    recorded = {job: f"{state} {code}" for job, state, code in rows}
    promised = sorted(job for job, _, _ in promises.values())
    assert promised == sorted(row[0] for row in rows), f"jobs differ: {set(promised) ^ set(recorded)}"
    assert set(ran) <= set(promises), f"nobody was told of {set(ran) - set(promises)}"
    for name, (job, outcome, runs) in promises.items():
        assert recorded[job].startswith(outcome), f"{name}, job {job}, is {recorded[job]}, not {outcome}"
        assert ran[name] in runs, f"{name}, job {job}, ran {ran[name]} times"


def main():
    seed, kills = map(int, sys.argv[1:])
    clients = [Client(number, seed) for number in range(CLIENTS)]
    first = next_id()
    done = threading.Event()
    with ThreadPoolExecutor(CLIENTS) as pool:
        work = [pool.submit(client.work, done) for client in clients]
        try:
            kill_daemons(random.Random(seed), kills, lambda: any(each.done() for each in work))
        finally:
            done.set()
            # Jobs wait for a command to start a daemon whose keeper was killed too.
            run("squeue")
        for each in work:
            each.result()
    deadline = time.monotonic() + 60
    while left := run("squeue", "-h"):
        assert time.monotonic() < deadline, f"these never end:\n{left}"
        time.sleep(0.05)
    promises = {name: promise for client in clients for name, promise in client.promises.items()}
    assert len(promises) > kills // 4, f"only {len(promises)} jobs were submitted"
    check(promises, first)
    print(f"{len(promises)} jobs outlived {kills} kills")


main()

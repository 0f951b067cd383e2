#!/usr/bin/env python3
"""usage: page.py GEMELLO PAGE.md

Checks the links of a page of the manual, and runs its sh and console blocks in order, in a folder with the examples and
the files of samples.sh. A command must print the lines that the page shows for it, in which ... stands for anything
and dates may differ. It must succeed, unless those lines tell of an error. A command after a prompt such as
"[leonardo] $" runs in that twin. A comment on the line above a block changes this:

<!-- on a cluster -->      its commands are for a real one, and run in a twin
<!-- needs: PROGRAM... --> the page is skipped without these
<!-- not run: REASON -->
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^(?:<!-- ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
PROMPT = re.compile(r"(?:\[(\w+)\] )?\$ (.*)")
DATE = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d")
SKIPPED = 77
SLURM = "sacct sacctmgr salloc sbatch sbcast scancel scontrol seff sinfo sprio squeue sreport srun sshare sstat"


@dataclass
class Command:
    text: str
    twin: str  # The `gemello shell` that it runs in, if any.
    shown: list[str] = field(default_factory=list)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    faults = []
    for link in re.findall(r"\]\((?!https?:)([^) ]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            faults.append(f"the link to {link} leads nowhere")
    return faults


def console_commands(body: str) -> list[Command]:
    commands: list[Command] = []
    opened = ""
    for line in body.splitlines():
        if not (prompt := PROMPT.fullmatch(line)):
            commands[-1].shown.append(line)
            continue
        machine, text = prompt.groups()
        if text.startswith("gemello shell") and " -- " not in text:
            opened = shlex.join(shlex.split(text, comments=True))
        else:
            commands.append(Command(text, (opened or f"gemello shell -m {machine}") if machine else ""))
    return commands


def works(program: str) -> bool:
    if not shutil.which(program):
        return False
    # Many containers forbid its namespaces.
    return program != "bwrap" or subprocess.call(["bwrap", "--unshare-user", "--ro-bind", "/", "/", "true"]) == 0


def commands_of(page: Path) -> list[Command]:
    commands = []
    for note, language, body in BLOCK.findall(page.read_text()):
        if note.startswith("needs:"):
            for program in note.split()[1:]:
                if not works(program):
                    print(f"SKIPPED: {program} is not installed, or does not work here")
                    sys.exit(SKIPPED)
        if note.startswith("not run:"):
            continue
        if language == "sh":
            commands.append(Command(f"(set -eo pipefail\n{body})", "gemello shell" if note == "on a cluster" else ""))
        elif language == "console":
            commands += console_commands(body)
    return commands


def run(commands: list[Command], work: Path, results: Path) -> None:
    """Leaves each command's output and status in files. Neighbours in one twin share a shell."""
    for twin, group in groupby(enumerate(commands), lambda numbered: numbered[1].twin):
        script = "".join(f"{{ {it.text}\n}} > {results}/{n}.out 2>&1; echo $? > {results}/{n}.status\n" for n, it in group)
        opener = [*shlex.split(twin), "--"] if twin else []
        subprocess.run([*opener, "bash", "-c", script], cwd=work, stdin=subprocess.DEVNULL, check=True)


def shows(lines: list[str], output: str) -> bool:
    printed = (DATE.sub("DATE", line).rstrip() for line in output.splitlines())
    wanted = (DATE.sub("DATE", line) for line in lines if line.strip() != "...")
    patterns = (".*".join(map(re.escape, line.split("..."))) for line in wanted)
    return all(any(re.fullmatch(pattern, line) for line in printed) for pattern in patterns)


def hide_real_slurm(folder: Path) -> None:
    """A command that a page runs outside a twin must not reach the host's own cluster."""
    folder.mkdir()
    for name in SLURM.split():
        (folder / name).write_text('#!/bin/sh\necho "${0##*/} is outside a twin" >&2\nexit 127\n')
        (folder / name).chmod(0o755)
    os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"


def failed_commands(commands: list[Command]) -> list[str]:
    faults = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        work = scratch / "work"
        shutil.copytree(REPOSITORY / "examples", work / "examples")
        os.environ.update(XDG_STATE_HOME=f"{scratch}/state", HOME=name, USER=subprocess.getoutput("id -un"))
        hide_real_slurm(scratch / "bin")
        words = set(re.findall(r"[\w.-]+", " ".join(command.text for command in commands)))
        try:
            subprocess.run([REPOSITORY / "tests/manual/samples.sh", *words], cwd=work, check=True)
            run(commands, work, scratch)
        finally:
            for state in scratch.glob("state/gemello/*"):
                subprocess.run(["gemello", "stop", "--state", state], stdout=subprocess.DEVNULL, check=False)
        for number, command in enumerate(commands):
            output = (scratch / f"{number}.out").read_text()
            failed = int((scratch / f"{number}.status").read_text()) != 0
            fails = any(re.search("error|rejected|failed", line) for line in command.shown)
            if failed != fails or not shows(command.shown, output):
                faults.append(f"$ {command.text}\n{'failed' if failed else 'succeeded'}, and printed:\n{output[-4000:]}")
    return faults


def main() -> None:
    gemello, page = (Path(word).resolve() for word in sys.argv[1:])
    for name in [name for name in os.environ if name.startswith(("GEMELLO_", "SLURM_", "SBATCH_"))]:
        del os.environ[name]
    os.environ["PATH"] = f"{gemello.parent}:{os.environ['PATH']}"
    commands = commands_of(page)
    faults = broken_links(page) + (failed_commands(commands) if commands else [])
    for fault in faults:
        print(f"{page.name}: {fault}")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()

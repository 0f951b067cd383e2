"""Runs scripts inside a Slurm. A launcher starts this file there, and it answers in the file that it was given."""

import contextlib
import itertools
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import normalise
from requesting import outcomes

HERE = Path(__file__).resolve().parent
PATIENCE_S = 60
REQUESTS_AT_ONCE = 250  # With their arrays, they stay below any site's limit on submitted jobs.


def run_inside(launcher: str, site: str, scripts: list[str]) -> list[str]:
    """What each script prints in one cluster, which `launcher` provides for `{site}`."""
    with tempfile.TemporaryDirectory(dir=".", prefix="cases-", ignore_cleanup_errors=True) as name:
        folder = Path(name).resolve()
        exchange = folder / "exchange.json"
        exchange.write_text(json.dumps(scripts))
        command = [*shlex.split(launcher.format(site=site)), sys.executable, "-B", str(HERE / "running.py"), exchange]
        if status := subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode:
            raise SystemExit(f"{site}: the launcher ended with status {status}")
        return json.loads(exchange.read_text())


def run_script(script: str) -> str:
    """Runs it in a fresh folder, and leaves the machine idle."""
    prelude = f"DIFFERENTIAL={shlex.quote(str(HERE))}; . \"$DIFFERENTIAL/functions.sh\"\n"
    with tempfile.TemporaryDirectory(dir=".", ignore_cleanup_errors=True) as name, tempfile.TemporaryFile() as log:
        folder = str(Path(name).resolve())
        for text, output in ((script, log), ("scancel --me; until_idle", subprocess.DEVNULL)):
            with subprocess.Popen(
                ["bash", "-c", prelude + text], cwd=folder, stdout=output, stderr=output, start_new_session=True
            ) as shell:
                try:
                    shell.wait(PATIENCE_S)
                except subprocess.TimeoutExpired:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(shell.pid, signal.SIGKILL)
                    log.write(b"TIMED OUT\n")
        log.seek(0)
        return log.read().decode(errors="replace").replace(folder, "FOLDER")


def is_lone_request(script: str) -> bool:
    return script.startswith("request ") and script.count("\n") == 1 and "$" not in script


def run_all(scripts: list[str]) -> list[str]:
    printed: list[str] = []
    for requests, group in itertools.groupby(scripts, is_lone_request):
        if not requests:
            printed += map(run_script, group)
            continue
        while batch := list(itertools.islice(group, REQUESTS_AT_ONCE)):
            printed += outcomes([shlex.split(script)[1:] for script in batch])
    return [normalise(output) for output in printed]


if __name__ == "__main__":
    file = Path(sys.argv[1])
    os.chdir(file.parent)
    os.environ["LC_ALL"] = "C"
    file.write_text(json.dumps(run_all(json.loads(file.read_text()))))

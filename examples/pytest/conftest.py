import os
import subprocess
from collections.abc import Callable, Iterator

import pytest


@pytest.fixture
def slurm(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Iterator[Callable[..., str]]:
    """Puts a new twin's commands on PATH, and gives a function that runs one of gemello's own on that twin."""
    state = tmp_path_factory.mktemp("twin")

    def gemello(command: str, *words: str) -> str:
        return subprocess.check_output(["gemello", command, "--state", state, *words], text=True)

    for entry in gemello("shell", "--on-host", "--", "env", "-0").split("\0")[:-1]:
        name, value = entry.split("=", 1)
        if os.environ.get(name) != value:
            monkeypatch.setenv(name, value)
    yield gemello
    gemello("stop")

"""The two Slurms that a case can run in."""

import argparse
import os
import shlex
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def reference_folder() -> Path:
    return Path(os.environ.get("SHARED", ROOT.parent / "shared"), "reference").resolve()


def add_launcher_options(parser: argparse.ArgumentParser) -> None:
    reference = shlex.quote(str(reference_folder()))
    parser.add_argument("--gemello", type=Path, default=ROOT / "build/bin/gemello", help="the twin's binary")
    parser.add_argument(
        "--slurm",
        metavar="LAUNCHER",
        default=f"{reference}/slurm-sandbox {reference}/{{site}} --",
        help="runs a command in the real Slurm of {site} (default: $SHARED/reference/slurm-sandbox)",
    )


def twin_launcher(binary: Path) -> str:
    return f"{shlex.quote(str(binary.resolve()))} shell --machine {{site}} --ephemeral --strict --"

"""Replaces, in a copy of the clients' workflows, what would fail on real Slurm too. No client is changed."""

import sys
from pathlib import Path


def correct(file: str, wrong: str, right: str) -> None:
    path = Path(sys.argv[1], file)
    text = path.read_text()
    if text.count(wrong) != 1:
        sys.exit(f"{file} has changed: it should hold {wrong!r} once")
    path.write_text(text.replace(wrong, right))


# MPICH 4.0's mpiexec hands its own SLURMD_NODENAME, that of the batch host, to the ranks of every node, as
# `mpiexec -verbose` shows. A rank's node is what MPI says it is.
correct("mpi/ring.c", "MPI_Comm local;", "MPI_Comm local;\n    char node[MPI_MAX_PROCESSOR_NAME];\n    int length;")
correct("mpi/ring.c", "    printf(", "    MPI_Get_processor_name(node, &length);\n    printf(")
correct("mpi/ring.c", 'getenv("SLURMD_NODENAME")', "node")

# Parsl's SlurmProvider._status asks only about jobs that it has not seen end, and then marks all others COMPLETED. So
# FAILED lasts for one poll, which may be that of another job. One poll of all three, once they have settled, must tell.
correct(
    "parsl/workflow.py",
    'eventually("good block"',
    'for job_id, settled in zip(ids, ("COMPLETED", "FAILED", "RUNNING")):\n'
    '    expect_record("block settles", job_id, settled, "State")\n'
    'expect("Parsl reads all three", [s.state.name for s in blocks.status(ids)], ["COMPLETED", "FAILED", "RUNNING"])\n'
    'eventually("good block"',
)
correct("parsl/workflow.py", 'eventually("failed block", lambda: state(failing), "FAILED")\n', "")

# In a one-line value, Cylc takes `#` for the start of a comment, and then refuses the job's script itself.
correct("cylc/flow.cylc", 'echo "${#CYLC_TASK_NAME}"', 'printf %s "$CYLC_TASK_NAME" | wc -c')
correct("cylc/workflow.py", '"/usr/bin/python3"', 'os.environ["CYLC_PYTHON"]')
correct("cylc/workflow.py", "import sqlite3", "import os\nimport sqlite3")

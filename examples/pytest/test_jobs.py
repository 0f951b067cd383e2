import subprocess
from pathlib import Path

SBATCH = ["sbatch", "--parsable", "--account=project", "--partition=boost_usr_prod"]


def test_a_job_runs_on_its_nodes(slurm, tmp_path: Path) -> None:
    output = tmp_path / "job.out"
    subprocess.check_call([*SBATCH, "--wait", "-N2", "-o", output, "--wrap", "srun printenv SLURMD_NODENAME"])
    assert sorted(output.read_text().split()) == ["lrdn0001", "lrdn0002"]


def test_a_job_ends_at_its_time_limit(slurm) -> None:
    job = subprocess.check_output([*SBATCH, "--time=1:00:00", "-o", "/dev/null", "--wrap", "sleep 9999"], text=True)
    slurm("advance", "2h")
    assert subprocess.check_output(["sacct", "-nXP", "-o", "state", "-j", job.strip()], text=True) == "TIMEOUT\n"

- id: gemello-check
  name: gemello check
  description: Checks Slurm job scripts against a machine. It needs gemello on PATH.
  entry: gemello check --only-jobs --fail-on-warning
  language: system
  files: \.(sh|bash|sbatch|slurm|slrm|job|sub|batch)$

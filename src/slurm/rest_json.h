#pragma once

namespace gemello {

// `squeue --json` and `sinfo --json`, in the form of Slurm's REST interface v0.0.38. As in Slurm, no filter applies.
// Each returns its exit status.

int print_jobs_as_json();
int print_nodes_as_json();

}  // namespace gemello

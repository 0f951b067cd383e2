#pragma once

#include "request/command_line.h"
#include "request/job_options.h"

namespace gemello {

// What Slurm's commands make of options that bear on one another. These throw `SlurmError`.

/// Drops the options that others override, before any is applied.
void drop_overridden(JobOptions& options);

/// Fills in what the applied options imply, and refuses those that contradict one another.
void reconcile(Submitter submitter, JobOptions& options);

/// Refuses a job's counts of GPUs, nodes and tasks if they do not fit together.
void check_gpu_counts(Submitter submitter, const JobOptions& options);

/// The tasks that a command can count before any node is chosen, or 0. GPUs or a constraint may bring more nodes.
[[nodiscard]] std::int64_t tasks_known_to_command(const Geometry& geometry);

/// The lines for `warnings`.
[[nodiscard]] std::string printed_warnings(Submitter submitter, const JobOptions& options);

/// Those of `--nodelist`, sorted and without repeats.
[[nodiscard]] std::vector<std::string> listed_nodes(const Geometry& geometry);

}  // namespace gemello

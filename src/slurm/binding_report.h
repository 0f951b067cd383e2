#pragma once

#include "live/environment.h"
#include "placement/placed_node.h"
#include "slurm/step_request.h"

namespace gemello {

// What tasks are told of their CPUs and GPUs. No process is really bound.

/// `SLURM_CPU_BIND` and its parts.
void describe_cpu_binding(Environment& environment, const CpuBinding& binding);

/// Adds the GPUs of the node's task number `local` to its variables, and Slurm's lines on its binding to its preamble.
void describe_task_binding(TaskLaunch& task, const StepPart& part, const PlacedNode& node, std::size_t local);

/// What `srun` says if it is asked to bind on a site that does not.
void warn_of_no_binding(const StepPart& part);

}  // namespace gemello

#pragma once

#include <span>
#include <vector>

#include "slurm/step_request.h"

namespace gemello {

/// What the shepherd on one of a step's nodes is to run. A task that reads `srun`'s own input has an empty `input`.
struct NodePlan {
    NodeLaunch launch;
    std::size_t part = 0;
    std::int32_t first_rank = 0;  ///< Of that part.
};

/// It also creates or empties the output files, and copies the program for `--bcast`. Throws `SlurmError`.
[[nodiscard]] std::vector<NodePlan> plan_step(std::span<const StepPart> parts);

}  // namespace gemello

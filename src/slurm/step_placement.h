#pragma once

#include <vector>

#include "placement/placed_node.h"
#include "slurm/step_request.h"

namespace gemello {

/// The tasks on each node of a step that has its nodes, ranked from 0. Both `srun` and `gemello place` go by this.
/// Throws `SlurmError` for a binding that Slurm refuses.
[[nodiscard]] std::vector<PlacedNode> place_tasks(const StepPart& part);

}  // namespace gemello

#pragma once

#include <span>

#include "mpi/bootstrap.h"
#include "slurm/step_plan.h"

namespace gemello {

/// With what `--mpi` asks for, or else with those of the site's bootstraps that this host can give. Its nodes are in
/// the order of `plans`. Throws `SlurmError`.
[[nodiscard]] MpiBootstrap bootstrap_of(const StepPart& first, std::span<const NodePlan> plans);

}  // namespace gemello

#pragma once

#include <span>

#include "live/environment.h"
#include "slurm/step_request.h"

namespace gemello {

/// What all the tasks of a part are told. `parts` is the whole step.
[[nodiscard]] Environment step_environment(const StepPart& part, std::span<const StepPart> parts);

/// What the node's task number `local` is told besides.
[[nodiscard]] std::vector<std::string> task_variables(const JobOptions& options, const NodePart& node,
                                                      std::int32_t rank, std::int32_t local);

}  // namespace gemello

#pragma once

#include <span>

#include "live/environment.h"
#include "slurm/step_request.h"

namespace gemello {

/// What all the tasks of a part are told. `parts` is the whole step.
[[nodiscard]] Environment step_environment(const StepPart& part, std::span<const StepPart> parts);

}  // namespace gemello

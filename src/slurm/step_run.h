#pragma once

#include <span>
#include <vector>

#include "slurm/step_request.h"
#include "slurm/submission.h"

namespace gemello {

/// Starts a shepherd on each of the step's nodes, and sees its tasks to their end. Returns how each part ended.
[[nodiscard]] std::vector<EndStep> run_tasks(const Applicant& applicant, std::span<StepPart> parts);

}  // namespace gemello

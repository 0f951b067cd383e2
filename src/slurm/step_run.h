#pragma once

#include <span>
#include <vector>

#include "slurm/step_request.h"
#include "slurm/submission.h"

namespace gemello {

struct StepOutcome {
    std::vector<EndStep> ends;  ///< One for each part.
    int abort_code = 0;         ///< Of `MPI_Abort` through PMIx, which `srun` exits with unless it is 0.
};

/// Starts a shepherd on each of the step's nodes, and sees its tasks to their end.
[[nodiscard]] StepOutcome run_tasks(const Applicant& applicant, std::span<StepPart> parts);

}  // namespace gemello

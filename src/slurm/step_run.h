#pragma once

#include "slurm/submission.h"

namespace gemello {

/// Starts a shepherd on each of the step's nodes, and sees its tasks to their end. `client` follows the step.
[[nodiscard]] EndStep run_tasks(const Applicant& applicant, Client& client, const News& news, const Step& step);

}  // namespace gemello

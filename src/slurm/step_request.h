#pragma once

#include <string>
#include <vector>

#include "live/client.h"

namespace gemello {

/// A step, or one component of a heterogeneous step.
struct StepPart {
    JobOptions options;
    Client client;         ///< It follows the part.
    News news;             ///< Of the job, or the component of a job, that the part runs in.
    bool own_job = false;  ///< This `srun` asked for the job.
    Step step;
};

/// What the part asks of its job, keeping off the nodes that are `taken` by earlier parts. Throws `SlurmError` for
/// what `srun` refuses itself.
[[nodiscard]] StepRequest step_request(const StepPart& part, const std::vector<std::string>& taken);

/// How many threads of each core the part uses; 0 for all.
[[nodiscard]] std::int32_t threads_per_core_of(const StepPart& part);

/// `block`, `cyclic`, `plane` or `arbitrary`.
[[nodiscard]] std::string distribution_of(const StepPart& part);

}  // namespace gemello

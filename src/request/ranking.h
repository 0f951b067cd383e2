#pragma once

#include <vector>

#include "request/shape.h"

namespace gemello {

/// Consecutive nodes that are alike to a job.
struct Stretch {
    NodeRange nodes;
    Room each;
    std::int64_t cpus_each = 0;  ///< Those that the job could use.
    std::int32_t gpus_each = 0;
    bool required = false;
};

/// Reorders ascending stretches of idle nodes as Slurm takes them. It favours the nodes on which the job could use the
/// most GPUs. Of those it takes the neighbours of required nodes, then the smallest run of consecutive nodes that holds
/// the job, or else the largest. A job that one node can hold gets the smallest such node of that run.
void rank_stretches(const Shape& shape, std::vector<Stretch>& stretches);

}  // namespace gemello

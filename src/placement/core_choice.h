#pragma once

#include "placement/node_topology.h"
#include "request/distribution.h"

namespace gemello {

/// What a job is to have of one node's cores.
struct CoreWish {
    std::int32_t cores = 1;
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t threads_per_core = 0;  ///< Those that it uses; 0 for all.
    std::int32_t tasks_per_socket = 0;
    Distribution::Pace sockets = Distribution::Pace::cyclic;
    /// With GPUs, the most tasks that the node could get. Slurm looks only at as many cores as they
    /// need, evenly over the sockets.
    std::int32_t gpu_tasks = 0;
};

// These return whole cores of those that are `free`: as many as are wished for, or all that there are.

/// As Slurm's `cons_tres` picks a job's.
[[nodiscard]] CpuList choose_job_cpus(const NodeTopology& node, const CpuList& free, const CoreWish& wish);

/// As Slurm picks those of a step with so many `tasks` on the node, among its job's.
[[nodiscard]] CpuList choose_step_cpus(const NodeTopology& node, const CpuList& free, std::int32_t cores,
                                       std::int32_t tasks, Distribution::Pace sockets);

/// How many threads of each core count, if `wanted` or fewer do. 0 wants all.
[[nodiscard]] std::int32_t usable_threads(const NodeTopology& node, std::int32_t wanted);

}  // namespace gemello

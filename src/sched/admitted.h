#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/machine.h"
#include "request/job_request.h"

namespace gemello {

class Associations;
struct Route;

/// A job as admitted: its request with the defaults filled in, as `scontrol show job` has it while it is pending.
struct Admitted {
    std::string account;
    QosId qos{};
    std::vector<PartitionId> partitions;  ///< In the order that Slurm prints them. The rest is as for the first.
    Seconds time_limit{};
    Resources requested;  ///< ReqTRES.
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;
    bool exclusive = false;
    std::int32_t max_nodes = 0;     ///< If Slurm shows a range of nodes for it, the upper end.
    NodeCount nodes = 1;            ///< NumNodes: as many as it would take of an idle partition.
    NodeCount estimated_nodes = 1;  ///< NumNodes of a job that is submitted held.
    std::int32_t cpus = 1;          ///< NumCPUs.
};

/// `shown` is the one of `routes` that gives the figures.
[[nodiscard]] Admitted summarise(const std::vector<Route>& routes, const Route& shown,
                                 const Associations& associations);

}  // namespace gemello

#pragma once

#include <cstdint>

#include "machine/machine.h"
#include "request/job_request.h"

namespace gemello {

/// A job's request as Slurm completes it and prints it back, before it has nodes.
struct Asked {
    Resources tres;           ///< ReqTRES. Its `node` is the fewest that the options name or imply.
    NodeCount max_nodes = 0;  ///< 0 unless the options name or imply it.
    NodeCount nodes = 1;      ///< NumNodes of a job that Slurm has not tried to place, such as a held one.
    std::int32_t cpus = 1;    ///< NumCPUs. Unlike `tres`, it counts those that MaxMemPerCPU adds.
    std::int32_t tasks = 1;
    bool tasks_counted = false;  ///< Otherwise there is one on each node.
    std::int32_t tasks_per_node = 0;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;
};

/// Derives the counts that the options leave out. `listed` is the number of nodes that the job names.
[[nodiscard]] Asked complete_request(const Machine& machine, const Partition& partition, const Geometry& given,
                                     NodeCount listed);

/// The node by which Slurm sizes a job that has none yet. A partition without nodes has one without parts.
[[nodiscard]] const Allocatable& first_node_of(const Machine& machine, const Partition& partition);

/// A count past 32 bits fits no machine, so such counts need not be told apart.
[[nodiscard]] std::int32_t capped_product(std::int64_t count, std::int64_t each);

}  // namespace gemello

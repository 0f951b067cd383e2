#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "machine/machine.h"
#include "request/job_request.h"
#include "request/refusal.h"

namespace gemello {

/// A job's request as Slurm prints it back, before it has nodes.
struct Asked {
    Resources tres;  ///< ReqTRES. Its `node` is what the options name, else 1.
    std::int32_t tasks = 1;
    std::int32_t cpus_per_task = 1;
    std::int32_t min_cpus_per_node = 1;
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;
};

/// What a geometry comes to in one partition: tasks to spread over nodes, and what they take of each.
struct Shape {
    std::int32_t tasks = 1;
    NodeCount min_nodes = 1;
    NodeCount wanted_nodes = 1;  ///< `-N 2-4` takes 4 if it can.
    NodeCount max_nodes = 1;
    std::int32_t min_tasks_per_node = 1;
    std::int32_t max_tasks_per_node = 1;
    std::int32_t max_tasks_per_socket = 0;

    std::int32_t cpus_per_task = 1;  ///< 0 if the tasks overcommit the CPUs.
    std::int32_t min_cpus_per_node = 1;
    std::int32_t cpus_per_gpu = 0;
    std::int32_t threads_per_core = 0;  ///< Those that the job uses; 0 for all.
    std::int32_t cores_kept_per_gpu = 0;
    std::int32_t gpus_per_node = 0;
    std::int32_t gpus_per_task = 0;
    std::int32_t gpus_short = 0;  ///< So many of the last nodes have one GPU fewer, to meet a total.
    Resources gres;               ///< For each node.
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;  ///< With `MemoryPer::node`, 0 is all.
    bool whole_node_gets_all_memory = false;
    bool exclusive = false;

    NodeSet eligible;  ///< The nodes that can take a part of the job.
    NodeSet required;
    IdVector<NodeTypeId, std::int32_t> tasks_on_idle_node;
    /// No allocation has less. Its `node` is the fewest nodes that hold the job.
    Resources least;
    bool fits_beside_others = false;  ///< Whether a node that is in use could take a part of it.

    Asked asked;
    std::optional<Refusal> refusal;  ///< Set if not even the idle partition can run it.

    /// What `count` tasks take of a node.
    [[nodiscard]] Resources demand(const Allocatable& node, std::int32_t count, bool one_gpu_fewer = false) const;
    /// The most tasks that `free` can take; 0 if that is fewer than `min_tasks_per_node`.
    [[nodiscard]] std::int32_t tasks_that_fit(const Allocatable& node, const Resources& free) const;
    /// Whether it takes its fewest nodes when they are all alike and idle.
    [[nodiscard]] bool is_rigid() const { return wanted_nodes <= least[Tres::node]; }
    /// The idle nodes without which it cannot start, whatever else is free.
    [[nodiscard]] NodeCount idle_nodes_needed() const {
        return fits_beside_others ? 0 : static_cast<NodeCount>(least[Tres::node]);
    }
};

/// Nodes that could each take the same number of a job's tasks.
struct Offer {
    static constexpr NodeIndex any_idle = -1;

    std::uint32_t source = 0;  ///< The caller's own mark.
    NodeIndex node = any_idle;
    NodeCount nodes = 0;
    std::int32_t tasks_each = 0;
    bool required = false;
    NodeCount taken = 0;
};

/// Sets `taken` so that the offers hold the job, if any choice does. It prefers the offers in their order, and may
/// reorder them. More or larger offers never turn a yes into a no, which lazy backfill relies on.
[[nodiscard]] bool choose(const Shape& shape, std::span<Offer> offers);

}  // namespace gemello

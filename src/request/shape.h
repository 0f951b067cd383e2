#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "machine/machine.h"
#include "request/asking.h"
#include "request/job_request.h"
#include "request/refusal.h"

namespace gemello {

/// The most of a job that one node can take.
struct Room {
    std::int32_t tasks = 0;
    std::int32_t gpus = 0;  ///< Of `Shape::gpus`.
};

/// What a geometry comes to in one partition: tasks to spread over nodes, and what they take of each.
struct Shape {
    /// When Slurm finds a fault of the geometry. Its other checks of a job come in between.
    enum class Stage : std::uint8_t { names, partition, exclusion, features, nodes };

    std::int32_t tasks = 1;
    NodeCount min_nodes = 1;
    NodeCount wanted_nodes = 1;  ///< `-N 2-4` takes 4 if it can.
    NodeCount max_nodes = 1;
    std::int32_t min_tasks_per_node = 1;
    std::int32_t max_tasks_per_node = 1;
    std::int32_t max_tasks_per_socket = 0;
    std::int32_t max_tasks_per_gpu = 0;
    bool spread = false;  ///< Whether the tasks go evenly over the nodes, rather than fill them in order.

    std::int32_t cpus_per_task = 1;  ///< 0 if the tasks overcommit the CPUs.
    std::int32_t min_cpus_per_node = 1;
    std::int32_t cpus_per_gpu = 0;
    std::int32_t threads_per_core = 0;  ///< Those that the job uses; 0 for all.
    std::int32_t cores_kept_per_gpu = 0;
    std::int32_t gpus_per_node = 0;
    std::int32_t gpus_per_task = 0;
    std::int32_t gpus = 0;  ///< A total, of which each node has `gpus_per_node` or more.
    Resources gres;         ///< For each node.
    MemoryPer memory_per = MemoryPer::node;
    std::int64_t memory_mib = 0;  ///< With `MemoryPer::node`, 0 is all.
    bool whole_node_gets_all_memory = false;
    bool exclusive = false;
    bool count_memory = true;            ///< Otherwise it takes none.
    std::int32_t max_cpus_per_node = 0;  ///< 0 for all.

    NodeSet eligible;  ///< The nodes that can take a part of the job.
    NodeSet required;
    NodeSet preferred;             ///< Those of `eligible` that have the features of `--prefer`; empty without it.
    std::vector<NodeRange> order;  ///< In which it takes idle nodes. Empty if that is ascending.
    IdVector<NodeTypeId, Room> room_on_idle_node;
    NodeCount nodes_when_idle = 0;  ///< How many it takes of the idle partition.
    /// No allocation has less. Its `node` is the fewest nodes that hold the job.
    Resources least;
    bool fits_beside_others = false;  ///< Whether a node that is in use could take a part of it.

    Asked asked;
    std::optional<Refusal> refusal;  ///< Set if not even the idle partition can run it.
    Stage refused_at = Stage::nodes;

    /// What `count` tasks take of a node, with `of_gpus` of the job's total of GPUs.
    [[nodiscard]] Resources demand(const Allocatable& node, std::int32_t count, std::int32_t of_gpus = 0) const;
    [[nodiscard]] bool fits(const Allocatable& node, std::int32_t count, const Resources& free) const;
    /// It has no tasks if `free` holds fewer than `min_tasks_per_node`.
    [[nodiscard]] Room room(const Allocatable& node, const Resources& free) const;
    [[nodiscard]] bool fits_in(Room one_node) const { return one_node.tasks >= tasks && one_node.gpus >= gpus; }
    /// Where an idle node stands in `order`, from 1.
    [[nodiscard]] std::int32_t rank_of(NodeIndex node) const {
        const auto found = std::ranges::find_if(order, [node](NodeRange range) { return range.contains(node); });
        return static_cast<std::int32_t>(found - order.begin()) + 1;
    }
    /// Whether it takes its fewest nodes when they are all alike and idle.
    [[nodiscard]] bool is_rigid() const { return wanted_nodes <= least[Tres::node]; }
    /// The idle nodes without which it cannot start, whatever else is free.
    [[nodiscard]] NodeCount idle_nodes_needed() const {
        return fits_beside_others ? 0 : static_cast<NodeCount>(least[Tres::node]);
    }
};

/// Nodes that could each take the same part of a job.
struct Offer {
    static constexpr NodeIndex any_idle = -1;

    std::uint32_t source = 0;  ///< The caller's own mark.
    NodeIndex node = any_idle;
    NodeCount nodes = 0;
    Room each;
    bool required = false;
    std::int32_t rank = 0;
    NodeCount taken = 0;
};

/// Sets `taken` so that the offers hold the job, if any choice does. It prefers the offers by rank, then in their
/// order, and may reorder them. More or larger offers never turn a yes into a no, which lazy backfill relies on.
[[nodiscard]] bool choose(const Shape& shape, std::span<Offer> offers);

}  // namespace gemello

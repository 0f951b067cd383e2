#pragma once

#include <algorithm>

#include "slurm/cluster.h"

namespace gemello {

/// Allocated, idle and other nodes, CPUs or GPUs, as `sinfo` counts them.
struct Census {
    std::int64_t allocated = 0;
    std::int64_t idle = 0;
    std::int64_t other = 0;

    /// What is not allocated on a node that is down or drained is `other`.
    Census& add(const ClusterView& cluster, NodeIndex node, std::size_t tres) {
        const NodeType& type = cluster.machine.type_of(node);
        const std::int64_t used = cluster.used[node][tres];
        const std::int64_t all = tres == Tres::cpu ? type.declared.cpus : type.slurm.tres[tres];
        allocated += used;
        (cluster.states[node].is_closed() ? other : idle) += std::max<std::int64_t>(all - used, 0);
        return *this;
    }

    [[nodiscard]] std::int64_t total() const { return allocated + idle + other; }
};

[[nodiscard]] inline Census census_of(const ClusterView& cluster, const NodeSet& nodes, std::size_t tres) {
    Census census;
    for (const NodeRange range : nodes.ranges()) {
        for (NodeIndex node = range.first; node < range.end; ++node) census.add(cluster, node, tres);
    }
    return census;
}

}  // namespace gemello

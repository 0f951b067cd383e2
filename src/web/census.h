#pragma once

#include <algorithm>

#include "slurm/cluster.h"

namespace gemello {

/// Of some nodes, as `sinfo` counts: what is not allocated on a node that is down or drained is `other`.
struct ResourceCensus {
    ResourceCensus(const ClusterView& cluster, const NodeSet& nodes, std::size_t tres) {
        for (const NodeRange range : nodes.ranges()) {
            for (NodeIndex node = range.first; node < range.end; ++node) {
                const NodeType& type = cluster.machine.type_of(node);
                const std::int64_t used = cluster.used[node][tres];
                const std::int64_t all = tres == Tres::cpu ? type.declared.cpus : type.slurm.tres[tres];
                allocated += used;
                (cluster.states[node].is_closed() ? other : idle) += std::max<std::int64_t>(all - used, 0);
            }
        }
    }

    [[nodiscard]] std::int64_t total() const { return allocated + idle + other; }

    std::int64_t allocated = 0;
    std::int64_t idle = 0;
    std::int64_t other = 0;
};

}  // namespace gemello

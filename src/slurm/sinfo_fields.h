#pragma once

#include <span>
#include <vector>

#include "slurm/cluster.h"
#include "slurm/columns.h"

namespace gemello {

/// A line of `sinfo`. Where its nodes or their partitions differ, it shows the first.
struct NodeGroup {
    const ClusterView* cluster = nullptr;
    const Partition* partition = nullptr;
    std::vector<NodeIndex> nodes;

    [[nodiscard]] NodeState state() const { return cluster->states[nodes.front()]; }
};

[[nodiscard]] std::span<const Field<NodeGroup>> node_fields();

}  // namespace gemello

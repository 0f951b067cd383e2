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

/// Whether Slurm lists the partition without `--all`: it is not hidden, and the caller is in one of its groups.
[[nodiscard]] bool is_visible(const Partition& partition);
/// `NO`, `EXCLUSIVE`, `FORCE:2`.
[[nodiscard]] std::string oversubscribe_text(const Partition& partition);

[[nodiscard]] std::span<const Field<NodeGroup>> node_fields();

}  // namespace gemello

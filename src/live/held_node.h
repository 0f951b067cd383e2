#pragma once

#include <span>
#include <vector>

#include "live/records.h"
#include "placement/node_topology.h"

namespace gemello {

/// What a job holds of a node, and how that node is built.
struct HeldNode : NodePart {
    NodeTopology topology;
};

[[nodiscard]] CpuList cpus_of(const NodePart& part);

/// One for each node of the job, from a topology for each of its holdings.
[[nodiscard]] std::vector<HeldNode> held_nodes(const JobRecord& job, std::span<const NodeTopology> topologies);

}  // namespace gemello

#include "live/held_node.h"

#include "base/hostlist.h"
#include "placement/cpu_list.h"

namespace gemello {

CpuList cpus_of(const NodePart& part) {
    return read_cpu_ids(part.cpu_ids, part.cpus);
}

std::vector<HeldNode> held_nodes(const JobRecord& job, std::span<const NodeTopology> topologies) {
    std::vector<HeldNode> nodes;
    std::vector<NodePart> parts = node_parts(job);
    for (std::size_t position = 0; position < job.holdings.size(); ++position) {
        const Holding& holding = job.holdings[position];
        // A job may outlive the machine file or the release that it started under.
        const std::int32_t extent = read_cpu_ids(holding.cpu_ids, holding.cpus).back() + 1;
        const bool known = position < topologies.size() && extent <= topologies[position].cpus() &&
                           holding.cpus % topologies[position].threads_per_core == 0;
        const NodeTopology topology =
            known ? topologies[position] : NodeTopology{.cores_per_socket = extent, .built_cores = extent};
        for (std::size_t count = expand_hostlist(holding.nodes).size(); count > 0; --count)
            nodes.push_back({std::move(parts[nodes.size()]), topology});
    }
    return nodes;
}

}  // namespace gemello

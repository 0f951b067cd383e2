#include "fabric/graph.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace gemello {

FabricGraph::FabricGraph(const Network& network) : network_(network), edges_(network.links() / 2, -1) {
    absl::flat_hash_map<std::pair<Device, Device>, std::int32_t> known;
    for (LinkId link = 0; link < network.links(); link += 2) {
        if (!network.joins_switches(link) || !network.works(link)) continue;
        const auto [low, high] = std::minmax({network.tail(link), network.head(link)});
        const auto [edge, is_new] = known.try_emplace({low, high}, static_cast<std::int32_t>(known.size()));
        if (is_new) ends_.insert(ends_.end(), {low, high});
        edges_[link / 2] = edge->second;
    }
}

nlohmann::ordered_json FabricGraph::json() const {
    const Machine& machine = network_.machine();
    const Fabric& fabric = machine.fabric;
    auto switches = nlohmann::ordered_json::array();
    for (Device at = 0; at < network_.switches(); ++at) {
        const Switch& one = fabric.switch_at(at);
        const std::int32_t cell = network_.cell(at);
        switches.push_back({{"name", one.name},
                            {"level", at < std::ssize(fabric.leaves) ? 0
                                      : cell >= 0                    ? 1
                                                                     : 2},
                            {"cell", cell},
                            {"nodes", range_ends(one.nodes)},
                            {"nodelist", machine.nodes.hostlist(one.nodes)}});
    }
    return {{"topology", topology_names[index(fabric.topology)]},
            {"routing", routing_names[index(fabric.routing)]},
            {"cells", fabric.cells.size()},
            {"switches", std::move(switches)},
            {"edges", ends_}};
}

std::vector<double> FabricGraph::of_edges(std::span<const double> links) const {
    std::vector<double> most(ends_.size() / 2);
    for (LinkId link = 0; link < network_.links(); ++link) {
        if (const std::int32_t edge = edges_[link / 2]; edge >= 0) most[edge] = std::max(most[edge], links[link]);
    }
    return most;
}

std::vector<double> FabricGraph::of_switches(std::span<const double> links, bool to_hosts) const {
    std::vector<double> most(network_.switches());
    for (Device at = 0; at < network_.switches(); ++at) {
        for (const LinkId link : network_.links_from(at)) {
            if (network_.joins_switches(link) != to_hosts)
                most[at] = std::max({most[at], links[link], links[link ^ 1]});
        }
    }
    return most;
}

std::vector<NodeIndex> range_ends(const NodeSet& nodes) {
    std::vector<NodeIndex> ends;
    for (const NodeRange range : nodes.ranges()) ends.insert(ends.end(), {range.first, range.end});
    return ends;
}

}  // namespace gemello

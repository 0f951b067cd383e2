#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <vector>

#include "fabric/network.h"

namespace gemello {

/// A fabric as pages draw it: its switches, and one edge for all the cables between two of them.
class FabricGraph {
public:
    /// It keeps a reference to the network.
    explicit FabricGraph(const Network& network);

    /// The `Fabric` of `web/src/shared/fabric_graph.ts`.
    [[nodiscard]] nlohmann::ordered_json json() const;

    // These take a figure for each link, and give the largest.

    /// For each edge.
    [[nodiscard]] std::vector<double> of_edges(std::span<const double> links) const;
    /// For each switch, of its links to and from hosts, or else other switches.
    [[nodiscard]] std::vector<double> of_switches(std::span<const double> links, bool to_hosts) const;

private:
    const Network& network_;
    std::vector<Device> ends_;         ///< Two for each edge.
    std::vector<std::int32_t> edges_;  ///< Of each cable; -1 for a host's, and for one that has failed.
};

/// The first node of each range, and the one after its last.
[[nodiscard]] std::vector<NodeIndex> range_ends(const NodeSet& nodes);

}  // namespace gemello

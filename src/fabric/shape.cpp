#include "fabric/shape.h"

#include <algorithm>

#include "fabric/bisection.h"
#include "fabric/paths.h"
#include "fabric/traffic.h"

namespace gemello {
namespace {

bool computes(const Network& network, Device device) {
    return network.kind(device) == Cable::Source::node &&
           network.machine().type_of(device - network.node(0)).role == NodeRole::compute;
}

void count_links(const Network& network, FabricShape& shape) {
    for (LinkId link = 0; link < network.links(); link += 2) {
        const std::array by_source{&shape.node_links, &shape.server_links, &shape.gateway_links,
                                   network.leaves_cell(link) ? &shape.global_links : &shape.local_links};
        ++*(network.works(link) ? by_source[index(network.kind(network.tail(link)))] : &shape.failed_links);
        if (network.works(link) && computes(network, network.tail(link)))
            shape.injection_gbit_s += network.gbit_s(link);
    }
}

void count_levels(const Network& network, FabricShape& shape) {
    const Fabric& fabric = network.machine().fabric;
    constexpr std::array names{"host", "leaf", "spine", "core"};
    const auto height = [&](Device device) {
        return device >= network.switches()         ? 0
               : device < std::ssize(fabric.leaves) ? 1
               : network.cell(device) >= 0          ? 2
                                                    : 3;
    };
    std::size_t first_of_kind = 0;
    for (Device at = 0; at < network.switches(); ++at) {
        const bool in_kind = height(at) < 3 && fabric.topology != Topology::listed;
        FabricShape::Level level{in_kind ? fabric.cells[fabric.switch_at(at).cell].kind : "", names[height(at)]};
        bool has_compute = false;
        for (const LinkId link : network.links_from(at)) {
            const bool down = height(network.head(link)) < height(at);
            ++(down ? level.down_links : level.up_links);
            (down ? level.down_gbit_s : level.up_gbit_s) += network.gbit_s(link);
            has_compute = has_compute || computes(network, network.head(link));
        }
        if (has_compute && level.up_links > 0)
            shape.oversubscription = std::max(shape.oversubscription, level.down_gbit_s / level.up_gbit_s);
        if (at > 0 &&
            (shape.levels.back().first.cell_kind != level.cell_kind || shape.levels.back().first.name != level.name))
            first_of_kind = shape.levels.size();
        const auto known = std::find_if(shape.levels.begin() + first_of_kind, shape.levels.end(),
                                        [&](const auto& entry) { return entry.first == level; });
        known == shape.levels.end() ? void(shape.levels.emplace_back(level, 1)) : void(++known->second);
    }
}

/// A switch with the neighbours of the one before it is as far from all others as that is.
void measure_diameter(const Network& network, const Bundles& bundles, FabricShape& shape) {
    std::vector<Device> ends;
    for (Device at = 0; at < network.switches(); ++at) {
        const auto to_node = [&](LinkId link) { return network.kind(network.head(link)) == Cable::Source::node; };
        if (std::ranges::any_of(network.links_from(at), to_node)) ends.push_back(at);
    }
    ShortestPaths paths(network, bundles);
    for (std::size_t to = 0; to < ends.size(); ++to) {
        if (to > 0 &&
            std::ranges::equal(bundles.from(bundles.group(ends[to])), bundles.from(bundles.group(ends[to - 1])), {},
                               &Bundles::Bundle::to, &Bundles::Bundle::to))
            continue;
        for (const Device from : ends) {
            const std::int32_t hops = paths.hops(from, ends[to]);
            shape.connected = shape.connected && hops != ShortestPaths::unreachable;
            shape.diameter = std::max(shape.diameter, hops + 2);
        }
    }
}

}  // namespace

FabricShape shape_of(const Network& network) {
    FabricShape shape;
    const Bundles bundles(network, devices_of(network, NodeSet({0, network.machine().nodes.size()})), true);
    count_links(network, shape);
    count_levels(network, shape);
    measure_diameter(network, bundles, shape);
    shape.bisection_gbit_s = bisection_gbit_s(network, bundles);
    return shape;
}

}  // namespace gemello

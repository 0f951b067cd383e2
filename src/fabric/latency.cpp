#include "fabric/latency.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"

namespace gemello {
namespace {

constexpr double light_ns_per_m = 5;  ///< In glass; copper is much the same.

/// A figure of the machine file, and what is usual for InfiniBand.
struct Delay {
    std::string_view key;
    double given = 0;
    double usual = 0;

    [[nodiscard]] double value() const { return given > 0 ? given : usual; }
};

Delay delay_in(const Network& network, Device device) {
    const Machine& machine = network.machine();
    if (device < network.switches()) return {"fabric.switch_latency_ns", machine.fabric.switch_latency_ns, 100};
    const bool is_node = network.kind(device) == Cable::Source::node;
    return {"nic.latency_ns", is_node ? machine.type_of(device - network.node(0)).hardware.nic.latency_ns : 0, 600};
}

Delay length_of(const Network& network, LinkId link) {
    const Fabric& fabric = network.machine().fabric;
    if (!network.joins_switches(link)) return {"fabric.node_cable_m", fabric.node_cable_m, 2};
    if (network.leaves_cell(link)) return {"fabric.global_cable_m", fabric.global_cable_m, 30};
    return {"fabric.local_cable_m", fabric.local_cable_m, 10};
}

/// A large spine is a fat tree of chips, each with half its ports facing down.
std::int32_t chips_between(const Network& network, LinkId in, LinkId out) {
    const Fabric& fabric = network.machine().fabric;
    const Device spine = network.head(in);
    if (fabric.spine_chip_ports == 0 || spine < std::ssize(fabric.leaves) ||
        network.ports(spine) <= fabric.spine_chip_ports)
        return 1;
    const std::int32_t half = fabric.spine_chip_ports / 2;
    std::int32_t a = (network.port(in ^ 1) - 1) / half;
    std::int32_t b = (network.port(out) - 1) / half;
    std::int32_t chips = 1;
    // The top chips have all their ports facing down.
    for (std::int32_t below = (network.ports(spine) + half - 1) / half; a != b; below = (below + half - 1) / half) {
        chips += 2;
        if (below <= fabric.spine_chip_ports) break;
        a /= half;
        b /= half;
    }
    return chips;
}

}  // namespace

double PathLatency::switches_ns() const {
    double sum = 0;
    for (const Hop& hop : hops) sum += hop.chips > 0 ? hop.head_ns : 0;
    return sum;
}

double PathLatency::cables_ns() const {
    double sum = 0;
    for (const Hop& hop : hops) sum += hop.cable_ns;
    return sum;
}

PathLatency latency_of(const Network& network, std::span<const LinkId> path) {
    if (path.empty()) return {};
    PathLatency latency{delay_in(network, network.tail(path.front())).value()};
    latency.hops.reserve(path.size());
    for (std::size_t at = 0; at < path.size(); ++at) {
        const double metres = length_of(network, path[at]).value();
        const std::int32_t chips = at + 1 < path.size() ? chips_between(network, path[at], path[at + 1]) : 0;
        const double head_ns = delay_in(network, network.head(path[at])).value() * std::max(1, chips);
        latency.hops.push_back({path[at], metres, metres * light_ns_per_m, chips, head_ns});
    }
    return latency;
}

std::string assumed_latencies(const Network& network, std::span<const LinkId> path) {
    std::set<std::string> assumed;
    for (const LinkId link : path) {
        for (const Delay& delay :
             {delay_in(network, network.tail(link)), length_of(network, link), delay_in(network, network.head(link))}) {
            if (delay.given == 0) assumed.insert(fmt::format("{} = {}", delay.key, delay.usual));
        }
    }
    if (assumed.empty()) return "";
    return fmt::format("Assumed, as the machine file has no figure: {}.",
                       join(std::vector(assumed.begin(), assumed.end()), ", "));
}

}  // namespace gemello

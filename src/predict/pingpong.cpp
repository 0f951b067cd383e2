#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/si.h"
#include "fabric/latency.h"
#include "fabric/node_choice.h"
#include "fabric/traffic.h"
#include "machine/watts.h"
#include "predict/models.h"

namespace gemello {
namespace {

/// The first node of the type, and the next at that distance from it: of its own type if there is one.
std::optional<std::pair<NodeIndex, NodeIndex>> pair_at(const Machine& machine, const NodeType& type,
                                                       std::int64_t steps) {
    const NodeIndex first = type.nodes.first;
    const auto home = machine.fabric.leaf_of(first);
    if (!home) throw Error(fmt::format("{} hangs on no leaf", machine.nodes[first]));
    const Switch& own = machine.fabric.leaves[*home];
    for (const NodeRange wanted : {type.nodes, NodeRange{0, machine.nodes.size()}}) {
        for (const Switch& leaf : machine.fabric.leaves) {
            NodeSet others = leaf.nodes.intersection(NodeSet(wanted));
            others.remove({first, first + 1});
            if (!others.empty() && steps == (&leaf == &own ? 1 : leaf.cell == own.cell ? 2 : 3))
                return std::pair(first, others.ranges().front().first);
        }
    }
    return std::nullopt;
}

std::pair<NodeIndex, NodeIndex> players(const Machine& machine, const PredictionQuery& query, Prediction& prediction) {
    const NodeType& type = node_type_named(machine, query.node_type);
    if (!query.nodes.empty() && query.nodes != "2") {
        const NodeSet nodes = choose_nodes(machine, query.nodes, type);
        if (nodes.size() != 2 || query.distance != 0)
            throw Error("pingpong is between two nodes: give their names, or --distance");
        return {nodes.ranges().front().first, nodes.ranges().back().end - 1};
    }
    const std::int64_t steps = std::max<std::int64_t>(1, query.distance);
    if (const auto pair = pair_at(machine, type, steps)) return *pair;
    if (steps == 1 || type.nodes.size() < 2)
        throw Error(fmt::format("no node is at distance {} from {}", steps, machine.nodes[type.nodes.first]));
    prediction.notes.push_back(
        fmt::format("No node is at distance {}, so these are the first and the last of their type.", steps));
    return {type.nodes.first, type.nodes.end - 1};
}

}  // namespace

Prediction predict_pingpong(const Machine& machine, const PredictionQuery& query) {
    const Network network(machine);
    Prediction prediction{.unit = "s"};
    const auto [a, b] = players(machine, query, prediction);
    const double bytes = query.bytes.empty() ? 0 : bytes_option("--bytes", query.bytes);
    const std::array hosts{network.node(a), network.node(b)};
    const std::vector<LinkId> path = Router(network, hosts, true).path({hosts[0]}, {hosts[1]});
    const Flow message{{hosts[0], network.port(path.front())}, {hosts[1], network.port(path.back() ^ 1)}, bytes};
    const PathLatency latency = latency_of(network, path);
    const int steps = distance(machine, a, b);

    prediction.subject = fmt::format("{} one way from {} to {}, at distance {}", with_prefix(bytes, "B"),
                                     machine.nodes[a], machine.nodes[b], steps);
    prediction.value = simulate_traffic(network, {{message}}).makespan_s;
    prediction.seconds = prediction.value;
    prediction.watts = NodeWatts(machine.type_of(a).hardware).idle() + NodeWatts(machine.type_of(b).hardware).idle();
    prediction.terms = {{"adapters", latency.adapters_ns() / 1e9, "s"},
                        {"switches", latency.switches_ns() / 1e9, "s"},
                        {"cables", latency.cables_ns() / 1e9, "s"},
                        {"sending", std::max(0.0, prediction.value - latency.seconds()), "s"}};
    if (const std::string assumed = assumed_latencies(network, path); !assumed.empty())
        prediction.notes.push_back(assumed);
    if (bytes < 1e18 && &machine.type_of(a) == &node_type_named(machine, "") && steps >= query.distance)
        prediction.point = {.model = "pingpong", .bytes = std::llround(bytes), .distance = steps};
    return prediction;
}

}  // namespace gemello

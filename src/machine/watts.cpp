#include "machine/watts.h"

#include <algorithm>

namespace gemello {
namespace {

template <class Part>
NodeWatts::Parts watts_of_parts(const Part& part, double count, double usual_tdp_w, double usual_idle_share) {
    const double tdp = part.tdp_w > 0 ? part.tdp_w : usual_tdp_w;
    const double idle = std::min(part.idle_w.value_or(usual_idle_share * tdp), tdp);
    const bool clocked = part.clock_ghz > 0 && part.tdp_clock_ghz > 0;
    const double clock = clocked ? std::min(part.clock_ghz / part.tdp_clock_ghz, 10.0) : 1;
    return {count * idle, count * (tdp - idle) * swing_at(clock)};
}

}  // namespace

NodeWatts::NodeWatts(const Hardware& node) {
    const double cores = static_cast<double>(node.cores) / node.sockets;
    cpus = watts_of_parts(node.cpu, node.sockets, std::min(60 + 4 * cores, 400.0), 0.25);
    gpus = watts_of_parts(node.gpu, node.gpus, 300, 0.15);
    const double memory_w =
        node.power.memory_w.value_or(std::min(10 + static_cast<double>(node.memory_mib) / 1024 / 8, max_part_watts));
    memory.idle = std::min(node.power.memory_idle_w.value_or(0.4 * memory_w), memory_w);
    memory.swing = memory_w - memory.idle;
    base = node.power.base_w.value_or(50.0 + 20 * node.sockets + 30 * node.gpus);
    suspended = std::min(node.power.suspended_w.value_or(0.25 * base), idle());
}

double idle_watts(const Machine& machine, const NodeSet& nodes) {
    double watts = 0;
    for (const NodeType& type : machine.node_types)
        watts += nodes.intersection(NodeSet(type.nodes)).size() * NodeWatts(type.hardware).idle();
    return watts;
}

double idle_watts(const Machine& machine) {
    return machine.power.other_w + idle_watts(machine, NodeSet({0, machine.nodes.size()}));
}

}  // namespace gemello

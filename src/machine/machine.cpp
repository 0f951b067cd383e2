#include "machine/machine.h"

#include <algorithm>
#include <cmath>

namespace gemello {

const NodeType& Machine::type_of(NodeIndex node) const {
    return *std::ranges::partition_point(node_types, [node](const NodeType& type) { return type.nodes.end <= node; });
}

std::optional<LeafId> Fabric::leaf_of(NodeIndex node) const {
    const auto leaf = std::ranges::find_if(leaves, [node](const Switch& each) { return each.nodes.contains(node); });
    if (leaf == leaves.end()) return std::nullopt;
    return leaves.id_of(*leaf);
}

Totals totals(const Machine& machine) {
    Totals sum;
    for (const NodeType& type : machine.node_types) {
        if (type.role != NodeRole::compute) continue;
        const std::int64_t count = type.nodes.size();
        sum.nodes += count;
        sum.cores += count * type.hardware.cores;
        sum.gpus += count * type.hardware.gpus;
        sum.allocatable_gpus += count * type.slurm.tres[Tres::gpu];
        sum.memory_mib += count * type.hardware.memory_mib;
    }
    return sum;
}

std::string tres_name(const Machine& machine, std::size_t tres) {
    constexpr std::array names{"cpu", "mem", "node", "gres/gpu"};
    return tres < Tres::first_gres ? names[tres] : "gres/" + machine.gres.at(tres - Tres::first_gres);
}

NodeSet scheduled_nodes(const Machine& machine) {
    NodeSet nodes;
    for (const Partition& partition : machine.partitions) {
        nodes.add_all(partition.nodes);
    }
    return nodes;
}

NodeSet known_nodes(const Machine& machine) {
    NodeSet nodes = scheduled_nodes(machine);
    for (const NodeType& type : machine.node_types) {
        if (type.role == NodeRole::compute) nodes.add(type.nodes);
    }
    return nodes;
}

std::optional<QosId> preempts_in_turn(const Machine& machine, QosId start) {
    std::vector<QosId> reached = machine.qos[start].preempts;
    std::erase(reached, start);
    for (std::size_t at = 0; at < reached.size(); ++at) {
        for (const QosId next : machine.qos[reached[at]].preempts) {
            if (next == start) return reached[at];
            if (std::ranges::count(reached, next) == 0) reached.push_back(next);
        }
    }
    return std::nullopt;
}

bool offers_gpus(const Machine& machine) {
    return std::ranges::any_of(machine.node_types, [](const NodeType& type) { return type.slurm.tres[Tres::gpu] > 0; });
}

Resources capacity(const Machine& machine, const NodeSet& nodes) {
    Resources total;
    for (const NodeType& type : machine.node_types) {
        const NodeCount count = NodeSet(type.nodes).intersection(nodes).size();
        for (std::size_t tres = 0; tres < Tres::count; ++tres) total[tres] += count * type.slurm.tres[tres];
    }
    return total;
}

double billing(const Machine& machine, const Partition& partition, const Resources& resources) {
    double charge = 0;
    for (std::size_t tres = 0; tres < Tres::count; ++tres) {
        const double part = partition.billing.weights[tres] * static_cast<double>(resources[tres]);
        charge = machine.priority.bill_largest_tres ? std::max(charge, part) : charge + part;
    }
    // A weight such as 32/494000 is not exact, and a charge of 31.999... would be cut to 31.
    const double whole = std::rint(charge);
    return std::abs(charge - whole) <= charge * 1e-12 ? whole : charge;
}

}  // namespace gemello

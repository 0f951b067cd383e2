#include "machine/machine.h"

#include <algorithm>

namespace gemello {

const NodeType& Machine::type_of(NodeIndex node) const {
    return *std::ranges::partition_point(node_types, [node](const NodeType& type) { return type.nodes.end <= node; });
}

std::string tres_name(const Machine& machine, std::size_t tres) {
    constexpr std::array names{"cpu", "mem", "node", "gres/gpu"};
    return tres < Tres::first_gres ? names[tres] : "gres/" + machine.gres.at(tres - Tres::first_gres);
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
    return charge;
}

}  // namespace gemello

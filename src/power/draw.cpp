#include "power/draw.h"

#include <limits>

namespace gemello {

DrawModel::DrawModel(const Machine& machine) : machine_(machine), idle_(to_milliwatts(idle_watts(machine))) {
    const PowerSettings& power = machine.power;
    for (const NodeType& type : machine.node_types) {
        const NodeWatts node(type.hardware);
        const auto cpus = static_cast<double>(std::max<std::int64_t>(type.slurm.tres[Tres::cpu], 1));
        const double gpus = std::max(type.hardware.gpus, 1);
        rates_.add({to_milliwatts((node.idle() - node.gpus.idle) / cpus), to_milliwatts(node.gpus.idle / gpus),
                    to_milliwatts(power.cpu_load * (node.cpus.swing + node.memory.swing) / cpus),
                    to_milliwatts(power.gpu_load * node.gpus.swing / gpus)});
    }
}

inline Draw DrawModel::on(const NodeType& type, std::int64_t cpus, std::int64_t gpus) const {
    const Rates& each = rates_[machine_.node_types.id_of(type)];
    return {cpus * each.cpu_idle + gpus * each.gpu_idle, cpus * each.cpu, gpus * each.gpu};
}

Draw DrawModel::of(const Allocation& allocation, ClockWish wish) const {
    const NodeType& first = machine_.type_of(allocation.shares.front().nodes.first);
    const std::int64_t gpus = allocation.total[Tres::gpu];
    Draw draw;
    if (allocation.shares.back().nodes.end <= first.nodes.end) {
        draw = on(first, allocation.total[Tres::cpu], gpus);
    } else {
        for (const Share& share : allocation.shares) {
            const std::int64_t nodes = share.nodes.size();
            const Draw part = on(machine_.type_of(share.nodes.first), nodes * share.cpus, nodes * share.gpus());
            draw = {draw.idle + part.idle, draw.cpus + part.cpus, draw.gpus + part.gpus};
        }
    }
    wish = wish.or_else(machine_.power.clocks);
    draw.clocks = wish == ClockWish{} ? Clocks{.on_gpus = gpus > 0} : clocks_for(first.hardware, wish, gpus > 0);
    return draw;
}

double DrawModel::least_above_idle(const Shape& shape, ClockWish wish, ClockStep ceiling) const {
    constexpr Milliwatts none = std::numeric_limits<Milliwatts>::max();
    const std::int64_t gpus = shape.least[Tres::gpu];
    Draw least{0, none, none};
    for (const NodeType& type : machine_.node_types) {
        if (shape.eligible.intersection(NodeSet(type.nodes)).empty()) continue;
        const Draw own = on(type, shape.least[Tres::cpu], gpus);
        const Clocks clocks = clocks_for(type.hardware, wish.or_else(machine_.power.clocks), gpus > 0);
        least = {0,
                 std::min(least.cpus, own.cpus),
                 std::min(least.gpus, own.gpus),
                 {std::min(least.clocks.cpu, clocks.cpu), std::min(least.clocks.gpu, clocks.gpu)}};
    }
    return least.cpus == none ? 0 : least.above_idle(ceiling);
}

double DrawModel::most_above_idle(ClockStep ceiling) const {
    double most = 0;
    for (const NodeType& type : machine_.node_types) {
        const Resources& parts = type.slurm.tres;
        most += type.nodes.size() * on(type, parts[Tres::cpu], parts[Tres::gpu]).above_idle(ceiling);
    }
    return most;
}

}  // namespace gemello

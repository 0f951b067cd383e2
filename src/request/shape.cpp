#include "request/shape.h"

#include <algorithm>

#include "base/units.h"

namespace gemello {
namespace {

bool within(const Resources& demand, const Resources& free) {
    for (std::size_t tres = 0; tres < Tres::count; ++tres) {
        if (tres != Tres::node && demand[tres] > free[tres]) return false;
    }
    return true;
}

/// Takes the required offers, then in their order those with room for `least_each` tasks a node.
bool take_in_order(const Shape& shape, std::span<Offer> offers, std::int32_t least_each) {
    NodeCount nodes = 0;
    std::int64_t tasks_left = shape.tasks;
    const auto take = [&](Offer& offer, NodeCount count) {
        offer.taken = count;
        nodes += count;
        tasks_left -= std::int64_t{count} * offer.tasks_each;
    };
    for (Offer& offer : offers) take(offer, offer.required ? offer.nodes : 0);
    if (nodes != shape.required.size()) return false;
    for (Offer& offer : offers) {
        if (tasks_left <= 0 && nodes >= shape.wanted_nodes) break;
        if (offer.required || offer.tasks_each < least_each) continue;
        const auto tasks = static_cast<std::int32_t>(std::max<std::int64_t>(tasks_left, 0));
        const NodeCount for_tasks = tasks == 0 ? 0 : (tasks - 1) / offer.tasks_each + 1;
        take(offer, std::min({std::max(for_tasks, shape.wanted_nodes - nodes), offer.nodes, shape.max_nodes - nodes}));
    }
    return tasks_left <= 0 && nodes >= shape.min_nodes;
}

}  // namespace

Resources Shape::demand(const Allocatable& node, std::int32_t count, bool one_gpu_fewer) const {
    Resources take = gres;
    take[Tres::node] = 1;
    take[Tres::gpu] = gpus_per_node + std::int64_t{count} * gpus_per_task - (one_gpu_fewer ? 1 : 0);
    if (take[Tres::gpu] > node.tres[Tres::gpu]) return take;

    const std::int64_t cpus = std::max(
        {std::int64_t{count} * cpus_per_task, std::int64_t{min_cpus_per_node}, take[Tres::gpu] * cpus_per_gpu});
    const std::int64_t threads =
        threads_per_core > 0 ? std::min(threads_per_core, node.threads_per_core) : node.threads_per_core;
    const std::int64_t all_cores = std::int64_t{node.sockets} * node.cores_per_socket;
    std::int64_t cores = threads == 1 ? cpus : divide_rounding_up(cpus, threads);
    if (cores > all_cores - cores_kept_per_gpu * node.tres[Tres::gpu]) {
        take[Tres::cpu] = unlimited;
        return take;
    }
    if (exclusive && within(take, node.tres)) {
        take = node.tres;
        cores = all_cores;
    }
    take[Tres::cpu] = cores * node.threads_per_core;

    if (memory_mib == 0 || (whole_node_gets_all_memory && cores == all_cores)) {
        take[Tres::memory] = node.tres[Tres::memory];
    } else if (memory_per == MemoryPer::cpu) {
        take[Tres::memory] = memory_mib * cores * threads;
    } else {
        take[Tres::memory] = memory_mib * (memory_per == MemoryPer::gpu ? take[Tres::gpu] : 1);
    }
    return take;
}

std::int32_t Shape::tasks_that_fit(const Allocatable& node, const Resources& free) const {
    const auto fit = [&](std::int32_t count) { return within(demand(node, count), free); };
    std::int32_t low = min_tasks_per_node;
    std::int64_t high = max_tasks_per_node;
    if (max_tasks_per_socket > 0) high = std::min(high, std::int64_t{max_tasks_per_socket} * node.sockets);
    if (cpus_per_task > 0) high = std::min(high, free[Tres::cpu]);
    if (high < low || !fit(low)) return 0;
    for (auto middle = static_cast<std::int32_t>(high); low < high;
         middle = static_cast<std::int32_t>((low + high + 1) / 2)) {
        if (fit(middle)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

bool choose(const Shape& shape, std::span<Offer> offers) {
    // Nodes with an equal share of the tasks always do. Failing that, large ones may make up for small ones.
    const std::int32_t equal_share = (shape.tasks - 1) / shape.max_nodes + 1;
    if (take_in_order(shape, offers, equal_share)) return true;
    if (shape.required.empty() &&
        std::ranges::none_of(offers, [&](const Offer& offer) { return offer.tasks_each < equal_share; })) {
        return false;
    }
    std::ranges::stable_sort(offers, std::greater(), &Offer::tasks_each);
    return take_in_order(shape, offers, 1);
}

}  // namespace gemello

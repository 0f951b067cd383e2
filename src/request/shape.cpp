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

/// The nodes that it takes to hold `left` of something.
NodeCount nodes_for(std::int64_t left, std::int32_t each) {
    return left <= 0 ? 0 : (static_cast<std::int32_t>(left) - 1) / each + 1;
}

bool smaller(Room room, Room least) {
    return room.tasks < least.tasks || room.gpus < least.gpus;
}

/// Takes the required offers, then in their order those whose nodes are no smaller than `least`.
bool take_in_order(const Shape& shape, std::span<Offer> offers, Room least) {
    NodeCount nodes = 0;
    std::int64_t tasks_left = shape.tasks;
    std::int64_t gpus_left = shape.gpus;
    const auto take = [&](Offer& offer, NodeCount count) {
        offer.taken = count;
        nodes += count;
        tasks_left -= std::int64_t{count} * offer.each.tasks;
        gpus_left -= std::int64_t{count} * offer.each.gpus;
    };
    for (Offer& offer : offers) take(offer, offer.required ? offer.nodes : 0);
    if (nodes != shape.required.size()) return false;
    for (Offer& offer : offers) {
        if (tasks_left <= 0 && gpus_left <= 0 && nodes >= shape.wanted_nodes) break;
        if (offer.required || smaller(offer.each, least)) continue;
        const NodeCount needed = std::max({nodes_for(tasks_left, offer.each.tasks),
                                           nodes_for(gpus_left, offer.each.gpus), shape.wanted_nodes - nodes});
        take(offer, std::min({needed, offer.nodes, shape.max_nodes - nodes}));
    }
    return tasks_left <= 0 && gpus_left <= 0 && nodes >= shape.min_nodes;
}

/// The largest count from `low` to `high` that fits, given that `low` does.
template <class Fits>
std::int32_t largest_that_fits(std::int32_t low, std::int64_t high, Fits fits) {
    for (auto middle = static_cast<std::int32_t>(high); low < high;
         middle = static_cast<std::int32_t>((low + high + 1) / 2)) {
        if (fits(middle)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

}  // namespace

Resources Shape::demand(const Allocatable& node, std::int32_t count, std::int32_t of_gpus) const {
    Resources take = gres;
    take[Tres::node] = 1;
    take[Tres::gpu] = std::max<std::int64_t>(std::max(gpus_per_node, of_gpus), std::int64_t{count} * gpus_per_task);
    if (take[Tres::gpu] > node.tres[Tres::gpu]) return take;

    const std::int64_t cpus = std::max(
        {std::int64_t{count} * cpus_per_task, std::int64_t{min_cpus_per_node}, take[Tres::gpu] * cpus_per_gpu});
    const std::int64_t threads =
        threads_per_core > 0 ? std::min(threads_per_core, node.threads_per_core) : node.threads_per_core;
    const std::int64_t all_cores = std::int64_t{node.sockets} * node.cores_per_socket;
    std::int64_t cores = threads == 1 ? cpus : divide_rounding_up(cpus, threads);
    if (cores > all_cores - cores_kept_per_gpu * node.tres[Tres::gpu] ||
        (max_cpus_per_node > 0 && (exclusive ? node.tres[Tres::cpu] : cpus) > max_cpus_per_node)) {
        take[Tres::cpu] = unlimited;
        return take;
    }
    if (exclusive && within(take, node.tres)) {
        take = node.tres;
        cores = all_cores;
    }
    take[Tres::cpu] = cores * node.threads_per_core;

    if (!count_memory) {
        take[Tres::memory] = 0;
    } else if (memory_mib == 0 || (whole_node_gets_all_memory && cores == all_cores)) {
        take[Tres::memory] = node.tres[Tres::memory];
    } else if (memory_per == MemoryPer::cpu) {
        take[Tres::memory] = memory_mib * cores * threads;
    } else {
        take[Tres::memory] = memory_mib * (memory_per == MemoryPer::gpu ? take[Tres::gpu] : 1);
    }
    return take;
}

bool Shape::fits(const Allocatable& node, std::int32_t count, const Resources& free) const {
    return within(demand(node, count), free);
}

Room Shape::room(const Allocatable& node, const Resources& free) const {
    const auto tasks_fit = [&](std::int32_t count) { return fits(node, count, free); };
    const auto gpus_fit = [&](std::int32_t count) { return within(demand(node, min_tasks_per_node, count), free); };
    std::int64_t most = max_tasks_per_node;
    if (max_tasks_per_socket > 0) most = std::min(most, std::int64_t{max_tasks_per_socket} * node.sockets);
    if (cpus_per_task > 0) most = std::min(most, free[Tres::cpu]);
    if (most < min_tasks_per_node || !tasks_fit(min_tasks_per_node)) return {};
    const std::int32_t of_gpus =
        gpus == 0 ? 0 : largest_that_fits(gpus_per_node, std::min<std::int64_t>(gpus, free[Tres::gpu]), gpus_fit);
    if (max_tasks_per_gpu > 0)
        most = std::min(most, std::int64_t{max_tasks_per_gpu} * std::max(of_gpus, gpus_per_node));
    return {largest_that_fits(min_tasks_per_node, most, tasks_fit), of_gpus};
}

bool choose(const Shape& shape, std::span<Offer> offers) {
    if (!shape.order.empty()) std::ranges::stable_sort(offers, {}, &Offer::rank);
    // One node that holds the whole job is better than several.
    const bool may_split = shape.wanted_nodes == 1 && shape.max_nodes > 1 && offers.size() > 1;
    if (may_split && shape.required.empty() && take_in_order(shape, offers, {shape.tasks, shape.gpus})) return true;
    // Nodes with an equal share of the job always do. Failing that, large ones may make up for small ones.
    const Room equal_share{nodes_for(shape.tasks, shape.max_nodes), nodes_for(shape.gpus, shape.max_nodes)};
    if (take_in_order(shape, offers, equal_share)) return true;
    const auto is_small = [&](const Offer& offer) { return smaller(offer.each, equal_share); };
    if (shape.required.empty() && std::ranges::none_of(offers, is_small)) return false;
    std::ranges::stable_sort(offers, std::greater(), [](const Offer& offer) { return offer.each.tasks; });
    if (take_in_order(shape, offers, {1})) return true;
    if (shape.gpus == 0) return false;
    std::ranges::stable_sort(offers, std::greater(), [](const Offer& offer) { return offer.each.gpus; });
    return take_in_order(shape, offers, {1});
}

}  // namespace gemello

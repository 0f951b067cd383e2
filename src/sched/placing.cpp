#include "sched/placing.h"

#include <algorithm>
#include <bit>

namespace gemello {
namespace {

/// Until the job is dealt out, a share's `tasks` and `gpu_devices` count its room for tasks and GPUs.
void pick_idle_nodes(const Pool& pool, const Offer& offer, std::vector<Share>& shares) {
    const auto runs = pool.idle.ranges();
    auto run = std::ranges::find_if(runs, [&](NodeRange range) { return range.size() >= offer.taken; });
    if (run == runs.end()) run = runs.begin();
    for (NodeCount left = offer.taken; left > 0; ++run) {
        const NodeCount count = std::min(left, run->size());
        Share& share = shares.emplace_back();
        share.nodes = {run->first, run->first + count};
        share.tasks = offer.each.tasks;
        share.gpu_devices = offer.each.gpus;
        left -= count;
    }
}

/// Makes the first `count` nodes of a share one of their own.
void split(std::vector<Share>& shares, std::size_t at, NodeCount count) {
    if (count >= shares[at].nodes.size()) return;
    Share rest = shares[at];
    rest.nodes.first = shares[at].nodes.end = rest.nodes.first + count;
    shares.insert(shares.begin() + static_cast<std::ptrdiff_t>(at) + 1, rest);
}

/// Gives each node `least`, and fills the nodes in order with the rest of `total`.
template <class Count>
void deal(std::vector<Share>& shares, Count Share::*count, NodeCount nodes, std::int64_t least, std::int64_t total) {
    std::int64_t left = std::max<std::int64_t>(0, total - nodes * least);
    for (std::size_t at = 0; at < shares.size(); ++at) {
        const std::int64_t more = std::min(static_cast<std::int64_t>(shares[at].*count) - least, left);
        if (more > 0) split(shares, at, static_cast<NodeCount>(left / more));
        shares[at].*count = static_cast<Count>(least + more);
        left -= more * shares[at].nodes.size();
    }
}

/// Deals the tasks round the nodes, one at a time, while a node has room.
void deal_evenly(const Shape& shape, NodeCount nodes, std::vector<Share>& shares) {
    const auto held_at = [&](std::int32_t level) {
        std::int64_t tasks = 0;
        for (const Share& share : shares) tasks += std::int64_t{std::min(share.tasks, level)} * share.nodes.size();
        return tasks;
    };
    std::int32_t level = std::max(shape.tasks / nodes, shape.min_tasks_per_node);
    std::int64_t left = shape.tasks - held_at(level);
    while (left > 0 && held_at(level + 1) <= shape.tasks) left = shape.tasks - held_at(++level);
    for (std::size_t at = 0; at < shares.size(); ++at) {
        const bool one_more = left > 0 && shares[at].tasks > level;
        if (one_more) {
            split(shares, at, static_cast<NodeCount>(left));
            left -= shares[at].nodes.size();
        }
        shares[at].tasks = std::min(shares[at].tasks, one_more ? level + 1 : level);
    }
}

std::uint64_t lowest_free_devices(std::uint64_t in_use, std::int64_t count) {
    std::uint64_t devices = 0;
    for (; count > 0; --count) devices |= std::uint64_t{1} << std::countr_one(in_use | devices);
    return devices;
}

}  // namespace

void place(const Cluster& cluster, const Shape& shape, std::span<const Offer> offers, Allocation& allocation) {
    std::vector<Share>& shares = allocation.shares;
    shares.clear();
    NodeCount nodes = 0;
    for (const Offer& offer : offers) {
        if (offer.taken == 0) continue;
        nodes += offer.taken;
        if (offer.node == Offer::any_idle) {
            pick_idle_nodes(cluster.pools()[offer.source], offer, shares);
        } else {
            shares.push_back({.nodes = {offer.node, offer.node + offer.taken},
                              .tasks = offer.each.tasks,
                              .gpu_devices = static_cast<std::uint64_t>(offer.each.gpus)});
        }
    }
    // Tasks fill the nodes in the order in which those were chosen.
    if (!shape.spread) deal(shares, &Share::tasks, nodes, shape.min_tasks_per_node, shape.tasks);
    if (offers.size() > 1) std::ranges::sort(shares, {}, [](const Share& share) { return share.nodes.first; });
    if (shape.spread) deal_evenly(shape, nodes, shares);
    if (shape.gpus > 0) deal(shares, &Share::gpu_devices, nodes, shape.gpus_per_node, shape.gpus);

    allocation.total = {};
    for (std::size_t at = 0; at < shares.size();) {
        // Shares that follow with the same pool, tasks and GPUs have the same demand.
        const Pool& pool = cluster.pools()[cluster.pool_of(shares[at].nodes.first)];
        const std::int32_t tasks = shares[at].tasks;
        const std::uint64_t gpus = shares[at].gpu_devices;
        const Resources each = shape.demand(*pool.node, tasks, static_cast<std::int32_t>(gpus));
        std::int64_t count = 0;
        for (; at < shares.size() && shares[at].tasks == tasks && shares[at].nodes.first < pool.nodes.end &&
               shares[at].gpu_devices == gpus;
             ++at) {
            Share& share = shares[at];
            share.cpus = static_cast<std::int32_t>(each[Tres::cpu]);
            share.memory_mib = each[Tres::memory];
            const SharedNode* others = each[Tres::gpu] > 0 ? cluster.shared(share.nodes.first) : nullptr;
            share.gpu_devices = lowest_free_devices(others != nullptr ? others->gpu_devices : 0, each[Tres::gpu]);
            count += share.nodes.size();
        }
        for (std::size_t tres = 0; tres < Tres::count; ++tres) allocation.total[tres] += count * each[tres];
    }
}

}  // namespace gemello

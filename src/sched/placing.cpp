#include "sched/placing.h"

#include <bit>

namespace gemello {
namespace {

/// Until tasks are dealt out, a share's `tasks` is its room for them.
void pick_idle_nodes(const Pool& pool, const Offer& offer, std::vector<Share>& shares) {
    const auto runs = pool.idle.ranges();
    auto run = std::ranges::find_if(runs, [&](NodeRange range) { return range.size() >= offer.taken; });
    if (run == runs.end()) run = runs.begin();
    for (NodeCount left = offer.taken; left > 0; ++run) {
        const NodeCount count = std::min(left, run->size());
        Share& share = shares.emplace_back();
        share.nodes = {run->first, run->first + count};
        share.tasks = offer.tasks_each;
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

void deal_tasks(const Shape& shape, NodeCount nodes, std::vector<Share>& shares) {
    std::int64_t left = std::max<std::int64_t>(0, shape.tasks - std::int64_t{nodes} * shape.min_tasks_per_node);
    for (std::size_t at = 0; at < shares.size(); ++at) {
        const std::int64_t more = std::min<std::int64_t>(shares[at].tasks - shape.min_tasks_per_node, left);
        if (more > 0) split(shares, at, static_cast<NodeCount>(left / more));
        shares[at].tasks = shape.min_tasks_per_node + static_cast<std::int32_t>(more);
        left -= more * shares[at].nodes.size();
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
            shares.push_back({{offer.node, offer.node + 1}, offer.tasks_each});
        }
    }
    if (offers.size() > 1) std::ranges::sort(shares, {}, [](const Share& share) { return share.nodes.first; });
    deal_tasks(shape, nodes, shares);

    allocation.total = {};
    NodeCount with_all_gpus = nodes - shape.gpus_short;
    for (std::size_t at = 0; at < shares.size();) {
        // Shares that follow with the same pool and tasks have the same demand.
        const Pool& pool = cluster.pools()[cluster.pool_of(shares[at].nodes.first)];
        const std::int32_t tasks = shares[at].tasks;
        const bool one_gpu_fewer = with_all_gpus == 0;
        const Resources each = shape.demand(*pool.node, tasks, one_gpu_fewer);
        std::int64_t count = 0;
        for (; at < shares.size() && shares[at].tasks == tasks && shares[at].nodes.first < pool.nodes.end &&
               (with_all_gpus == 0) == one_gpu_fewer;
             ++at) {
            if (!one_gpu_fewer) {
                split(shares, at, with_all_gpus);
                with_all_gpus -= shares[at].nodes.size();
            }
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

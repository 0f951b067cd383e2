#include "sched/cluster.h"

namespace gemello {
namespace {

void list_as_open(Pool& pool, NodeIndex node, bool open) {
    const auto found = std::ranges::lower_bound(pool.open, node);
    const bool listed = found != pool.open.end() && *found == node;
    if (open && !listed) pool.open.insert(found, node);
    if (listed && !open) pool.open.erase(found);
}

}  // namespace

Cluster::Cluster(const Machine& machine) {
    for (const NodeType& type : machine.node_types) {
        pools_.push_back({type.nodes, machine.node_types.id_of(type), &type.slurm, NodeSet(type.nodes)});
    }
}

bool Cluster::distinguishes(const NodeSet& nodes) const {
    return std::ranges::all_of(nodes.ranges(), [this](NodeRange range) {
        return pools_[pool_of(range.first)].nodes.first == range.first &&
               pools_[pool_of(range.end - 1)].nodes.end == range.end;
    });
}

void Cluster::distinguish(const NodeSet& nodes) {
    std::vector<NodeIndex> cuts{0};
    for (const Pool& pool : pools_) cuts.push_back(pool.nodes.end);
    for (const NodeRange range : nodes.ranges()) cuts.insert(cuts.end(), {range.first, range.end});
    std::ranges::sort(cuts);
    std::vector<Pool> finer;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
        const NodeRange range{cuts[i - 1], cuts[i]};
        if (range.size() == 0) continue;
        const Pool& whole = pools_[pool_of(range.first)];
        finer.push_back({range, whole.type, whole.node, NodeSet(range)});
    }
    pools_ = std::move(finer);
    shared_.clear();
}

NodeCount Cluster::occupy(const Shape& shape, const Allocation& allocation, Instant deadline) {
    return book(shape, allocation, deadline, true);
}

NodeCount Cluster::vacate(const Shape& shape, const Allocation& allocation, Instant deadline) {
    return book(shape, allocation, deadline, false);
}

bool Cluster::is_free(const Shape& shape, const Allocation& allocation) const {
    for (const Share& share : allocation.shares) {
        for (NodeIndex node = share.nodes.first; node < share.nodes.end; ++node) {
            const SharedNode* state = shared(node);
            const bool free = state != nullptr ? holds(state->free, part_of(shape, share)) &&
                                                     (state->gpu_devices & share.gpu_devices) == 0
                                               : pools_[pool_of(node)].idle.contains(node);
            if (!free) return false;
        }
    }
    return true;
}

void Cluster::set_failed(const NodeSet& nodes, bool failed) {
    for_each_pool(nodes, [&](std::uint32_t index) {
        Pool& pool = pools_[index];
        const NodeSet own = NodeSet(pool.nodes).intersection(nodes);
        failed ? pool.idle.remove_all(own) : pool.idle.add_all(own);
    });
}

NodeCount Cluster::book(const Shape& shape, const Allocation& allocation, Instant deadline, bool arriving) {
    Pool* pool = &pools_[pool_of(allocation.shares.front().nodes.first)];
    NodeCount whole_nodes = 0;
    NodeCount idle_change = -pool->idle.size();
    const auto leave_pool = [&] {
        idle_change += pool->idle.size();
        if (whole_nodes > 0) pool->releases.count(deadline, arriving ? whole_nodes : -whole_nodes);
        whole_nodes = 0;
    };
    for (const Share& share : allocation.shares) {
        // A pool may have been split under a running job.
        for (NodeRange rest = share.nodes; rest.size() > 0; rest.first = pool->nodes.end) {
            if (rest.first >= pool->nodes.end) {
                leave_pool();
                pool = &pools_[pool_of(rest.first)];
                idle_change -= pool->idle.size();
            }
            const NodeRange nodes{rest.first, std::min(rest.end, pool->nodes.end)};
            if (share.cpus == pool->node->tres[Tres::cpu]) {
                arriving ? pool->idle.remove(nodes) : pool->idle.add(nodes);
                whole_nodes += nodes.size();
                continue;
            }
            const Resources part = part_of(shape, share);
            for (NodeIndex node = nodes.first; node < nodes.end; ++node)
                book_part(*pool, node, part, share, deadline, arriving);
        }
    }
    leave_pool();
    return idle_change;
}

void Cluster::book_part(Pool& pool, NodeIndex node, const Resources& part, const Share& share, Instant deadline,
                        bool arriving) {
    if (shared_.empty()) shared_.resize(pools_.back().nodes.end);
    if (!shared_[node]) shared_[node] = std::make_unique<SharedNode>(SharedNode{pool.node->tres});
    SharedNode& state = *shared_[node];
    const Instant before = state.deadlines.empty() ? never : state.release();
    const auto place = std::ranges::lower_bound(state.deadlines, deadline);
    if (arriving) {
        state.free -= part;
        state.deadlines.insert(place, deadline);
    } else {
        state.free += part;
        state.deadlines.erase(place);
    }
    state.gpu_devices ^= share.gpu_devices;

    const Instant after = state.deadlines.empty() ? never : state.release();
    if (before != after) {
        before == never ? pool.idle.remove({node, node + 1}) : pool.releases.count(before, -1);
        after == never ? pool.idle.add({node, node + 1}) : pool.releases.count(after, 1);
    }
    const bool has_memory = state.free[Tres::memory] > 0 || pool.node->tres[Tres::memory] == 0;
    list_as_open(pool, node, after != never && state.free[Tres::cpu] > 0 && has_memory);
}

}  // namespace gemello

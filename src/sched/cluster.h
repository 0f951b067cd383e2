#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/search.h"
#include "request/allocation.h"
#include "request/shape.h"
#include "sched/overlap.h"
#include "sched/releases.h"

namespace gemello {

/// A node of which jobs hold parts.
struct SharedNode {
    Resources free;
    std::uint64_t gpu_devices = 0;   ///< Those in use.
    std::vector<Instant> deadlines;  ///< Of its jobs, ascending.

    [[nodiscard]] Instant release() const { return deadlines.back(); }
};

/// Consecutive nodes that no job tells apart, so that the idle ones need only be counted.
struct Pool {
    NodeRange nodes;
    NodeTypeId type{};
    const Allocatable* node = nullptr;
    NodeSet idle;
    std::vector<NodeIndex> open;  ///< The shared nodes with a core and memory to spare, ascending.
    Releases releases;
};

/// What a job holds on each node of a share.
[[nodiscard]] inline Resources part_of(const Shape& shape, const Share& share) {
    Resources part = shape.gres;
    part[Tres::cpu] = share.cpus;
    part[Tres::memory] = share.memory_mib;
    part[Tres::gpu] = share.gpus();
    return part;
}

[[nodiscard]] inline bool holds(const Resources& free, const Resources& part) {
    return std::ranges::equal(free, part, std::greater_equal());
}

/// What is free on each node. A node that one job fills has no state of its own, so wide jobs are cheap.
class Cluster {
public:
    explicit Cluster(const Machine& machine);

    /// Whether `nodes` consists of whole pools.
    [[nodiscard]] bool distinguishes(const NodeSet& nodes) const;
    /// Splits pools until it does. That leaves every node idle: the caller occupies them again.
    void distinguish(const NodeSet& nodes);

    /// These return the change in the number of idle nodes.
    NodeCount occupy(const Shape& shape, const Allocation& allocation, Instant deadline);
    NodeCount vacate(const Shape& shape, const Allocation& allocation, Instant deadline);
    [[nodiscard]] bool is_free(const Shape& shape, const Allocation& allocation) const;
    /// A node that has failed is neither idle nor ever released.
    void set_failed(const NodeSet& nodes, bool failed);

    [[nodiscard]] const std::vector<Pool>& pools() const { return pools_; }
    /// Null if the node is idle, or filled by one job.
    [[nodiscard]] const SharedNode* shared(NodeIndex node) const {
        return !shared_.empty() && shared_[node] && !shared_[node]->deadlines.empty() ? shared_[node].get() : nullptr;
    }

    [[nodiscard]] std::uint32_t pool_of(NodeIndex node) const {
        const auto before = [node](const Pool& pool) { return pool.nodes.end <= node; };
        return pools_.size() == 1 ? 0 : static_cast<std::uint32_t>(partition_index(pools_, before));
    }

    /// Calls `visit` with the index of each pool that has any of `nodes`.
    template <class Visit>
    void for_each_pool(const NodeSet& nodes, Visit visit) const {
        for (const NodeRange range : nodes.ranges()) {
            for (std::uint32_t pool = pool_of(range.first);
                 pool < pools_.size() && pools_[pool].nodes.first < range.end; ++pool) {
                visit(pool);
            }
        }
    }

private:
    NodeCount book(const Shape& shape, const Allocation& allocation, Instant deadline, bool arriving);
    void book_part(Pool& pool, NodeIndex node, const Resources& part, const Share& share, Instant deadline,
                   bool arriving);

    std::vector<Pool> pools_;
    std::vector<std::unique_ptr<SharedNode>> shared_;  ///< Empty until a node is shared.
};

}  // namespace gemello

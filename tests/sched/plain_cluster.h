#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "sched/job.h"

namespace gemello::testing {

/// Nodes, limits and reservations the plain, slow way: every figure is counted afresh from the running jobs, node by
/// node and second by second. It shares only admission's shapes and `choose` with the real thing.
class PlainCluster {
public:
    struct Promise {
        std::size_t pool = 0;
        NodeCount nodes = 0;
        Instant start;
        Instant end;
    };

    explicit PlainCluster(const Machine& machine);

    void tell_apart(const Route& route);
    [[nodiscard]] std::size_t pool_count() const { return cuts_.size() - 1; }

    void begin_pass(Instant now);
    void close(const NodeSet& nodes);
    void keep(const std::vector<Promise>& promises);
    void drop(const std::vector<Promise>& promises);
    std::vector<Promise> reserve(const Route& route, Instant latest);

    /// What the job would get now, if the promises leave room.
    [[nodiscard]] std::optional<Allocation> find_room(const Route& route) const;
    /// With no allocation, whether any would pass a limit.
    [[nodiscard]] bool over_limit(const Route& route, const Allocation* allocation) const;

    std::vector<const Job*> running;

private:
    struct NodeState {
        Resources free;
        std::uint64_t gpu_devices = 0;
        std::optional<Instant> release;
    };

    [[nodiscard]] NodeRange pool(std::size_t index) const;
    [[nodiscard]] NodeState state(NodeIndex node) const;
    /// For each second from now to the last release or promise, and one more that stands for all later ones.
    [[nodiscard]] std::vector<NodeCount> idle_by_second(std::size_t index) const;
    [[nodiscard]] NodeCount fewest(const std::vector<NodeCount>& idle, Instant from, Instant to) const;
    [[nodiscard]] Offer idle_offer(const Shape& shape, std::size_t index, NodeCount nodes) const;
    [[nodiscard]] std::vector<NodeIndex> idle_nodes(std::size_t index, NodeCount count) const;
    [[nodiscard]] Allocation allocate(const Shape& shape, const std::vector<Offer>& offers) const;

    const Machine& machine_;
    std::set<NodeIndex> cuts_{0};
    Instant now_;
    NodeSet closed_;
    std::set<std::size_t> planned_;
    std::vector<Promise> promises_;
};

}  // namespace gemello::testing

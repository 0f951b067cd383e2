#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "sched/job.h"
#include "sched/selector.h"

namespace gemello::testing {

/// Nodes, limits and reservations the plain, slow way: every figure is counted afresh from the running jobs, node by
/// node and second by second. It shares only admission's shapes, `choose` and the `Selector` with the real thing.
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

    void begin_pass(Instant now, Seconds resolution = Seconds(1));
    void close(const NodeSet& nodes);
    void keep(const std::vector<Promise>& promises);
    void drop(const std::vector<Promise>& promises);
    std::vector<Promise> reserve(const Route& route, Instant latest);

    /// Slurm's reservation of the very nodes.
    void reserve_by_name(const Route& route, Instant latest);

    /// What the job would get now, if the promises leave room.
    [[nodiscard]] std::optional<Allocation> find_room(const Route& route, bool as_slurm);
    /// With no allocation, whether any would pass a limit.
    [[nodiscard]] bool over_limit(const Route& route, const Allocation* allocation) const;

    std::vector<const Job*> running;

private:
    struct NodeState {
        Resources free;
        std::uint64_t gpu_devices = 0;
        std::optional<Instant> release;
    };

    struct Booking {
        NodeSet nodes;
        Instant start;
        Instant end;
    };

    [[nodiscard]] Instant rounded(Instant when) const { return when - when.time_since_epoch() % resolution_; }
    [[nodiscard]] Instant rounded_end(Instant end) const { return std::max(rounded(end), now_ + Seconds(1)); }
    [[nodiscard]] NodeSet unbooked(NodeSet nodes, Instant from, Instant through) const;
    [[nodiscard]] Vacancy vacancy(const Shape& shape, NodeIndex node, Instant at) const;
    [[nodiscard]] bool select(const Route& route, std::vector<Vacancy> vacancies);
    [[nodiscard]] Instant will_run(const Route& route, const NodeSet& among);
    [[nodiscard]] std::optional<Allocation> select_in(const Route& route, const std::vector<Offer>& offers);
    [[nodiscard]] NodeRange pool(std::size_t index) const;
    /// Without the jobs that end by `at`.
    [[nodiscard]] NodeState state(NodeIndex node, Instant at = Instant::min()) const;
    /// For each second from now to the last release or promise, and one more that stands for all later ones.
    [[nodiscard]] std::vector<NodeCount> idle_by_second(std::size_t index) const;
    [[nodiscard]] NodeCount fewest(const std::vector<NodeCount>& idle, Instant from, Instant to) const;
    [[nodiscard]] Offer idle_offer(const Shape& shape, std::size_t index, NodeCount nodes) const;
    [[nodiscard]] std::vector<NodeIndex> idle_nodes(std::size_t index, NodeCount count) const;
    [[nodiscard]] Allocation allocate(const Shape& shape, const std::vector<Offer>& offers) const;

    const Machine& machine_;
    Selector selector_;
    Seconds resolution_{1};
    std::vector<Booking> bookings_;
    std::set<NodeIndex> cuts_{0};
    Instant now_;
    NodeSet closed_;
    std::set<std::size_t> planned_;
    std::vector<Promise> promises_;
};

}  // namespace gemello::testing

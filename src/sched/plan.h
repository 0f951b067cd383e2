#pragma once

#include <cstdint>
#include <vector>

#include "sched/cluster.h"
#include "sched/timeline.h"

namespace gemello {

/// Idle nodes promised to a waiting job.
struct Promise {
    struct Part {
        std::uint32_t pool = 0;
        NodeCount nodes = 0;
    };

    Interval when{never, never};
    std::vector<Part> parts;
};

/// What one pass of a policy has promised to waiting jobs, and so what a job that starts now may take.
///
/// Promises are made in whole nodes, as in Slurm's backfill: a shared node is busy until its last job's limit. A job
/// may join it if that does not keep it busy into a promise.
class Plan {
public:
    explicit Plan(const Cluster& cluster) : cluster_(cluster) {}

    /// Forgets all promises.
    void reset(Instant now);
    /// No job may start on these nodes.
    void close(const NodeSet& nodes);

    /// Whether a job that ends by `end` can start now. If so, `room` says where.
    [[nodiscard]] bool find_room(const Shape& shape, Instant end);
    [[nodiscard]] std::span<const Offer> room() const { return offers_; }
    /// Notes that the job starts in the room last found. Call it before the cluster changes.
    void take_room(Instant end);

    /// Promises the earliest time for which enough nodes are idle, unless that is after `latest`.
    const Promise& reserve(const Shape& shape, Seconds length, Instant latest);
    void renew(const Promise& reservation) { change(reservation, 1); }
    void cancel(const Promise& reservation) { change(reservation, -1); }

private:
    /// A state holds only while its stamp is the present pass, so that `reset` need touch no pool.
    struct PoolPlan {
        std::uint64_t closed_in = 0;
        std::uint64_t planned_in = 0;
        Timeline timeline;
    };

    Timeline& timeline(std::uint32_t pool);
    void offer_shared_nodes(const Shape& shape, std::uint32_t index, Instant end);
    void offer_idle_nodes(const Shape& shape, std::uint32_t index, NodeCount nodes);
    Instant earliest_fit(const Shape& shape, Seconds length, Instant latest);
    void change(const Promise& reservation, NodeCount sign);

    const Cluster& cluster_;
    Instant now_;
    std::uint64_t pass_ = 0;
    std::vector<PoolPlan> pools_;
    std::vector<Offer> offers_;
    std::vector<std::uint32_t> candidates_;
    Promise last_;
};

}  // namespace gemello

#pragma once

#include <cstdint>
#include <vector>

#include "sched/decay.h"
#include "sched/outlook.h"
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
    std::int32_t jobs = 1;
};

/// What one pass of a policy has promised to waiting jobs, and so what a job that starts now may take.
///
/// Promises are made in whole nodes, as in Slurm's backfill: a shared node is busy until its last job's limit. A job
/// may join it if that does not keep it busy into a promise.
class Plan {
public:
    explicit Plan(const Cluster& cluster) : cluster_(cluster) {}

    /// Forgets all promises. The times of new ones are rounded down to `resolution`.
    void reset(Instant now, Seconds resolution = Seconds(1));
    /// No job may start on these nodes.
    void close(const NodeSet& nodes);
    [[nodiscard]] NodeSet closed() const;

    /// Whether a job that ends by `end` can start now. If so, `room` says where.
    [[nodiscard]] bool find_room(const Shape& shape, Instant end);
    [[nodiscard]] std::span<const Offer> room() const { return offers_; }
    /// Drops the vacancies that such a job may not have. Of a pool's idle nodes it may have any so many; `strictly`
    /// leaves only the first so many, and otherwise `allows` tests a choice.
    void leave_allowed(const Shape& shape, Instant end, bool strictly, std::vector<Vacancy>& vacancies) const;
    [[nodiscard]] bool allows(std::span<const Offer> room, Instant end) const;
    /// Notes that a job starts there. Call it before the cluster changes.
    void take(std::span<const Offer> room, Instant end);

    /// Promises the earliest time for which enough nodes are idle, unless that is after `latest`. Of several like
    /// `jobs`, the promise may be to more than the first, if they would each get that time.
    const Promise& reserve(const Shape& shape, Seconds length, Instant latest, std::int32_t jobs = 1);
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
    /// A running job's end, as the timelines have it.
    [[nodiscard]] Instant rounded(Instant end) const {
        return std::max(resolution_ == Seconds(1) ? end : round_down(end, resolution_), now_ + Seconds(1));
    }
    /// A job that ends by `end` may join those of a pool's shared nodes that are busy until this anyway.
    [[nodiscard]] Instant joinable_from(const Shape& shape, std::uint32_t index, Instant end) const;
    [[nodiscard]] bool is_idle(const Offer& offer) const {
        return offer.node == Offer::any_idle || cluster_.shared(offer.node) == nullptr;
    }
    void offer_all(const Shape& shape, const NodeSet& nodes, Instant end);
    void offer_shared_nodes(const Shape& shape, std::uint32_t index, Instant end);
    void offer_idle_nodes(const Shape& shape, std::uint32_t index, NodeCount nodes);
    Instant earliest_fit(const Shape& shape, Seconds length, Instant latest);
    void change(const Promise& reservation, NodeCount sign);

    const Cluster& cluster_;
    Instant now_;
    Seconds resolution_{1};
    std::uint64_t pass_ = 0;
    std::vector<PoolPlan> pools_;
    std::vector<Offer> offers_;
    std::vector<std::uint32_t> candidates_;
    std::vector<NodeCount> lows_;
    Promise last_;
};

}  // namespace gemello

#pragma once

#include <vector>

#include "sched/preemptor.h"

namespace gemello {

/// Backfill's reservations of the very nodes that waiting jobs would get, made as Slurm makes them.
class NamedPlan {
public:
    NamedPlan(Dispatcher& dispatcher, Preemptor& preemptor) : dispatcher_(dispatcher), preemptor_(preemptor) {}

    /// Forgets all reservations. No new one will start after `latest`.
    void reset(Instant latest);
    void reserve(const Job& job, const Route& route);
    /// The nodes that are reserved at some time from `from` through `through`.
    [[nodiscard]] const NodeSet& reserved(Instant from, Instant through);

private:
    struct Booking {
        NodeSet nodes;
        Interval when;
    };

    /// When the running jobs' limits let the job have some of these nodes, which the selector then has; or `never`.
    [[nodiscard]] Instant earliest_start(const Job& job, const Route& route, const NodeSet& among);

    Dispatcher& dispatcher_;
    Preemptor& preemptor_;
    Instant latest_;
    std::vector<Booking> bookings_;
    NodeSet reserved_;
};

}  // namespace gemello

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sched/dispatcher.h"

namespace gemello {

/// One backfill pass: each job in turn starts if that delays no job before it, or else gets a reservation.
///
/// A reservation only matters if a later job could start now, and more reservations never make room. So they are put
/// off until a job finds room without them, and then made only until it no longer does.
class Backfill {
public:
    explicit Backfill(Dispatcher& dispatcher) : dispatcher_(dispatcher), postponed_(dispatcher.domain_count()) {}

    /// No reservation will start after `latest`.
    void begin(Instant latest);

    void consider(Job& job, const Route& route, DomainId domain, NodeCount idle_nodes_needed) {
        if (idle_nodes_needed > dispatcher_.idle_nodes(domain) || !try_start(job, route, postponed_[domain])) {
            postponed_[domain].routes.push_back(&route);
        }
    }

private:
    struct Postponed {
        std::vector<const Route*> routes;
        std::size_t reserved = 0;  ///< So many of them have had their turn since.
    };

    /// Until a job starts, a shape that found no room finds none for a longer time either.
    struct Failure {
        const Shape* shape = nullptr;
        Seconds time_limit{};
        std::uint64_t epoch = 0;
    };

    /// False if the job needs a reservation.
    bool try_start(Job& job, const Route& route, Postponed& postponed);

    Dispatcher& dispatcher_;
    Instant latest_;
    IdVector<DomainId, Postponed> postponed_;
    std::array<Failure, 509> failures_;
    std::uint64_t epoch_ = 0;
};

}  // namespace gemello

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sched/named_plan.h"
#include "sched/priority_queue.h"

namespace gemello {

/// One backfill pass: each job in turn starts if that delays no job before it, or else gets a reservation.
///
/// A domain's first reservations are of named nodes, as in Slurm. A job behind more than those must also keep clear of
/// reservations for all before it, which only count nodes and so cost far less.
///
/// A reservation only matters if a later job could start now, and more reservations never make room. So they are put
/// off until a job finds room without them, and then made only until it no longer does.
class Backfill {
public:
    Backfill(Dispatcher& dispatcher, Preemptor& preemptor);

    void begin();

    /// Without `reserves`, the job can only start now.
    void consider(const PriorityQueue::Entry& entry, DomainId domain, bool reserves) {
        Postponed& postponed = postponed_[domain];
        // Of the jobs that wait for power, only the first keeps nodes too.
        const auto power = dispatcher_.power().binds() ? dispatcher_.ask_power(*entry.job, *entry.route)
                                                       : PowerBudget::Answer::granted;
        if (power != PowerBudget::Answer::granted && power != PowerBudget::Answer::claimed) return;
        const bool too_wide = entry.idle_nodes_needed > dispatcher_.idle_nodes(domain);
        const bool hopeless = entry.plain ? too_wide || has_failed(entry.shape, entry.time_limit)
                                          : too_wide && !preemptor_.may_preempt(*entry.route);
        if ((hopeless || power == PowerBudget::Answer::claimed || !try_start(*entry.job, *entry.route, postponed)) &&
            reserves)
            postponed.jobs.push_back({entry.job, entry.route, entry.shape, entry.time_limit});
    }

private:
    struct Turn {
        const Job* job = nullptr;
        const Route* route = nullptr;
        const Shape* shape = nullptr;  ///< These two are the route's.
        Seconds time_limit{};
    };

    struct Postponed {
        NamedPlan plan;
        std::vector<Turn> jobs;
        std::size_t counted = 0;  ///< So many of them have had their turn since, in each plan.
        std::size_t named = 0;
    };

    /// Until a job starts, a shape that found no room finds none for a longer time either.
    struct Failure {
        const Shape* shape = nullptr;
        Seconds length{};
        std::uint64_t epoch = 0;
    };

    [[nodiscard]] Failure& failure_of(const Shape* shape) {
        return failures_[reinterpret_cast<std::uintptr_t>(shape) % failures_.size()];
    }
    [[nodiscard]] bool has_failed(const Shape* shape, Seconds length) {
        const Failure& failure = failure_of(shape);
        return failure.epoch == epoch_ && failure.shape == shape && failure.length <= length;
    }
    /// False if the job needs a reservation.
    bool try_start(Job& job, const Route& route, Postponed& postponed);
    bool clears_counted(const Route& route, Seconds length, Postponed& postponed);
    bool clears_named(const Route& route, Seconds length, Postponed& postponed);
    /// The most whole minutes, from `least` up to the job's limit, for which it has room; `least` if it has none.
    Seconds longest_fit(const Route& route, Seconds least, Postponed& postponed);
    /// Reserves for the next job, and for those like it that get the same time, which it returns.
    Instant count_next(Postponed& postponed);
    void name_next(Postponed& postponed);

    Dispatcher& dispatcher_;
    Preemptor& preemptor_;
    std::size_t most_named_;
    Instant latest_;
    IdVector<DomainId, Postponed> postponed_;
    std::array<Failure, 509> failures_;
    std::uint64_t epoch_ = 0;
};

/// `scheduling.backfill_named`, or what suits the machine: naming costs time for each node.
[[nodiscard]] std::size_t named_reservations(const Machine& machine);

}  // namespace gemello

#pragma once

#include <cstdint>
#include <memory>

#include "sched/dispatcher.h"

namespace gemello {

class Multifactor;

/// Decides which of the eligible jobs start. It acts only through the dispatcher, and forgets a job that it starts.
class Policy {
public:
    virtual ~Policy() = default;

    virtual void enqueue(Job& job) = 0;
    virtual void withdraw(Job& job) = 0;
    /// Comes after the job's resources are freed.
    virtual void ended(Job& job) = 0;
    /// Nodes or limits have changed otherwise.
    virtual void loosened() = 0;
    /// Puts a job on the nodes of the run that it has already. The run must have been recalled.
    virtual void adopt(Job& job, const Route& route) = 0;
    virtual void run() = 0;
    /// Whether the job is first in line, so that it waits for resources rather than for other jobs.
    [[nodiscard]] virtual bool is_first(const Job& job) const = 0;

    /// Whether any task of the array is.
    [[nodiscard]] virtual bool has_first_task(JobId /*array*/) const { return false; }
    /// Whether it is first only because other partitions' jobs keep it from nodes enough.
    [[nodiscard]] virtual bool is_shut_out(const Job& /*job*/) const { return false; }
    /// The dispatcher's clock has moved.
    virtual void advanced() {}
    /// A run from before a restart; `end` is `never` while it lasts.
    virtual void recall(const Terms& /*terms*/, const Run& /*run*/, Instant /*end*/) {}
    [[nodiscard]] virtual Instant next_wake() const { return never; }
    [[nodiscard]] virtual std::int64_t priority(const Job& /*job*/) { return 1; }
    /// Leaves a plan with a promise for each of the jobs that it returns.
    [[nodiscard]] virtual std::vector<Forecast> forecast() { return {}; }
    /// Null for a policy without priorities.
    [[nodiscard]] virtual Multifactor* multifactor() { return nullptr; }
};

/// Slurm's main and backfill schedulers, in the order of multifactor priority.
[[nodiscard]] std::unique_ptr<Policy> make_slurm_policy(Dispatcher& dispatcher, const Associations& associations,
                                                        bool interactive);
/// First come, first served; with `backfill`, EASY.
[[nodiscard]] std::unique_ptr<Policy> make_arrival_policy(Dispatcher& dispatcher, bool backfill);
/// Every job has a reservation, which no later job moves.
[[nodiscard]] std::unique_ptr<Policy> make_conservative_policy(Dispatcher& dispatcher);

}  // namespace gemello

#pragma once

#include <absl/container/flat_hash_set.h>

#include <vector>

#include "sched/dispatcher.h"
#include "sched/multifactor.h"

namespace gemello {

/// Frees nodes for a job by preempting others, and resumes those that it has suspended.
///
/// As in Slurm, candidates are taken from the lowest tier or QOS and the narrowest up, until the job fits. Then those
/// that did the most for it are tried first, which spares the rest.
class Preemptor {
public:
    Preemptor(Dispatcher& dispatcher, Multifactor& priorities);

    /// Returns when the job can first be preempted, if that is later than now.
    Instant started(Job& job);
    void ended(Job& job);

    /// Whether any job runs that the route's jobs could preempt.
    [[nodiscard]] bool may_preempt(const Route& route) const { return !ranks_.empty() && nodes_to_gain(route) > 0; }
    /// Those jobs, in the order in which they would be. It lasts until the next call.
    const std::vector<Job*>& candidates(const Route& route);
    /// Preempts jobs if that lets this one start, on nodes not `avoided`. Returns whether they have left already.
    bool make_room(const Job& job, const Route& route, const NodeSet& avoided = {});
    /// Gives the suspended jobs their nodes back where these are free.
    void resume();

private:
    /// The running jobs of one partition or QOS, in one domain.
    struct Rank {
        const Terms* terms = nullptr;
        absl::flat_hash_set<Job*> jobs;
        std::int64_t nodes = 0;
    };

    [[nodiscard]] std::size_t rank_of(const Route& route) const;
    [[nodiscard]] std::span<const Rank> ranks_beside(const Route& route) const {
        return std::span(ranks_).subspan(index(dispatcher_.domain(route)) * kinds_, kinds_);
    }
    [[nodiscard]] std::int64_t nodes_to_gain(const Route& route) const;
    /// Lets the candidates go, in order, until the job fits. Returns how many that takes; 0 if all are too few.
    std::size_t fit_without(const Job& job, const Route& route, const NodeSet& among);
    void suspend(Job& victim, JobId by);

    Dispatcher& dispatcher_;
    Multifactor& priorities_;
    const Machine& machine_;
    std::size_t kinds_ = 0;
    std::vector<Rank> ranks_;
    std::vector<Job*> candidates_;
};

}  // namespace gemello

#include "sched/preemptor.h"

#include <algorithm>

#include "sched/preempt_rules.h"

namespace gemello {

Preemptor::Preemptor(Dispatcher& dispatcher, Multifactor& priorities)
    : dispatcher_(dispatcher), priorities_(priorities), machine_(dispatcher.machine()) {
    if (machine_.preemption.by == PreemptBy::none) return;
    kinds_ = machine_.preemption.by == PreemptBy::qos ? machine_.qos.size() : machine_.partitions.size();
    ranks_.resize(kinds_ * dispatcher.domain_count());
}

std::size_t Preemptor::rank_of(const Route& route) const {
    const std::size_t kind =
        machine_.preemption.by == PreemptBy::qos ? index(route.terms->qos) : index(route.terms->partition);
    return index(dispatcher_.domain(route)) * kinds_ + kind;
}

Instant Preemptor::started(Job& job) {
    if (ranks_.empty()) return never;
    const Preemptee own = as_preemptee(*job.taken->terms);
    if (own.mode == PreemptMode::off) return never;
    Rank& rank = ranks_[rank_of(*job.taken)];
    rank.terms = job.taken->terms;
    rank.jobs.insert(&job);
    rank.nodes += job.run.allocation.total[Tres::node];
    const Instant from = job.run.start + own.exempt_time;
    return from > dispatcher_.now() ? from : never;
}

void Preemptor::ended(Job& job) {
    if (ranks_.empty()) return;
    Rank& rank = ranks_[rank_of(*job.taken)];
    if (rank.jobs.erase(&job) > 0) rank.nodes -= job.run.allocation.total[Tres::node];
}

std::int64_t Preemptor::nodes_to_gain(const Route& route) const {
    std::int64_t nodes = 0;
    for (const Rank& rank : ranks_beside(route)) {
        if (rank.nodes > 0 && preempts(*route.terms, *rank.terms)) nodes += rank.nodes;
    }
    return nodes;
}

const std::vector<Job*>& Preemptor::candidates(const Route& route) {
    candidates_.clear();
    if (ranks_.empty()) return candidates_;
    std::vector<std::tuple<std::int64_t, std::int64_t, JobId, Job*>> order;
    for (const Rank& rank : ranks_beside(route)) {
        if (rank.nodes == 0 || !preempts(*route.terms, *rank.terms)) continue;
        for (Job* job : rank.jobs) {
            const Preemptee own = as_preemptee(*job->taken->terms);
            const bool exempt = !job->announced || dispatcher_.now() < job->run.start + own.exempt_time;
            if (exempt || !holds_any(job->run.allocation, machine_.partitions[route.terms->partition].nodes)) continue;
            if (machine_.preemption.youngest_first) {
                order.emplace_back(-job->run.start.time_since_epoch().count(), 0, job->run.id, job);
            } else {
                order.emplace_back(own.rank, job->run.allocation.total[Tres::node], job->run.id, job);
            }
        }
    }
    std::ranges::sort(order);
    for (const auto& each : order) candidates_.push_back(std::get<Job*>(each));
    return candidates_;
}

std::size_t Preemptor::fit_without(const Job& job, const Route& route, const NodeSet& among) {
    Outlook& outlook = dispatcher_.outlook();
    std::int64_t nodes = dispatcher_.idle_nodes(dispatcher_.domain(route));
    for (std::size_t count = 1; count <= candidates_.size(); ++count) {
        const Job& victim = *candidates_[count - 1];
        if (!holds_any(victim.run.allocation, among)) continue;
        outlook.release(*victim.taken->shape, victim.run.allocation,
                        as_preemptee(*victim.taken->terms).mode == PreemptMode::suspend);
        nodes += victim.run.allocation.total[Tres::node];
        if (nodes >= route.shape->idle_nodes_needed() && dispatcher_.select(job, route, among)) return count;
    }
    return 0;
}

bool Preemptor::make_room(const Job& job, const Route& route, const NodeSet& avoided) {
    constexpr std::size_t tries = 3;
    if (nodes_to_gain(route) + dispatcher_.idle_nodes(dispatcher_.domain(route)) < route.shape->idle_nodes_needed())
        return false;
    NodeSet among = dispatcher_.open_to(route, avoided);
    among.remove_all(dispatcher_.plan().closed());
    if (among.size() < route.shape->least[Tres::node] || candidates(route).empty()) return false;
    NodeSet chosen;
    std::size_t count = 0;
    for (std::size_t attempt = 1;; ++attempt) {
        if ((count = fit_without(job, route, among)) == 0) return false;
        chosen = dispatcher_.selected();
        if (attempt == tries || attempt >= candidates_.size()) break;
        const Job* last = candidates_[count - 1];
        std::ranges::stable_sort(std::span(candidates_).first(count), std::greater(), [&](const Job* victim) {
            return victim == last ? unlimited : victim->run.allocation.nodes().intersection(chosen).size();
        });
    }
    if (!dispatcher_.selection_is_within_limits(route)) return false;
    bool left = true;
    for (Job* victim : std::span(candidates_).first(count)) {
        if (!holds_any(victim->run.allocation, chosen)) continue;
        const Preemptee own = as_preemptee(*victim->taken->terms);
        if (own.mode == PreemptMode::suspend) {
            suspend(*victim, job.run.id);
            continue;
        }
        left = false;
        const bool again = own.mode == PreemptMode::requeue && victim->may_requeue;
        dispatcher_.doom(*victim, again ? Interruption::Kind::requeue : Interruption::Kind::cancel, job.run.id,
                         own.grace_time);
    }
    return left;
}

void Preemptor::suspend(Job& victim, JobId by) {
    ended(victim);
    priorities_.charge(*victim.taken->terms, victim.run, -1, dispatcher_.now());
    dispatcher_.suspend(victim, by);
}

void Preemptor::resume() {
    std::vector<Job*> waiting = dispatcher_.suspended();
    std::ranges::stable_sort(waiting, std::greater(),
                             [](const Job* job) { return as_preemptee(*job->taken->terms).rank; });
    for (Job* job : waiting) {
        if (!dispatcher_.is_free(*job)) continue;
        dispatcher_.resume(*job);
        priorities_.charge(*job->taken->terms, job->run, 1, dispatcher_.now());
        started(*job);
    }
}

}  // namespace gemello

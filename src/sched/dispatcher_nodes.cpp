#include <algorithm>

#include "sched/dispatcher.h"
#include "sched/placing.h"
#include "sched/preempt_rules.h"

namespace gemello {
namespace {

Cluster idle_cluster_for(const Machine& machine, const Shape& shape) {
    Cluster cluster(machine);
    cluster.distinguish(shape.eligible);
    cluster.distinguish(shape.required);
    return cluster;
}

}  // namespace

Shadow Dispatcher::shadow(const Route& route) const {
    const Pool& pool = cluster_.pools()[cluster_.pool_of(route.shape->eligible.ranges().front().first)];
    if (pool.nodes.size() != nodes_[domain(route)].size()) return {};
    auto spare = static_cast<NodeCount>(pool.idle.size() - route.shape->least[Tres::node]);
    Instant at = now_ + Seconds(1);
    for (const Release& release : pool.releases.sorted()) {
        if (spare >= 0 && release.at > at) break;
        spare += release.nodes;
        at = std::max(at, release.at);
    }
    return spare < 0 ? Shadow() : Shadow{at - now_, spare};
}

Run Dispatcher::rehearse(const Route& route) {
    Run run{JobId{}, route.terms->partition, route.terms->qos, now_, route.time_limit};
    const Instant end = now_ + route.time_limit;
    if (plan_.find_room(*route.shape, end) && (!selects_ || select_in_plan(route, 0, end, open_to(route, no_nodes_)))) {
        place(cluster_, *route.shape, selects_ ? selector_.taken() : plan_.room(), run.allocation);
    } else {
        // Slurm counts a job without a limit as one of a year.
        run.start =
            std::min(plan_.reserve(*route.shape, route.time_limit, never).when.start, now_ + std::chrono::days(365));
        run.allocation = place_on_idle_machine(machine_, *route.shape);
    }
    return run;
}

bool Dispatcher::is_connected(const Route& route) {
    if (!selects_ || !selector_.has_islands()) return true;
    const Cluster idle = idle_cluster_for(machine_, *route.shape);
    Outlook(idle).survey(*route.shape, route.shape->eligible, vacancies_);
    return selector_.select(*route.shape, machine_.partitions[route.terms->partition], 0, vacancies_);
}

const NodeSet& Dispatcher::open_to(const Route& route, const NodeSet& avoided) {
    if (avoided.empty() && suspended_.empty()) return route.shape->eligible;
    open_ = route.shape->eligible;
    open_.remove_all(avoided);
    for (const Job* job : suspended_) {
        if (preempts(*route.terms, *job->taken->terms)) continue;
        for (const Share& share : job->run.allocation.shares) open_.remove(share.nodes);
    }
    return open_;
}

bool Dispatcher::could_hold(const Route& route, const NodeSet& avoided) {
    // Not `open_to`: what it finds must hold for every job of the shape.
    open_ = route.shape->eligible;
    open_.remove_all(avoided);
    outlook().survey(*route.shape, open_, vacancies_);
    return selector_.could_hold(*route.shape, vacancies_);
}

Outlook& Dispatcher::outlook() {
    outlook_.reset();
    return outlook_;
}

bool Dispatcher::select(const Job& job, const Route& route, const NodeSet& among) {
    outlook_.survey(*route.shape, among, vacancies_);
    return selector_.select(*route.shape, machine_.partitions[route.terms->partition], job.switches_at(now_),
                            vacancies_);
}

NodeSet Dispatcher::selected() const {
    NodeSet nodes;
    for (const Offer& offer : selector_.taken()) nodes.add({offer.node, offer.node + offer.taken});
    return nodes;
}

bool Dispatcher::select_in_plan(const Route& route, std::int32_t switches, Instant end, const NodeSet& among) {
    const Shape& shape = *route.shape;
    const Partition& partition = machine_.partitions[route.terms->partition];
    const auto select_among = [&](const NodeSet& nodes) {
        for (const bool strictly : {false, true}) {
            outlook().survey(shape, nodes, vacancies_);
            plan_.leave_allowed(shape, end, strictly, vacancies_);
            if (!selector_.select(shape, partition, switches, vacancies_)) return false;
            if (plan_.allows(selector_.taken(), end)) break;
        }
        return true;
    };
    return (!shape.preferred.empty() && select_among(among.intersection(shape.preferred))) || select_among(among);
}

bool Dispatcher::selection_is_within_limits(const Route& route) {
    if (!route.terms->limited) return true;
    Allocation allocation;
    place(Cluster(machine_), *route.shape, selector_.taken(), allocation);
    return ledger_.stops(*route.terms, allocation, route.time_limit).empty();
}

bool Dispatcher::allocate(Job& job, const Route& route, const NodeSet& among) {
    outlook().survey(*route.shape, among.intersection(route.shape->eligible), vacancies_);
    if (!selector_.select(*route.shape, machine_.partitions[route.terms->partition], 0, vacancies_)) return false;
    place(cluster_, *route.shape, selector_.taken(), job.run.allocation);
    begin_run(job, route);
    return true;
}

Allocation place_on_idle_machine(const Machine& machine, const Shape& shape) {
    const Cluster cluster = idle_cluster_for(machine, shape);
    Plan plan(cluster);
    plan.reset(Instant());
    Allocation allocation;
    if (plan.find_room(shape, never)) place(cluster, shape, plan.room(), allocation);
    return allocation;
}

}  // namespace gemello

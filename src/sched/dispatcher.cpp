#include "sched/dispatcher.h"

#include <algorithm>

#include "sched/placing.h"

namespace gemello {

Dispatcher::Dispatcher(const Machine& machine, std::int64_t max_running, Instant now)
    : machine_(machine), max_running_(max_running), now_(now), cluster_(machine), plan_(cluster_), ledger_(machine) {
    const auto none = static_cast<DomainId>(machine.partitions.size());
    domain_of_.assign(machine.partitions.size(), none);
    for (const Partition& seed : machine.partitions) {
        if (domain_of_[machine.partitions.id_of(seed)] != none) continue;
        NodeSet nodes = seed.nodes;
        const DomainId domain = idle_.add(0);
        while (nodes.size() > idle_[domain]) {
            idle_[domain] = nodes.size();
            for (const Partition& partition : machine.partitions) {
                if (partition.nodes.intersection(nodes).empty()) continue;
                domain_of_[machine.partitions.id_of(partition)] = domain;
                nodes.add_all(partition.nodes);
            }
        }
    }
    size_ = idle_;
    partition_prepared_.resize(machine.partitions.size());
}

Shadow Dispatcher::shadow(const Route& route) const {
    const Pool& pool = cluster_.pools()[cluster_.pool_of(route.shape->eligible.ranges().front().first)];
    if (pool.nodes.size() != size_[domain(route)]) return {};
    auto spare = static_cast<NodeCount>(pool.idle.size() - route.shape->least[Tres::node]);
    Instant at = now_ + Seconds(1);
    for (const Release& release : pool.releases.sorted()) {
        if (spare >= 0 && release.at > at) break;
        spare += release.nodes;
        at = std::max(at, release.at);
    }
    return {at - now_, spare};
}

Dispatcher::Attempt Dispatcher::start_in_room(Job& job, const Route& route) {
    if (simulates_ && host_is_full() && !job.is_simulated()) return Attempt::over_limit;
    Run& run = job.run;
    place(cluster_, *route.shape, plan_.room(), run.allocation);
    if (!route.terms->bounds.empty()) {
        job.limit_passed = route.terms->breach(run.allocation.total, route.time_limit, true);
        if (job.limit_passed.empty()) job.limit_passed = ledger_.stops(*route.terms, run.allocation);
        if (!job.limit_passed.empty()) return Attempt::over_limit;
    }
    run.partition = route.terms->partition;
    run.qos = route.terms->qos;
    run.start = now_;
    run.time_limit = route.time_limit;
    plan_.take_room(job.deadline());
    occupy(job, route);
    started_.push_back(&job);
    return job.dossier && !job.dossier->partners.empty() ? start_partners(job) : Attempt::started;
}

Dispatcher::Attempt Dispatcher::start_partners(Job& leader) {
    const auto starts = [this](Job* partner) {
        return std::ranges::any_of(partner->routes, [&](const Route& route) {
            return route.barred.empty() && !over_limit(route) && try_start(*partner, route) == Attempt::started;
        });
    };
    if (std::ranges::all_of(leader.dossier->partners, starts)) return Attempt::started;
    // The plan stays without their room for the rest of the pass, which keeps it for them.
    while (leader.phase == Job::Phase::running) {
        Job& job = *started_.back();
        started_.pop_back();
        vacate(job);
        job.taken = nullptr;
        job.phase = &job == &leader ? Job::Phase::queued : Job::Phase::ready;
    }
    return Attempt::over_limit;
}

Run Dispatcher::rehearse(const Route& route) {
    Run run{JobId{}, route.terms->partition, route.terms->qos, now_, route.time_limit};
    if (has_room(route)) {
        place(cluster_, *route.shape, plan_.room(), run.allocation);
    } else {
        // Slurm counts a job without a limit as one of a year.
        run.start =
            std::min(plan_.reserve(*route.shape, route.time_limit, never).when.start, now_ + std::chrono::days(365));
        run.allocation = place_on_idle_machine(machine_, *route.shape);
    }
    return run;
}

void Dispatcher::occupy(Job& job, const Route& route) {
    job.phase = Job::Phase::running;
    job.taken = &route;
    job.place_among_running = running_.size();
    running_.push_back(&job);
    if (job.is_simulated()) ++simulated_running_;
    idle_[domain(route)] += cluster_.occupy(*route.shape, job.run.allocation, job.deadline());
    if (!route.terms->bounds.empty()) ledger_.count_running(*route.terms, job.run.allocation, 1);
}

void Dispatcher::vacate(Job& job) {
    const Route& route = *job.taken;
    running_.back()->place_among_running = job.place_among_running;
    running_[job.place_among_running] = running_.back();
    running_.pop_back();
    if (job.is_simulated()) --simulated_running_;
    idle_[domain(route)] += cluster_.vacate(*route.shape, job.run.allocation, job.deadline());
    if (!route.terms->bounds.empty()) ledger_.count_running(*route.terms, job.run.allocation, -1);
}

void Dispatcher::prepare_for(const Route& route) {
    const NodeSet& partition = machine_.partitions[route.terms->partition].nodes;
    const bool prepared = std::exchange(partition_prepared_[route.terms->partition], 1) == 1;
    if (prepared && route.shape->eligible.size() == partition.size() && route.shape->required.empty()) return;
    const std::uint64_t before = layout_;
    for (const NodeSet* nodes : {&partition, &route.shape->eligible, &route.shape->required}) {
        if (cluster_.distinguishes(*nodes)) continue;
        cluster_.distinguish(*nodes);
        ++layout_;
    }
    if (layout_ == before) return;
    for (const Job* job : running_) cluster_.occupy(*job->taken->shape, job->run.allocation, job->deadline());
}

Allocation place_on_idle_machine(const Machine& machine, const Shape& shape) {
    Cluster cluster(machine);
    cluster.distinguish(shape.eligible);
    cluster.distinguish(shape.required);
    Plan plan(cluster);
    plan.reset(Instant());
    Allocation allocation;
    if (plan.find_room(shape, never)) place(cluster, shape, plan.room(), allocation);
    return allocation;
}

}  // namespace gemello

#include "sched/dispatcher.h"

#include <algorithm>

#include "sched/placing.h"

namespace gemello {

Dispatcher::Dispatcher(const Machine& machine, std::int64_t max_running, Instant now)
    : machine_(machine),
      max_running_(max_running),
      now_(now),
      cluster_(machine),
      plan_(cluster_),
      ledger_(machine, now),
      power_(machine, now),
      outlook_(cluster_),
      selector_(machine) {
    const auto none = static_cast<DomainId>(machine.partitions.size());
    domain_of_.assign(machine.partitions.size(), none);
    for (const Partition& seed : machine.partitions) {
        if (domain_of_[machine.partitions.id_of(seed)] != none) continue;
        NodeSet nodes = seed.nodes;
        const DomainId domain = domain_of_[machine.partitions.id_of(seed)] = idle_.add(0);
        while (nodes.size() > idle_[domain]) {
            idle_[domain] = nodes.size();
            for (const Partition& partition : machine.partitions) {
                if (!overlap(partition.nodes, nodes)) continue;
                domain_of_[machine.partitions.id_of(partition)] = domain;
                nodes.add_all(partition.nodes);
            }
        }
        nodes_.push_back(std::move(nodes));
    }
    partition_prepared_.resize(machine.partitions.size());
}

void Dispatcher::begin_run(Job& job, const Route& route) const {
    job.run.partition = route.terms->partition;
    job.run.qos = route.terms->qos;
    job.run.start = now_;
    job.run.time_limit = route.time_limit;
}

Dispatcher::Attempt Dispatcher::start_in_room(Job& job, const Route& route, Seconds length, const NodeSet& avoided) {
    if (simulates_ && host_is_full() && !job.is_simulated()) return Attempt::over_limit;
    if (selects_ && !select_in_plan(route, job.switches_at(now_), now_ + length, open_to(route, avoided)))
        return Attempt::no_room;
    const std::span<const Offer> room = selects_ ? selector_.taken() : plan_.room();
    place(cluster_, *route.shape, room, job.run.allocation);
    if (route.terms->limited) {
        job.limit_passed = ledger_.stops(*route.terms, job.run.allocation, route.time_limit);
        if (!job.limit_passed.empty()) return Attempt::over_limit;
    }
    if (power_.binds()) {
        const auto answer =
            power_.ask(power_.need(job.run.allocation, job.clocks), now_ + route.time_limit, !job.follows_leader());
        job.limit_passed = answer == PowerBudget::Answer::granted ? "" : power_not_available;
        if (!job.limit_passed.empty()) return refusal_of(answer);
    }
    begin_run(job, route);
    plan_.take(room, job.deadline());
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

void Dispatcher::count_in(Job& job) {
    job.booked = {now_, job.deadline()};
    if (job.taken->terms->limited) ledger_.count_running(*job.taken->terms, job.run.allocation, job.booked, 1);
}

void Dispatcher::count_out(const Job& job) {
    if (job.taken->terms->limited) ledger_.count_running(*job.taken->terms, job.run.allocation, job.booked, -1);
}

void Dispatcher::seat(Job& job) {
    const DomainId own = domain(*job.taken);
    if (!job.doomed) job.release = job.deadline();
    job.place_among_running = running_.size();
    running_.push_back(&job);
    if (job.is_simulated()) ++simulated_running_;
    idle_[own] += cluster_.occupy(*job.taken->shape, job.run.allocation, job.release);
    if (power_.binds()) power_.book(job.milliwatts = power_.need(job.run.allocation, job.clocks), job.release);
    if (keeps_order_)
        by_release_.insert(std::ranges::upper_bound(by_release_, job.release, {}, &Leaving::at),
                           {job.release, own, &job});
}

void Dispatcher::unseat(const Job& job) {
    running_.back()->place_among_running = job.place_among_running;
    running_[job.place_among_running] = running_.back();
    running_.pop_back();
    if (job.is_simulated()) --simulated_running_;
    idle_[domain(*job.taken)] += cluster_.vacate(*job.taken->shape, job.run.allocation, job.release);
    if (power_.binds()) power_.book(-job.milliwatts, job.release);
    if (!keeps_order_) return;
    const auto first = std::ranges::lower_bound(by_release_, job.release, {}, &Leaving::at);
    by_release_.erase(std::ranges::find(first, by_release_.end(), &job, &Leaving::job));
}

void Dispatcher::occupy(Job& job, const Route& route) {
    job.phase = Job::Phase::running;
    job.taken = &route;
    count_in(job);
    job.suspended == never ? seat(job) : suspended_.push_back(&job);
}

void Dispatcher::vacate(Job& job) {
    job.suspended == never ? unseat(job) : void(std::erase(suspended_, &job));
    count_out(job);
}

void Dispatcher::set_time_limit(Job& job, Seconds limit) {
    count_out(job);
    if (job.suspended == never) unseat(job);
    job.run.time_limit = limit;
    count_in(job);
    if (job.suspended == never) seat(job);
}

void Dispatcher::doom(Job& job, Interruption::Kind kind, JobId by, Seconds grace) {
    if (std::exchange(job.doomed, true)) return;
    unseat(job);
    job.release = std::min(job.release, now_ + grace);
    seat(job);
    interruptions_.push_back({kind, job.run.id, job.run.tag, by, std::max(job.release, now_)});
}

void Dispatcher::suspend(Job& job, JobId by) {
    unseat(job);
    job.suspended = now_;
    suspended_.push_back(&job);
    interruptions_.push_back({Interruption::Kind::suspend, job.run.id, job.run.tag, by, now_});
}

void Dispatcher::resume(Job& job) {
    std::erase(suspended_, &job);
    count_out(job);
    job.paused += now_ - std::exchange(job.suspended, never);
    count_in(job);
    seat(job);
    interruptions_.push_back({Interruption::Kind::resume, job.run.id, job.run.tag, {}, now_});
}

std::vector<Job*> Dispatcher::jobs_on(const NodeSet& nodes) const {
    std::vector<Job*> found;
    const auto is_there = [&](const Job* job) { return holds_any(job->run.allocation, nodes); };
    std::ranges::copy_if(running_, std::back_inserter(found), is_there);
    std::ranges::copy_if(suspended_, std::back_inserter(found), is_there);
    std::ranges::sort(found, {}, [](const Job* job) { return job->run.id; });
    return found;
}

void Dispatcher::set_failed(const NodeSet& nodes, bool failed) {
    failed ? failed_.add_all(nodes) : failed_.remove_all(nodes);
    cluster_.set_failed(nodes, failed);
    for (const NodeSet& own : nodes_) idle_[nodes_.id_of(own)] += (failed ? -1 : 1) * own.intersection(nodes).size();
    ++layout_;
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
    cluster_.set_failed(failed_, true);
    for (const Job* job : running_) cluster_.occupy(*job->taken->shape, job->run.allocation, job->release);
}

}  // namespace gemello

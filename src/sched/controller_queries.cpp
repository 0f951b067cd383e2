#include <algorithm>

#include "sched/controller_state.h"
#include "sched/multifactor.h"

namespace gemello {

std::variant<Admitted, Refusal> Controller::check(const JobRequest& request) {
    if (auto refusal = state_->admit(request)) return *std::move(refusal);
    return summarise(state_->routes, state_->routes.front(), state_->admission.associations());
}

std::variant<Run, Refusal> Controller::rehearse(const JobRequest& request) {
    State& state = *state_;
    if (auto refusal = state.admit(request)) return *std::move(refusal);
    const Instant begin = std::max(state.now(), request.begin.value_or(state.now()));
    const std::vector<Route> admitted = state.routes;
    static_cast<void>(state.narrowing.narrow(request, state.routes, begin));
    std::optional<Run> best;
    for (std::size_t position = 0; position < admitted.size(); ++position) {
        const Route& route = state.routes[position];
        const bool lacks_nodes = route.barred != admitted[position].barred && route.barred != "Reservation";
        if (route.shape->refusal || lacks_nodes) continue;
        state.dispatcher.prepare_for(route);
        state.dispatcher.begin_pass();
        static_cast<void>(state.policy->forecast());
        Run run = state.dispatcher.rehearse(route);
        run.id = JobId{state.next_id};
        run.start = std::max(run.start, begin);
        // The routes are in the reverse of the user's order.
        if (!best || run.start <= best->start) best = std::move(run);
    }
    if (!best) return Refusal{Refusal::Code::node_configuration};
    return *std::move(best);
}

std::vector<Forecast> Controller::forecast() {
    std::vector<Forecast> all = state_->policy->forecast();
    // The components of a job share the start of the first.
    for (std::size_t position = 0, leaders = all.size(); position < leaders; ++position) {
        const Forecast leader = all[position];
        const Job& job = state_->jobs.at(leader.job);
        if (!job.dossier) continue;
        for (const Job* partner : job.dossier->partners) all.push_back({partner->run.id, leader.start});
    }
    return all;
}

Admitted Controller::admitted(JobId id) const {
    const Job& job = state_->jobs.at(id);
    const std::vector<Route>& routes = job.dossier ? job.dossier->admitted : job.routes;
    return summarise(routes, job.taken != nullptr ? *job.taken : routes.front(), state_->admission.associations());
}

std::string Controller::pending_reason(JobId id) const {
    State& state = *state_;
    const Job& job = state.jobs.at(id);
    if (job.phase == Job::Phase::running) return "None";
    if (job.restart != never) return "BeginTime";
    if (job.phase == Job::Phase::gated) return std::string(state.gates.reason(id));
    std::string_view limit;
    for (const Route& route : job.routes) {
        limit = route.barred.empty() ? state.dispatcher.ledger().stops(*route.terms, *route.shape, route.time_limit)
                                     : route.barred;
        if (limit.empty()) break;
    }
    if (!limit.empty()) return std::string(limit);
    if (job.phase == Job::Phase::ready) {
        const Job* leader = state.jobs.find(job.dossier->leader);
        return leader != nullptr && leader->phase == Job::Phase::queued ? pending_reason(leader->run.id) : "None";
    }
    if (state.dispatcher.host_is_full() && !job.is_simulated()) return "HostJobLimit";
    const auto lacks_power = [&](const Route& route) {
        return !route.barred.empty() ||
               !state.dispatcher.power().has_room(route.least_milliwatts, state.now() + route.time_limit);
    };
    if (std::ranges::all_of(job.routes, lacks_power) || job.limit_passed == power_not_available)
        return std::string(power_not_available);
    if (state.policy->is_shut_out(job)) return std::string(nodes_kept_from_job);
    if (state.policy->is_first(job) || (job.dossier && job.dossier->components > 1)) return "Resources";
    // Slurm keeps the waiting tasks of an array in one record, which has one reason.
    if (job.array && state.policy->has_first_task(*job.array)) return "Resources";
    return job.limit_passed.empty() ? "Priority" : std::string(job.limit_passed);
}

std::int64_t Controller::priority(JobId id) const {
    if (state_->is_gated(id) && state_->gates.held(id)) return 0;
    const Job& job = state_->jobs.at(id);
    return job.dossier && job.dossier->request->priority ? *job.dossier->request->priority
                                                         : state_->policy->priority(job);
}

std::optional<Instant> Controller::eligible_since(JobId id) const {
    const Job& job = state_->jobs.at(id);
    return job.phase == Job::Phase::gated ? std::nullopt : std::optional(job.eligible);
}

std::string Controller::open_dependencies(JobId id) const {
    return state_->is_gated(id) ? state_->gates.open_dependencies(id) : "";
}

std::vector<PriorityFactors> Controller::priority_factors(JobId id) const {
    std::vector<PriorityFactors> rows;
    Multifactor* priorities = state_->policy->multifactor();
    if (priorities == nullptr) return rows;
    const Job& job = state_->jobs.at(id);
    for (const Route& route : job.routes) {
        PriorityFactors& row = rows.emplace_back(priorities->factors(job, route));
        row.job = id;
        row.partition = state_->dispatcher.machine().partitions[route.terms->partition].name;
        if (job.dossier) row.priority = job.dossier->request->priority.value_or(row.priority);
    }
    return rows;
}

std::vector<ShareRow> Controller::shares(const std::string& user) {
    if (!user.empty()) static_cast<void>(state_->admission.admit({.user = user}, state_->routes));
    Multifactor* priorities = state_->policy->multifactor();
    return priorities != nullptr ? priorities->shares(state_->now()) : std::vector<ShareRow>();
}

}  // namespace gemello

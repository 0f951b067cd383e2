#include <algorithm>

#include "sched/controller_state.h"

namespace gemello {
namespace {

/// Slurm lets the credentials of a job's last run expire first.
constexpr Seconds restart_delay{121};

}  // namespace

void Controller::State::announce_starts() {
    for (Job* job : dispatcher.started()) {
        started.push_back(&job->run);
        fresh.push_back(job);
        leave_accrual(*job);
        if (job->dossier) reviews.erase({job->dossier->review, job->run.id});
        if (interactive) {
            deadlines.add(*job);
        } else if (const auto& end = job->taken->reserved_until; end && *end < job->deadline()) {
            // Slurm ends a job with its reservation, and a replay knows each end at the start.
            dispatcher.set_time_limit(*job, *end - now());
        }
        if (is_gated(job->run.id) && !job->restarted) gates.started(job->run.id, job->run.start);
    }
    dispatcher.started().clear();
}

void Controller::State::announce_interruptions() {
    for (const Interruption& interruption : dispatcher.interruptions()) {
        const Job* job = jobs.find(interruption.job);
        if (job == nullptr) continue;
        if (interruption.kind == Interruption::Kind::suspend) deadlines.remove(*job);
        if (interruption.kind == Interruption::Kind::resume && interactive) deadlines.add(*job);
        interruptions.push_back(interruption);
    }
    dispatcher.interruptions().clear();
}

void Controller::State::end_spent_jobs() {
    RuleLedger& rules = dispatcher.ledger().rules();
    if (!rules.any_spent()) return;
    std::vector<Job*> spent = dispatcher.running_jobs();
    std::erase_if(spent, [&](const Job* job) { return !rules.spent(*job->taken->terms, job->run.allocation); });
    std::ranges::sort(spent, {}, [](const Job* job) { return job->run.id; });
    for (Job* job : spent) dispatcher.doom(*job, Interruption::Kind::spent, {}, Seconds(0));
}

void Controller::State::recall(const Terms& terms, const Run& run, Instant end) {
    policy->recall(terms, run, end);
    dispatcher.ledger().recall(terms, run.allocation, {run.start, std::min(end, now())});
}

std::span<const Interruption> Controller::interruptions() const {
    return state_->interruptions;
}

bool Controller::requeue(JobId id) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    if (!job.may_requeue) return false;
    state.stop(job);
    job.forget_run();
    job.restarted = true;
    job.turn = state.next_turn++;
    job.accrued = never;
    for (Route& route : job.routes) route.highest_priority = 0;
    // The other components may go on running.
    if (job.dossier) *job.dossier = {job.dossier->request, job.dossier->admitted, id};
    job.restart = state.now() + restart_delay;
    state.restarts.emplace(job.restart, id);
    return true;
}

std::vector<const Run*> Controller::runs_on(const NodeSet& nodes) const {
    std::vector<const Run*> runs;
    for (const Job* job : state_->dispatcher.jobs_on(nodes)) runs.push_back(&job->run);
    return runs;
}

void Controller::fail_nodes(const NodeSet& nodes) {
    state_->dispatcher.set_failed(nodes, true);
    state_->policy->loosened();
}

void Controller::repair_nodes(const NodeSet& nodes) {
    state_->dispatcher.set_failed(nodes, false);
    state_->policy->loosened();
}

const Run* Controller::start_in_progress(JobId id, Instant began, const NodeSet& wanted) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    if (!job.is_eligible()) return nullptr;
    const std::vector<Route> routes = job.dossier ? job.dossier->admitted : job.routes;
    const auto finds_room = [&](const Route& route) {
        if (route.shape->refusal) return false;
        state.dispatcher.prepare_for(route);
        return (state.dispatcher.allocate(job, route, wanted) ||
                state.dispatcher.allocate(job, route, route.shape->eligible)) &&
               state.dispatcher.has_power(job, std::max(began + route.time_limit, state.now() + Seconds(1)));
    };
    const auto found = std::ranges::find_if(routes, finds_room);
    if (found == routes.end()) return nullptr;
    state.withdraw(job);
    state.leave_accrual(job);
    job.routes = routes;
    job.run.start = std::min(began, state.now());
    job.announced = true;
    state.recall(*found->terms, job.run, never);
    state.policy->adopt(job, job.routes[found - routes.begin()]);
    if (state.interactive) state.deadlines.add(job);
    if (state.is_gated(id)) state.gates.started(id, job.run.start);
    return &job.run;
}

}  // namespace gemello

#include <algorithm>

#include "sched/controller_state.h"

namespace gemello {

void Controller::State::take_wishes(Job& job, const JobRequest& request) const {
    const Scheduling& settings = dispatcher.machine().scheduling;
    job.nice = request.nice;
    job.clocks = request.clocks;
    job.switches = settings.topology ? request.switches : 0;
    job.switch_wait = std::min(request.switch_wait.value_or(forever), settings.max_switch_wait);
    job.least_time = request.min_time_limit.value_or(forever);
    job.may_requeue = request.requeue.value_or(settings.requeue);
}

void Controller::State::leave_accrual(Job& job) {
    accrual.leave(job, promoted);
    for (Job* next : promoted) {
        if (!next->is_eligible()) continue;
        withdraw(*next);
        next->accrued = now();
        offer(*next);
    }
    promoted.clear();
}

void Controller::State::lose_age(Job& job) {
    leave_accrual(job);
    if (!dispatcher.machine().priority.accrue_always) job.accrued = never;
    for (Route& route : job.routes) route.highest_priority = 0;
}

void Controller::State::keep(Job& job, std::shared_ptr<const JobRequest> request, Component component) {
    const JobId leader{static_cast<std::uint32_t>(job.run.id) - component.offset};
    job.dossier = std::make_unique<Dossier>(Dossier{std::move(request), job.routes, leader, component.of});
    if (job.is_simulated()) dispatcher.expect_simulated_jobs();
    if (const auto& wanted = job.dossier->request->priority) {
        job.nice = 0;
        job.nice =
            static_cast<std::int32_t>(std::clamp<std::int64_t>(policy->priority(job) - *wanted, -INT32_MAX, INT32_MAX));
    }
}

void Controller::State::offer(Job& job) {
    job.sequence = next_sequence++;
    if (!job.dossier) {
        job.phase = Job::Phase::queued;
        return policy->enqueue(job);
    }
    Dossier& dossier = *job.dossier;
    job.phase = Job::Phase::ready;
    for (std::size_t at = 0; at < job.routes.size(); ++at)
        dossier.admitted[at].highest_priority = job.routes[at].highest_priority;
    job.routes = dossier.admitted;
    auto verdict = narrowing.narrow(*dossier.request, job.routes, now());
    // A replay must end, though reservations that recur may never leave a job time enough.
    if (verdict.recurs && !interactive && now() > job.eligible + std::chrono::days(366)) verdict.review = never;
    if (verdict.overdue) overdue.insert(job.run.id);
    dossier.review = verdict.review;
    if (verdict.review != never) reviews.emplace(verdict.review, job.run.id);
    for (const Route& route : job.routes) {
        if (route.barred.empty()) dispatcher.prepare_for(route);
    }
    queue_if_whole(dossier.leader);
}

void Controller::State::queue_if_whole(JobId leader_id) {
    Job* leader = jobs.find(leader_id);
    if (leader == nullptr || leader->phase != Job::Phase::ready) return;
    std::vector<Job*>& partners = leader->dossier->partners;
    partners.clear();
    for (std::int32_t offset = 1; offset < leader->dossier->components; ++offset) {
        Job* partner = jobs.find(JobId{static_cast<std::uint32_t>(leader_id) + offset});
        const auto is_open = [](const Route& route) { return route.barred.empty(); };
        if (partner == nullptr || partner->phase != Job::Phase::ready || std::ranges::none_of(partner->routes, is_open))
            return;
        partners.push_back(partner);
    }
    leader->phase = Job::Phase::queued;
    policy->enqueue(*leader);
}

void Controller::State::withdraw(Job& job) {
    if (!job.dossier) {
        if (std::exchange(job.phase, Job::Phase::gated) == Job::Phase::queued) policy->withdraw(job);
        return;
    }
    if (Job* leader = jobs.find(job.dossier->leader); leader != nullptr && leader->phase == Job::Phase::queued) {
        policy->withdraw(*leader);
        leader->phase = Job::Phase::ready;
    }
    reviews.erase({job.dossier->review, job.run.id});
    overdue.erase(job.run.id);
    job.phase = Job::Phase::gated;
}

void Controller::State::review_due() {
    while (!reviews.empty() && reviews.begin()->first <= now()) {
        Job& job = jobs.at(reviews.begin()->second);
        withdraw(job);
        offer(job);
    }
}

void Controller::set_held(JobId id, bool held) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    if (job.phase == Job::Phase::running || (!held && job.phase != Job::Phase::gated)) return;
    state.withdraw(job);
    state.lose_age(job);
    state.gates.set_held(id, held);
    state.enqueue_opened(state.now());
}

std::optional<Refusal> Controller::revise(JobId id, const JobRequest& request) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    if (auto refusal = state.gates.check_dependencies(id, request.dependencies)) return refusal;
    if (auto refusal = state.admission.admit(request, state.routes)) return refusal;
    state.note_power(request);
    if (auto refusal = state.narrowing.check(request, state.routes, state.admission.associations(), state.now()))
        return refusal;
    Ledger& ledger = state.dispatcher.ledger();
    const Terms& before = *job.routes.front().terms;
    ledger.count_submitted(before, -1);
    const auto limit = ledger.stops_submission(*state.routes.front().terms, 1);
    ledger.count_submitted(limit.empty() ? *state.routes.front().terms : before, 1);
    if (!limit.empty()) return Refusal{Refusal::Code::accounting_policy, std::string(limit)};

    const bool had_age = job.phase != Job::Phase::gated;
    state.withdraw(job);
    job.routes = state.routes;
    state.take_wishes(job, request);
    const auto offset = static_cast<std::int32_t>(index(id) - index(job.dossier->leader));
    state.keep(job, std::make_shared<JobRequest>(request), {offset, job.dossier->components});
    state.gates.revise(id, request);
    if (had_age && std::erase(state.gates.opened(), id) > 0) {
        state.offer(job);
    } else {
        state.lose_age(job);
    }
    state.enqueue_opened(state.now());
    return std::nullopt;
}

void Controller::set_time_limit(JobId id, Seconds limit) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    state.deadlines.remove(job);
    state.dispatcher.set_time_limit(job, std::min(limit, forever));
    if (job.suspended == never) state.deadlines.add(job);
    state.policy->loosened();
}

std::optional<Refusal> Controller::requeue(JobId id, const JobRequest& request, Component component) {
    State& state = *state_;
    if (auto refusal = state.admission.readmit(request, state.routes)) return refusal;
    state.note_power(request);
    if (Job* running = state.jobs.find(id)) state.remove(*running);
    state.keep(state.add(id, request, true), std::make_shared<JobRequest>(request), component);
    state.gates.reopen(id, request);
    state.enqueue_opened(state.now());
    return std::nullopt;
}

void Controller::set_availability(Availability availability) {
    State& state = *state_;
    state.narrowing.set(std::move(availability));
    std::vector<Job*> waiting = state.jobs.all();
    std::erase_if(waiting, [](const Job* job) { return !job->is_eligible(); });
    std::ranges::sort(waiting, {}, &Job::sequence);
    for (Job* job : waiting) state.withdraw(*job);
    for (Job* job : waiting) state.offer(*job);
}

std::vector<JobId> Controller::overdue() const {
    return {state_->overdue.begin(), state_->overdue.end()};
}

std::vector<JobId> Controller::take_stranded() {
    const std::set<JobId> stranded = state_->gates.take_stranded();
    return {stranded.begin(), stranded.end()};
}

}  // namespace gemello

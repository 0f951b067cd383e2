#include <algorithm>

#include "sched/controller_state.h"

namespace gemello {
namespace {

constexpr std::uint32_t jobs_in_a_cohort = 8192;

std::unique_ptr<Policy> make_policy(const ControllerSettings& settings, Dispatcher& dispatcher,
                                    const Associations& associations) {
    const PolicyKind kind = settings.policy;
    if (kind == PolicyKind::slurm) return make_slurm_policy(dispatcher, associations, settings.interactive);
    if (kind == PolicyKind::conservative) return make_conservative_policy(dispatcher);
    return make_arrival_policy(dispatcher, kind == PolicyKind::easy);
}

std::int32_t job_count(const JobRequest& request) {
    return std::max(static_cast<std::int32_t>(request.array.tasks.size()), 1);
}

}  // namespace

Controller::State::State(const Machine& machine, const ControllerSettings& settings, Instant start)
    : interactive(settings.interactive),
      next_id(static_cast<std::uint32_t>(machine.scheduling.first_job_id)),
      admission(machine, settings.strict),
      narrowing(machine, settings.strict),
      dispatcher(machine, settings.max_running_jobs, start),
      policy(make_policy(settings, dispatcher, admission.associations())),
      gates(start) {
    narrowing.set(planned_availability(machine, start));
}

std::optional<Refusal> Controller::State::admit(const JobRequest& request) {
    auto refused = admission.admit(request, routes);
    // Slurm looks at a job's reservation before it tries the nodes.
    if ((interactive || narrowing.matters()) && (!refused || refused->code == Refusal::Code::node_configuration)) {
        if (auto refusal = narrowing.check(request, routes, admission.associations(), now())) return refusal;
    }
    if (refused) return refused;
    for (Route& route : routes) {
        if (route.shape->refusal || dispatcher.is_connected(route)) continue;
        if (routes.size() == 1) return Refusal{Refusal::Code::node_configuration};
        route.barred = "BadConstraints";
    }
    note_power(request);
    const auto limit = dispatcher.ledger().stops_submission(*routes.front().terms, job_count(request));
    if (!limit.empty()) return Refusal{Refusal::Code::accounting_policy, std::string(limit)};
    return std::nullopt;
}

void Controller::State::note_power(const JobRequest& request) {
    const PowerBudget& power = dispatcher.power();
    for (Route& route : routes) {
        if (!power.binds() || route.shape->refusal) continue;
        route.least_milliwatts = power.least_need(*route.shape, request.clocks);
        if (route.barred.empty() && !power.could_ever_give(route.least_milliwatts)) route.barred = power_not_available;
    }
}

Job& Controller::State::add(JobId id, const JobRequest& request, bool last) {
    Job& job = jobs.add(id);
    last ? job.routes.swap(routes) : void(job.routes = routes);
    take_wishes(job, request);
    job.turn = next_turn++;
    // Users take jobs out of the middle of a lane, which costs time for each of the others.
    if (interactive) job.cohort = static_cast<std::uint32_t>(id) / jobs_in_a_cohort;
    job.accrued = dispatcher.machine().priority.accrue_always ? now() : never;
    dispatcher.ledger().count_submitted(*job.routes.front().terms, 1);
    for (const Route& route : job.routes) {
        if (route.barred.empty()) dispatcher.prepare_for(route);
    }
    return job;
}

std::shared_ptr<const JobRequest> Controller::State::to_keep(const JobRequest& request, Component component) const {
    if (interactive || request.deadline || request.priority) return std::make_shared<const JobRequest>(request);
    if (!narrowing.matters()) return component.of > 1 ? plain_request : nullptr;
    return request.reservation.empty() && !request.min_time_limit ? plain_request
                                                                  : std::make_shared<const JobRequest>(request);
}

void Controller::State::introduce(const std::vector<Dependency>& dependencies) {
    for (const Dependency& dependency : dependencies) {
        const Job* job = dependency.kind != Dependency::Kind::singleton ? jobs.find(dependency.job) : nullptr;
        if (job == nullptr || gates.knows(dependency.job)) continue;
        gates.add(dependency.job, *plain_request, std::nullopt, true);
        if (job->phase == Job::Phase::running || job->restarted) gates.started(dependency.job, job->run.start);
    }
}

void Controller::State::enqueue(Job& job, Instant eligible) {
    job.eligible = eligible;
    if (job.accrued == never && accrual.enter(job)) job.accrued = eligible;
    offer(job);
}

void Controller::State::enqueue_all_opened(Instant eligible) {
    std::ranges::sort(gates.opened(), {}, [this](JobId id) { return gates.turn(id); });
    for (const JobId id : gates.opened()) {
        Job& job = jobs.at(id);
        job.array = gates.array_of(id);
        enqueue(job, eligible);
    }
    gates.opened().clear();
}

void Controller::State::stop(Job& job) {
    dispatcher.vacate(job);
    policy->ended(job);
    deadlines.remove(job);
}

void Controller::State::remove(Job& job) {
    if (job.phase == Job::Phase::running) {
        stop(job);
    } else {
        withdraw(job);
        leave_accrual(job);
        restarts.erase({job.restart, job.run.id});
    }
    dispatcher.ledger().count_submitted(*job.routes.front().terms, -1);
    jobs.remove(job);
}

Controller::Controller(const Machine& machine, const ControllerSettings& settings, Instant now)
    : state_(std::make_unique<State>(machine, settings, now)) {}

Controller::~Controller() = default;

std::span<const JobId> Controller::advance(Instant now) {
    State& state = *state_;
    now = std::max(now, state.dispatcher.now());
    state.dispatcher.set_now(now);
    state.policy->advanced();
    if (state.dispatcher.ledger().advance(now)) {
        state.policy->loosened();
        state.end_spent_jobs();
    }
    if (state.dispatcher.power().advance(now)) state.policy->loosened();
    while (!state.restarts.empty() && state.restarts.begin()->first <= now) {
        Job& job = state.jobs.at(state.restarts.extract(state.restarts.begin()).value().second);
        job.restart = never;
        state.enqueue(job, now);
    }
    state.gates.advance(now);
    state.enqueue_opened(now);
    if (!state.reviews.empty()) state.review_due();
    state.expired.clear();
    while (state.deadlines.next() <= now) state.expired.push_back(state.deadlines.pop());
    return state.expired;
}

std::variant<Submitted, Refusal> Controller::submit(const JobRequest& request, std::uint32_t tag, Component component) {
    State& state = *state_;
    if (auto refusal = state.admit(request)) return *std::move(refusal);
    const Submitted submitted{JobId{state.next_id}, job_count(request)};
    state.next_id += submitted.count;
    const auto shared = state.to_keep(request, component);
    if (!state.interactive) state.introduce(request.dependencies);
    for (std::int32_t i = 0; i < submitted.count; ++i) {
        Job& job = state.add(submitted.id(i), request, i + 1 == submitted.count);
        job.run.tag = tag;
        if (shared) state.keep(job, shared, component);
        if (!state.interactive && !Gates::concerns(request)) {
            state.enqueue(job, state.dispatcher.now());
            continue;
        }
        std::optional<ArrayTask> task;
        if (!request.array.tasks.empty()) task = ArrayTask{submitted.first, request.array.tasks[i]};
        state.gates.add(job.run.id, request, task, false);
    }
    state.enqueue_opened(state.dispatcher.now());
    return submitted;
}

void Controller::finish(JobId id, JobState outcome) {
    State& state = *state_;
    state.remove(state.jobs.at(id));
    if (!state.is_gated(id)) return;
    state.gates.ended(id, outcome, state.dispatcher.now());
    if (!state.interactive) state.gates.forget(id);
    state.enqueue_opened(state.dispatcher.now());
}

std::span<const Run* const> Controller::schedule() {
    State& state = *state_;
    state.started.clear();
    state.interruptions.clear();
    for (bool again = true; again;) {
        state.policy->run();
        if (!state.dispatcher.interruptions().empty()) state.announce_interruptions();
        state.announce_starts();
        again = !state.gates.opened().empty();
        state.enqueue_opened(state.dispatcher.now());
    }
    for (Job* job : state.fresh) job->announced = true;
    state.fresh.clear();
    return state.started;
}

Instant Controller::next_wake() const {
    State& state = *state_;
    const auto first = [](const auto& timers) { return timers.empty() ? never : timers.begin()->first; };
    const std::int64_t running = state.dispatcher.running();
    return std::min({state.deadlines.next(), state.gates.next_wake(), state.policy->next_wake(), first(state.reviews),
                     first(state.restarts),
                     state.jobs.size() > running ? state.dispatcher.power().next_change() : never,
                     state.dispatcher.ledger().rules().next_wake(state.jobs.size() > running, running > 0)});
}

std::optional<Refusal> Controller::restore(const JobRequest& request, const Survivor& survivor) {
    State& state = *state_;
    skip_ids_through(survivor.id);
    const bool ended = survivor.state != JobState::pending && survivor.state != JobState::running;
    auto refusal = state.admission.readmit(request, state.routes);
    const auto in_run = [&](const Route& route) { return route.terms->partition == survivor.run->partition; };
    if (!refusal && survivor.run && std::ranges::none_of(state.routes, in_run))
        refusal = Refusal{Refusal::Code::invalid_partition};
    if (refusal && !ended) return refusal;

    std::optional<ArrayTask> task;
    if (survivor.array_task) task = ArrayTask{survivor.array_id, *survivor.array_task};
    state.gates.add(survivor.id, request, task, ended || survivor.run);
    if (survivor.run) {
        state.gates.started(survivor.id, survivor.run->start);
        if (!refusal)
            state.recall(*std::ranges::find_if(state.routes, in_run)->terms, *survivor.run,
                         ended ? survivor.ended : never);
    }
    if (ended) {
        state.gates.ended(survivor.id, survivor.state, survivor.ended);
    } else {
        state.note_power(request);
        Job& job = state.add(survivor.id, request, true);
        state.keep(job, std::make_shared<JobRequest>(request), survivor.component);
        job.turn = static_cast<std::uint32_t>(state.gates.turn(survivor.id).first);
        state.next_turn = std::max(state.next_turn, job.turn + 1);
        if (job.accrued != never) job.accrued = std::min(survivor.submitted, job.accrued);
        if (survivor.run) {
            job.run = *survivor.run;
            job.run.id = survivor.id;
            job.announced = true;
            if (survivor.suspended) job.suspended = state.now();
            state.policy->adopt(job, *std::ranges::find_if(job.routes, in_run));
            if (!survivor.suspended) state.deadlines.add(job);
        }
    }
    state.enqueue_opened(std::min(survivor.submitted, state.dispatcher.now()));
    return std::nullopt;
}

void Controller::skip_ids_through(JobId id) {
    state_->next_id = std::max(state_->next_id, static_cast<std::uint32_t>(id) + 1);
}

}  // namespace gemello

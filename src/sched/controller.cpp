#include <algorithm>

#include "sched/controller_state.h"

namespace gemello {
namespace {

std::unique_ptr<Policy> make_policy(PolicyKind kind, Dispatcher& dispatcher, const Associations& associations) {
    if (kind == PolicyKind::slurm) return make_slurm_policy(dispatcher, associations);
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
      policy(make_policy(settings.policy, dispatcher, admission.associations())),
      gates(start) {}

std::optional<Refusal> Controller::State::admit(const JobRequest& request) {
    auto refused = admission.admit(request, routes);
    // Slurm looks at a job's reservation before it tries the nodes.
    if (interactive && (!refused || refused->code == Refusal::Code::node_configuration)) {
        if (auto refusal = narrowing.check(request, routes, admission.associations(), now())) return refusal;
    }
    if (refused) return refused;
    const auto limit = dispatcher.ledger().stops_submission(*routes.front().terms, job_count(request));
    if (!limit.empty()) return Refusal{Refusal::Code::accounting_policy, std::string(limit)};
    return std::nullopt;
}

Job& Controller::State::add(JobId id, const JobRequest& request, bool last) {
    Job& job = jobs.add(id);
    last ? job.routes.swap(routes) : void(job.routes = routes);
    job.nice = request.nice;
    dispatcher.ledger().count_submitted(*job.routes.front().terms, 1);
    for (const Route& route : job.routes) {
        if (route.barred.empty()) dispatcher.prepare_for(route);
    }
    return job;
}

void Controller::State::enqueue(Job& job, Instant eligible) {
    // The policies rely on the queue's order being that of age.
    job.eligible = last_eligible = std::max(eligible, last_eligible);
    job.sequence = next_sequence++;
    if (job.dossier) return offer(job);
    job.phase = Job::Phase::queued;
    policy->enqueue(job);
}

void Controller::State::enqueue_all_opened(Instant eligible) {
    std::ranges::sort(gates.opened(), {}, [this](JobId id) { return gates.turn(id); });
    for (const JobId id : gates.opened()) enqueue(jobs.at(id), eligible);
    gates.opened().clear();
}

void Controller::State::remove(Job& job) {
    if (job.phase == Job::Phase::running) {
        dispatcher.vacate(job);
        policy->ended(job);
        deadlines.remove(job);
    } else if (job.dossier) {
        withdraw(job);
    } else if (job.phase == Job::Phase::queued) {
        policy->withdraw(job);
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
    const auto shared = state.interactive ? std::make_shared<const JobRequest>(request) : nullptr;
    for (std::int32_t i = 0; i < submitted.count; ++i) {
        Job& job = state.add(submitted.id(i), request, i + 1 == submitted.count);
        job.run.tag = tag;
        if (shared) {
            state.keep(job, shared, component);
        } else if (!Gates::concerns(request)) {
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
    state.enqueue_opened(state.dispatcher.now());
}

std::span<const Run* const> Controller::schedule() {
    State& state = *state_;
    state.started.clear();
    for (bool again = true; again;) {
        state.policy->run();
        for (const Job* job : state.dispatcher.started()) {
            state.started.push_back(&job->run);
            if (state.interactive) {
                state.deadlines.add(*job);
                state.reviews.erase({job->dossier->review, job->run.id});
            }
            if (state.is_gated(job->run.id)) state.gates.started(job->run.id, job->run.start);
        }
        state.dispatcher.started().clear();
        again = !state.gates.opened().empty();
        state.enqueue_opened(state.dispatcher.now());
    }
    return state.started;
}

Instant Controller::next_wake() const {
    const Instant review = state_->reviews.empty() ? never : state_->reviews.begin()->first;
    return std::min({state_->deadlines.next(), state_->gates.next_wake(), state_->policy->next_wake(), review});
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
        if (!refusal) state.policy->recall(*state.routes.front().terms, *survivor.run, ended ? survivor.ended : never);
    }
    if (ended) {
        state.gates.ended(survivor.id, survivor.state, survivor.ended);
    } else {
        Job& job = state.add(survivor.id, request, true);
        state.keep(job, std::make_shared<JobRequest>(request), survivor.component);
        if (survivor.run) {
            job.run = *survivor.run;
            job.run.id = survivor.id;
            state.dispatcher.occupy(job, *std::ranges::find_if(job.routes, in_run));
            state.deadlines.add(job);
        }
    }
    state.enqueue_opened(std::min(survivor.submitted, state.dispatcher.now()));
    return std::nullopt;
}

void Controller::skip_ids_through(JobId id) {
    state_->next_id = std::max(state_->next_id, static_cast<std::uint32_t>(id) + 1);
}

}  // namespace gemello

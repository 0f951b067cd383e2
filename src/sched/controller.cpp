#include "sched/controller.h"

#include <algorithm>

#include "sched/deadlines.h"
#include "sched/gates.h"
#include "sched/job_table.h"
#include "sched/policy.h"

namespace gemello {
namespace {

std::unique_ptr<Policy> make_policy(PolicyKind kind, Dispatcher& dispatcher, const Associations& associations) {
    if (kind == PolicyKind::slurm) return make_slurm_policy(dispatcher, associations);
    if (kind == PolicyKind::conservative) return make_conservative_policy(dispatcher);
    return make_arrival_policy(dispatcher, kind == PolicyKind::easy);
}

Admitted summarise(const std::vector<Route>& routes, const Route& shown, const Associations& associations) {
    const Shape& shape = *shown.shape;
    Admitted admitted{.account = associations[shown.terms->association].account,
                      .qos = shown.terms->qos,
                      .time_limit = shown.time_limit,
                      .requested = shape.asked.tres,
                      .tasks = shape.asked.tasks,
                      .cpus_per_task = shape.asked.cpus_per_task,
                      .min_cpus_per_node = shape.asked.min_cpus_per_node,
                      .memory_per = shape.asked.memory_per,
                      .memory_mib = shape.asked.memory_mib,
                      .exclusive = shape.exclusive};
    admitted.requested[Tres::node] = std::max(shape.asked.tres[Tres::node], shape.least[Tres::node]);
    for (const Route& route : routes) admitted.partitions.push_back(route.terms->partition);
    return admitted;
}

std::int32_t job_count(const JobRequest& request) {
    return std::max(static_cast<std::int32_t>(request.array.tasks.size()), 1);
}

}  // namespace

struct Controller::State {
    State(const Machine& machine, const ControllerSettings& settings, Instant now)
        : remember_ends(settings.remember_ends),
          watch_limits(settings.watch_limits),
          next_id(static_cast<std::uint32_t>(machine.scheduling.first_job_id)),
          admission(machine, settings.strict),
          dispatcher(machine, settings.max_running_jobs, now),
          policy(make_policy(settings.policy, dispatcher, admission.associations())),
          gates(now) {}

    /// Leaves the job's routes in `routes`.
    std::optional<Refusal> admit(const JobRequest& request) {
        if (auto refusal = admission.admit(request, routes)) return refusal;
        const auto limit = dispatcher.ledger().stops_submission(*routes.front().terms, job_count(request));
        if (!limit.empty()) return Refusal{Refusal::Code::accounting_policy, std::string(limit)};
        return std::nullopt;
    }

    /// The `last` job of a submission takes `routes` with it.
    Job& add(JobId id, const JobRequest& request, bool last) {
        Job& job = jobs.add(id);
        last ? job.routes.swap(routes) : void(job.routes = routes);
        job.nice = request.nice;
        dispatcher.ledger().count_submitted(*job.routes.front().terms, 1);
        for (const Route& route : job.routes) {
            if (route.barred.empty()) dispatcher.prepare_for(route);
        }
        return job;
    }

    void enqueue(Job& job, Instant eligible) {
        job.phase = Job::Phase::queued;
        // The policies rely on the queue's order being that of age.
        job.eligible = last_eligible = std::max(eligible, last_eligible);
        job.sequence = next_sequence++;
        policy->enqueue(job);
    }

    void enqueue_opened(Instant eligible) {
        if (!gates.opened().empty()) enqueue_all_opened(eligible);
    }

    void enqueue_all_opened(Instant eligible) {
        std::ranges::sort(gates.opened());
        for (const JobId id : gates.opened()) enqueue(jobs.at(id), eligible);
        gates.opened().clear();
    }

    [[nodiscard]] bool is_gated(JobId id) const { return remember_ends || gates.knows(id); }

    bool remember_ends;
    bool watch_limits;
    std::uint32_t next_id;
    std::uint32_t next_sequence = 0;
    Instant last_eligible = Instant::min();
    Admission admission;
    Dispatcher dispatcher;
    std::unique_ptr<Policy> policy;
    Gates gates;
    JobTable jobs;
    Deadlines deadlines;
    std::vector<Route> routes;
    std::vector<JobId> expired;
    std::vector<const Run*> started;
};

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
    state.expired.clear();
    while (state.deadlines.next() <= now) state.expired.push_back(state.deadlines.pop());
    return state.expired;
}

std::variant<Submitted, Refusal> Controller::submit(const JobRequest& request, std::uint32_t tag) {
    State& state = *state_;
    if (auto refusal = state.admit(request)) return *std::move(refusal);
    const Submitted submitted{JobId{state.next_id}, job_count(request)};
    for (std::int32_t i = 0; i < submitted.count; ++i) {
        Job& job = state.add(JobId{state.next_id++}, request, i + 1 == submitted.count);
        job.run.tag = tag;
        if (!state.remember_ends && !Gates::concerns(request)) {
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
    Job& job = state.jobs.at(id);
    if (job.phase == Job::Phase::queued) state.policy->withdraw(job);
    if (job.phase == Job::Phase::running) {
        state.dispatcher.vacate(job);
        state.policy->ended(job);
        state.deadlines.remove(job);
    }
    state.dispatcher.ledger().count_submitted(*job.routes.front().terms, -1);
    state.jobs.remove(job);
    if (!state.is_gated(id)) return;
    state.gates.ended(id, outcome, state.dispatcher.now());
    state.enqueue_opened(state.dispatcher.now());
}

void Controller::set_held(JobId id, bool held) {
    State& state = *state_;
    Job& job = state.jobs.at(id);
    if (job.phase == Job::Phase::running || (!held && job.phase == Job::Phase::queued)) return;
    if (job.phase == Job::Phase::queued) state.policy->withdraw(job);
    job.phase = Job::Phase::gated;
    state.is_gated(id) ? state.gates.set_held(id, held) : state.gates.add(id, {.held = true}, std::nullopt, false);
    state.enqueue_opened(state.dispatcher.now());
}

std::span<const Run* const> Controller::schedule() {
    State& state = *state_;
    state.started.clear();
    for (bool again = true; again;) {
        state.policy->run();
        for (const Job* job : state.dispatcher.started()) {
            state.started.push_back(&job->run);
            if (state.watch_limits) state.deadlines.add(*job);
            if (state.is_gated(job->run.id)) state.gates.started(job->run.id, job->run.start);
        }
        state.dispatcher.started().clear();
        again = !state.gates.opened().empty();
        state.enqueue_opened(state.dispatcher.now());
    }
    return state.started;
}

Instant Controller::next_wake() const {
    return std::min({state_->deadlines.next(), state_->gates.next_wake(), state_->policy->next_wake()});
}

std::optional<Refusal> Controller::restore(const JobRequest& request, const Survivor& survivor) {
    State& state = *state_;
    skip_ids_through(survivor.id);
    const bool ended = survivor.state != JobState::pending && survivor.state != JobState::running;
    auto refusal = state.admission.admit(request, state.routes);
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
    } else if (Job& job = state.add(survivor.id, request, true); survivor.run) {
        job.run = *survivor.run;
        job.run.id = survivor.id;
        state.dispatcher.occupy(job, *std::ranges::find_if(job.routes, in_run));
        state.deadlines.add(job);
    }
    state.enqueue_opened(std::min(survivor.submitted, state.dispatcher.now()));
    return std::nullopt;
}

void Controller::skip_ids_through(JobId id) {
    state_->next_id = std::max(state_->next_id, static_cast<std::uint32_t>(id) + 1);
}

std::variant<Admitted, Refusal> Controller::check(const JobRequest& request) {
    if (auto refusal = state_->admit(request)) return *std::move(refusal);
    return summarise(state_->routes, state_->routes.front(), state_->admission.associations());
}

Run Controller::rehearse(const JobRequest& request) {
    if (const auto refusal = state_->admit(request)) throw std::invalid_argument(std::string(refusal->message()));
    const Route& route =
        *std::ranges::find_if(state_->routes, [](const Route& other) { return !other.shape->refusal; });
    return {JobId{state_->next_id}, route.terms->partition,
            route.terms->qos,       state_->dispatcher.now(),
            route.time_limit,       place_on_idle_machine(state_->dispatcher.machine(), *route.shape)};
}

Admitted Controller::admitted(JobId id) const {
    const Job& job = state_->jobs.at(id);
    return summarise(job.routes, job.taken != nullptr ? *job.taken : job.routes.front(),
                     state_->admission.associations());
}

std::string Controller::pending_reason(JobId id) const {
    State& state = *state_;
    const Job& job = state.jobs.at(id);
    if (job.phase == Job::Phase::running) return "None";
    if (job.phase == Job::Phase::gated) return std::string(state.gates.reason(id));
    std::string_view limit;
    for (const Route& route : job.routes) {
        limit = route.barred.empty() ? state.dispatcher.ledger().stops(*route.terms, *route.shape) : route.barred;
        if (limit.empty()) break;
    }
    if (!limit.empty()) return std::string(limit);
    if (state.dispatcher.full()) return "HostJobLimit";
    if (state.policy->is_first(job)) return "Resources";
    return job.limit_passed.empty() ? "Priority" : std::string(job.limit_passed);
}

std::int64_t Controller::priority(JobId id) const {
    if (state_->is_gated(id) && state_->gates.held(id)) return 0;
    return state_->policy->priority(state_->jobs.at(id));
}

std::string Controller::open_dependencies(JobId id) const {
    return state_->is_gated(id) ? state_->gates.open_dependencies(id) : "";
}

}  // namespace gemello

#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "live/administration.h"
#include "live/batch_run.h"
#include "live/codec.h"
#include "live/launch_marks.h"
#include "live/translate.h"
#include "live/twin.h"

namespace gemello {
namespace {

/// How long `srun` and `salloc` have to find the new daemon.
constexpr Seconds reconnect_grace{10};

}  // namespace

void Twin::restore() {
    Listing stored = store_.recent(now_, controller_memory);
    charges_ = store_.charges();
    last_id_ = store_.last_job().value_or(JobId{});
    const std::map<JobId, Refusal> refused = make_controller(stored);
    std::shared_ptr<Family> family;
    for (JobRecord& job : stored.jobs) {
        if (!family || family->submission.id != job.submission) {
            family = std::make_shared<Family>(
                Family{*std::ranges::lower_bound(stored.submissions, job.submission, {}, &Submission::id)});
        }
        if (const auto found = refused.find(job.id); found != refused.end()) throw_out(job, found->second);
        remember(family, std::move(job));
    }
    store_.drop_scripts_ended_before(now_ - machine_.scheduling.min_job_age);
    std::ranges::sort(ended_);
    for (Step& step : stored.steps) {
        LiveJob* live = find(step.job);
        if (step.end || live == nullptr) continue;
        if (live->job.holds_nodes()) {
            live->steps.push_back(std::move(step));
        } else {
            step.state = JobState::cancelled;
            step.end = now_;
            store_.put(step);
        }
    }
    for (auto& [id, live] : jobs_) {
        if (!live.job.is_over()) rejoin(live);
    }
    std::vector<const JobRecord*> unlaunched;
    unlaunched.reserve(to_launch_.size());
    for (const JobId id : to_launch_) unlaunched.push_back(&jobs_.at(id).job);
    unmark_all_but(folder_, unlaunched);
    for (const JobId id : folder_.jobs()) {
        if (const LiveJob* live = find(id); live == nullptr || !live->job.holds_nodes()) to_clean_.push_back(id);
    }
    try {
        if (!operations_.load.file.empty()) feed_ = TraceFeed(operations_.load);
    } catch (const Error& error) {
        log_line(fmt::format("the load ends: {}", error.what()));
        operations_.load = {};
    }
}

std::map<JobId, Refusal> Twin::make_controller(const Listing& stored) {
    // A controller would count these from its own start.
    for (TimedCap& cap : machine_.power.caps) cap.start.date = cap.start.from(operations_.first_day);
    controller_ = std::make_unique<Controller>(
        machine_, ControllerSettings{.strict = settings_.source.strict, .max_running_jobs = settings_.max_jobs}, now_);
    controller_->set_availability(availability_of(machine_, operations_));
    controller_->skip_ids_through(last_id_);
    std::vector<const JobRecord*> jobs;
    jobs.reserve(stored.jobs.size());
    for (const JobRecord& job : stored.jobs) jobs.push_back(&job);
    std::ranges::stable_sort(jobs, {}, [](const JobRecord* job) { return std::pair(job->submission, job->task); });

    std::map<JobId, Refusal> refused;
    std::vector<std::pair<JobId, JobRequest>> dependents;
    const Submission* last = nullptr;
    JobRequest common;
    for (const JobRecord* job : jobs) {
        const Submission& submission = stored.submission_of(*job);
        if (std::exchange(last, &submission) != &submission) {
            common = submission.request;
            // The controller keeps a request for each task.
            common.array.tasks.clear();
        }
        const Survivor survivor{job->id,
                                job->submission,
                                job->task,
                                submission.time,
                                run_of(machine_, *job),
                                job->holds_nodes() ? JobState::running : job->state,
                                job->end.value_or(now_),
                                {submission.het_offset, submission.het_size},
                                job->displaced};
        JobRequest request = common;
        request.held = job->held;
        // Defaults may have changed since.
        request.account = submission.terms.account;
        request.qos = submission.terms.qos;
        request.time_limit = submission.terms.time_limit;
        if (request.partition.empty() || job->start)
            request.partition = job->start ? job->partition : submission.terms.partitions;
        // An update can make a job depend on a later one, which is not back yet.
        if (job->revised && job->state == JobState::pending && !request.dependencies.empty())
            dependents.emplace_back(job->id, request);
        const auto refusal = survivor.run || !job->holds_nodes() ? controller_->restore(request, survivor)
                                                                 : Refusal{Refusal::Code::node_configuration};
        if (refusal && !job->is_over()) refused.emplace(job->id, *refusal);
    }
    for (const auto& [id, request] : dependents) {
        if (!refused.contains(id)) static_cast<void>(controller_->revise(id, request));
    }
    return refused;
}

void Twin::throw_out(JobRecord& job, const Refusal& refusal) {
    log_line(fmt::format("job {} is cancelled, for the machine has changed: {}", index(job.id), refusal.message()));
    send_message(rejoin_batch(folder_, job.id).get(), Order{SIGKILL, true, Seconds(0)});
    job.state = JobState::cancelled;
    job.completing = false;
    job.next_run.reset();
    job.reason = "BadConstraints";
    job.end = now_;
    store_.put(job);
}

void Twin::remember(const std::shared_ptr<Family>& family, JobRecord job) {
    const Submission& submission = family->submission;
    if (job.is_over()) {
        const Instant end = job.end.value_or(now_);
        if (end + machine_.scheduling.min_job_age < now_) return;
        ended_.emplace_back(end, job.id);
    } else {
        ++family->unfinished;
        if (!job.displaced) cores_.restore(machine_, job);
        ++(job.holds_nodes() ? running_ : pending_);
    }
    ++family->remembered;
    if (job.id == job.submission && submission.het_offset == 0 && !submission.request.simulated)
        by_token_[submission.token] = job.id;
    const JobId id = job.id;
    jobs_.emplace(id, LiveJob{std::move(job), family});
}

void Twin::renew_in_new_controller(LiveJob& live) {
    JobRecord& job = live.job;
    if (job.displaced) {
        job.suspended_for = job.time_suspended(now_);
        job.suspend_time = now_;
        changed_.insert(job.id);
    }
    live.displaced_for = Seconds(0);
    live.displaced_since = now_;
    renew_limit(live);
}

void Twin::rejoin(LiveJob& live) {
    const JobId id = live.job.id;
    if (live.submission().owned || live.job.steps > 0) {
        set_wall_alarm(live, AlarmKind::check_owners, reconnect_grace);
    }
    if (!live.job.holds_nodes()) return;
    meter(live);
    if (!live.submission().request.simulated) spenders_.insert(id);
    if (live.job.is_active()) renew_in_new_controller(live);
    const bool script_runs = !live.steps.empty() && live.steps.front().id == batch_step;
    if (script_runs) live.orders = rejoin_batch(folder_, id);
    if (live.job.completing) order_end(live, machine_.scheduling.kill_wait);
    if (!script_runs) return finish_if_idle(live);
    if (live.orders) {
        watch_(id, live.orders.get());
        // The last daemon may have died between storing this and telling the shepherd.
        if (live.job.suspend_time)
            to_order_.emplace_back(id, Order{live.job.state == JobState::suspended ? SIGSTOP : SIGCONT});
    } else if (live.job.completing || !is_marked_for_launch(folder_, live.job) || last_report(folder_, live.job)) {
        shepherd_ended(id);
    } else {
        to_make_space_.push_back(id);
        to_launch_.push_back(id);
    }
}

}  // namespace gemello

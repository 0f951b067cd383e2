#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "live/batch_run.h"
#include "live/codec.h"
#include "live/translate.h"
#include "live/twin.h"

namespace gemello {
namespace {

/// How far back ended jobs still count, for fair share and dependencies.
constexpr Seconds memory = std::chrono::days(28);
/// How long `srun` and `salloc` have to find the new daemon.
constexpr Seconds reconnect_grace{10};

}  // namespace

void Twin::restore() {
    Listing stored = store_.recent(now_, memory);
    std::shared_ptr<Family> family;
    for (JobRecord& job : stored.jobs) {
        if (!family || family->submission.id != job.submission) {
            family = std::make_shared<Family>(Family{stored.submission_of(job)});
        }
        restore(family, std::move(job));
    }
    if (const auto last = store_.last_job()) controller_.skip_ids_through(last_id_ = *last);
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
    for (const JobId id : folder_.jobs()) {
        if (const LiveJob* live = find(id); live == nullptr || !live->job.holds_nodes()) to_clean_.push_back(id);
    }
}

void Twin::restore(const std::shared_ptr<Family>& family, JobRecord job) {
    Submission& submission = family->submission;
    const JobState state = job.holds_nodes() ? JobState::running : job.state;
    const Survivor survivor{job.id, job.submission,        job.task, submission.time, run_of(machine_, job),
                            state,  job.end.value_or(now_)};
    std::optional<Refusal> refusal = Refusal{Refusal::Code::node_configuration};
    if (survivor.run || !job.holds_nodes()) {
        submission.request.held = job.held;
        refusal = controller_.restore(submission.request, survivor);
    }
    if (refusal && !job.is_over()) {
        log_line(
            fmt::format("job {} is cancelled, for the machine has changed: {}", index(job.id), refusal->message()));
        send_message(rejoin_batch(folder_, job.id).get(), Order{SIGKILL, true, Seconds(0)});
        job.state = JobState::cancelled;
        job.completing = false;
        job.reason = "BadConstraints";
        job.end = now_;
        store_.put(job);
    }
    if (job.is_over()) {
        const Instant end = job.end.value_or(now_);
        if (end + machine_.scheduling.min_job_age < now_) return;
        ended_.emplace_back(end, job.id);
    } else {
        ++family->unfinished;
        ++(job.holds_nodes() ? running_ : pending_);
        if (submission.launch.kill_on_invalid_dependency) watched_dependents_.insert(job.id);
    }
    if (job.id == job.submission) by_token_[submission.token] = job.id;
    const JobId id = job.id;
    jobs_.emplace(id, LiveJob{std::move(job), family});
}

void Twin::rejoin(LiveJob& live) {
    const JobId id = live.job.id;
    if (live.submission().owned || live.job.steps > 0) {
        alarms_.emplace(now_ + reconnect_grace, std::pair(Alarm::check_owners, id));
    }
    if (!live.job.holds_nodes()) return;
    set_warning(live);
    const bool script_runs = !live.steps.empty() && live.steps.front().id == batch_step;
    if (script_runs) live.orders = rejoin_batch(folder_, id);
    if (live.job.completing) order_end(live, machine_.scheduling.kill_wait);
    if (!script_runs) return;
    if (live.orders) {
        watch_(id, live.orders.get());
    } else if (live.job.completing || last_report(folder_, id)) {
        shepherd_ended(id);
    } else {
        to_launch_.push_back(id);
    }
}

}  // namespace gemello

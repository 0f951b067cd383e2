#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "live/batch_run.h"
#include "live/launch_marks.h"
#include "live/shepherd.h"
#include "live/strays.h"
#include "live/translate.h"
#include "live/twin.h"

namespace gemello {
namespace {

/// The reason of a job that has its nodes, but whose script cannot be started yet.
constexpr std::string_view waits_for_room = "HostResources";

/// Were a job to fail of these, all that wait behind it would too.
bool is_want_of_room(int error) {
    return std::ranges::count(std::array{ENOSPC, EDQUOT, EROFS, EACCES, EMFILE, ENFILE, EAGAIN}, error) > 0;
}

std::string reason_for_end(const JobRecord& job) {
    switch (job.state) {
        case JobState::timeout: return "TimeLimit";
        case JobState::node_fail: return "NodeDown";
        case JobState::deadline: return "DeadLine";
        case JobState::out_of_memory: return "OutOfMemory";
        case JobState::failed: return WIFSIGNALED(job.status) ? "JobLaunchFailure" : "NonZeroExitCode";
        default: return job.reason;
    }
}

}  // namespace

void Twin::start(const Run& run) {
    LiveJob& live = jobs_.at(run.id);
    note_run(machine_, run, live.submission().request, live.job);
    cores_.assign(machine_, live.submission(), live.job);
    live.job.reason.clear();
    live.job.dependencies.clear();
    live.job.expected_start.reset();
    live.job.priority = controller_->priority(run.id);
    live.job.eligible = controller_->eligible_since(run.id);
    changed_.insert(run.id);
    --pending_;
    ++running_;
    set_run_alarms(live);
    meter(live);
    const Submission& submission = live.submission();
    if (submission.request.simulated) return;
    spenders_.insert(run.id);
    to_make_space_.push_back(run.id);
    if (submission.het_offset > 0) return;
    reacting_[run.id] = {wall_ + start_patience, true};
    if (!submission.batch) return;
    NodePart node = node_parts(live.job).front();
    node.tasks = 1;
    store_.put(live.steps.emplace_back(Step{.job = run.id, .name = "batch", .start = run.start, .nodes = {node}}));
    mark_launch(folder_, live.job);
    to_launch_.push_back(run.id);
}

void Twin::launch(LiveJob& live) {
    JobRecord& job = live.job;
    // Its time can run out while it waits for a daemon, or for room.
    if (job.completing) {
        unmark_launch(folder_, job);
        return shepherd_ended(job.id);
    }
    try {
        Script script = store_.script(job.submission);
        errno = 0;
        live.orders = start_batch(folder_, news_for({job.id}).value_or(News{}), std::move(script));
    } catch (const std::exception& error) {
        const bool passing = is_want_of_room(errno);
        if (!passing || job.reason != waits_for_room) log_line(fmt::format("job {}: {}", index(job.id), error.what()));
        if (passing) {
            job.reason = waits_for_room;
            to_make_space_.push_back(job.id);
            to_launch_.push_back(job.id);
            // Any alarm brings the next try.
            if (wall_alarms_.empty() || wall_alarms_.begin()->first > wall_ + Seconds(1))
                set_wall_alarm(live, AlarmKind::check_owners, Seconds(1));
            return;
        }
    }
    unmark_launch(folder_, job);
    if (job.reason == waits_for_room) job.reason.clear();
    live.orders ? watch_(job.id, live.orders.get()) : shepherd_ended(job.id);
}

void Twin::shepherd_ended(JobId id) {
    LiveJob* live = find(id);
    if (live == nullptr || !live->job.holds_nodes()) return;
    live->orders = Fd();
    Report report = last_report(folder_, live->job).value_or(Report{});
    const bool lost = !report.rank;
    if (lost) {
        if (!live->job.completing) log_line(fmt::format("job {}: its shepherd left no record of its end", index(id)));
        kill_strays(folder_, id);
        report = {.status = SIGKILL, .time = now_};
    }
    JobRecord& job = live->job;
    // Slurm does not take the script's status for that of a run which it has cut short to no fault of the job's.
    if (!job.next_run && job.state != JobState::node_fail) job.status = report.status;
    const Instant end = std::clamp(report.time, std::min(job.start.value_or(now_), now_), now_);
    if (!job.completing) job.end = end;
    const bool out_of_memory = report.out_of_memory || (job.out_of_memory && report.status != 0);
    terminate(*live,
              was_cancelled_unattended(folder_, id) ? JobState::cancelled
              : lost                                ? JobState::node_fail
              : out_of_memory                       ? JobState::out_of_memory
              : report.status == 0                  ? JobState::completed
                                                    : JobState::failed,
              Seconds(0));
    end_step(*live, {id, batch_step, report.status, report.usage, report.out_of_memory}, end);
}

void Twin::terminate(LiveJob& live, JobState outcome, Seconds grace) {
    JobRecord& job = live.job;
    if (job.state != JobState::pending && !job.is_active()) return;
    if (job.state == JobState::pending) note_standing(job);
    if (job.state == JobState::suspended) {
        job.suspended_for = job.time_suspended(now_);
        signal(live, {.number = SIGCONT, .target = Signal::Target::everything});
    }
    job.completing = job.is_active();
    job.state = outcome;
    if (!job.end) job.end = now_;
    job.reason = reason_for_end(job);
    changed_.insert(job.id);
    if (live.submission().het_offset == 0 || !job.completing) {
        for (LiveJob* other : components(live)) {
            if (other == &live || other->job.is_over() || other->job.completing) continue;
            other->job.status = job.status;
            other->job.cancelled_by = job.cancelled_by;
            terminate(*other, outcome, grace);
        }
    }
    if (!job.completing) return finish(live);
    for (const auto& [peer, step] : std::exchange(live.waiting_steps, {})) {
        outbox_.emplace_back(peer, start_step(peer, live, step));
    }
    order_end(live, grace);
    finish_if_idle(live);
}

void Twin::order_end(LiveJob& live, Seconds grace) {
    if (live.orders) {
        // The notice tells the time.
        if (operations_changed_) operations_.clock.publish(folder_);
        const auto notice = cancellation_notice(fmt::format("JOB {}", index(live.job.id)),
                                                node_parts(live.job).front().name, live.job.state);
        to_order_.emplace_back(live.job.id, Order{SIGTERM, true, grace, notice});
    }
    const bool only_ended_script = !live.orders && live.steps.size() == 1 && live.steps.front().id == batch_step;
    if (live.steps.empty() || only_ended_script) return;
    // Shepherds count the grace by the wall. This is for a clock that is faster, or jumps.
    set_alarm(live, AlarmKind::kill, now_ + grace + Seconds(1));
    wait_for(live, signal_patience);
}

void Twin::finish_if_idle(LiveJob& live) {
    if (live.job.completing && live.steps.empty()) finish(live);
}

void Twin::finish(LiveJob& live) {
    JobRecord& job = live.job;
    --(job.completing ? running_ : pending_);
    if (job.completing && !live.submission().request.simulated) to_clean_.push_back(job.id);
    cores_.release(job);
    job.completing = false;
    meter(live);
    charge(live);
    reacting_.erase(job.id);
    changed_.insert(job.id);
    if (job.next_run && begin_next_run(live)) return;
    controller_->finish(job.id, job.state);
    ended_.emplace_back(now_, job.id);
    --live.family->unfinished;
}

void Twin::requeue(LiveJob& live, JobState outcome, Instant begin) {
    const std::vector<LiveJob*> all = components(live);
    // All are marked first, for the end of one ends the others.
    for (LiveJob* component : all) {
        auto next = std::make_shared<Submission>(component->submission());
        next->time = now_;
        next->request.begin = begin;
        next->request.dependencies.clear();
        component->job.next_run = std::move(next);
        changed_.insert(component->job.id);
    }
    for (LiveJob* component : all) {
        if (component->job.is_active()) {
            terminate(*component, outcome, machine_.scheduling.kill_wait);
        } else if (component->job.is_over() && component->job.next_run && begin_next_run(*component)) {
            ++component->family->unfinished;
        }
    }
}

bool Twin::begin_next_run(LiveJob& live) {
    JobRecord& job = live.job;
    Submission next = *std::exchange(job.next_run, nullptr);
    next.request.held = job.held;
    if (controller_->requeue(job.id, next.request, {next.het_offset, next.het_size})) return false;
    store_.archive(job);
    live.displaced_for = Seconds(0);
    job = {.id = job.id,
           .submission = job.submission,
           .task = job.task,
           .held = job.held,
           .revised = std::make_shared<Submission>(std::move(next)),
           .restarts = job.restarts + 1,
           .hold_reason = job.hold_reason,
           .admin_comment = job.admin_comment};
    std::erase_if(to_order_, [&](const auto& order) { return order.first == job.id; });
    // The `srun`s of the last run may linger, and their steps' ids will be used again.
    std::erase_if(ties_, [&](const auto& tie) { return tie.second.follow.job == job.id && tie.second.follow.step; });
    ++pending_;
    return true;
}

void Twin::signal(LiveJob& live, const Signal& request) {
    using Target = Signal::Target;
    const bool cancels = request.number == 0;
    const bool to_script = request.step ? request.step == batch_step : request.target != Target::steps;
    if (to_script) {
        to_order_.emplace_back(live.job.id,
                               Order{cancels ? SIGKILL : request.number, request.target == Target::everything});
    }
    if (request.target == Target::batch_shell) return;
    tell_steps(live, request.step, [&](News& news) {
        news.signal = request.number;
        news.step_cancelled = cancels;
    });
}

void Twin::end_doomed() {
    for (bool again = true; std::exchange(again, false);) {
        for (const JobId id : controller_->overdue()) {
            LiveJob& live = jobs_.at(id);
            if (live.job.state != JobState::pending) continue;
            // Slurm's exit code for it reads 0:1.
            live.job.status = SIGHUP;
            terminate(live, JobState::deadline, Seconds(0));
            again = true;
        }
        for (const JobId id : controller_->take_stranded()) {
            LiveJob& live = jobs_.at(id);
            if (live.job.state != JobState::pending || !live.submission().launch.kill_on_invalid_dependency) continue;
            terminate(live, JobState::cancelled, Seconds(0));
            again = true;
        }
    }
}

}  // namespace gemello

#include <algorithm>
#include <csignal>

#include "live/twin.h"

namespace gemello {
namespace {

/// Commands are still answered during a long jump, between batches of so many events.
constexpr int events_in_a_batch = 2000;
/// How long after its SIGKILL a step may stay unreported.
constexpr Seconds report_grace{3};

/// When a running job is sent its `--signal`.
Instant warning_time(const JobRecord& job, const WarningSignal& warning) {
    if (warning.number == 0 || job.warned || job.time_limit >= forever) return never;
    // A script gets a moment to set its trap, even if the whole limit is shorter than the lead.
    return job.start.value_or(never) + job.suspended_for + std::max(job.time_limit - warning.lead, Seconds(2));
}

Instant simulation_end(const JobRecord& job, const Submission& submission) {
    return submission.request.simulated ? job.start.value_or(never) + job.suspended_for + submission.simulated_run
                                        : never;
}

}  // namespace

void Twin::advance(WallTime wall) {
    wall_ = wall;
    pass_to(std::max(now_, operations_.clock.at(wall)));
    while (!wall_alarms_.empty() && wall_alarms_.begin()->first <= wall)
        ring(wall_alarms_.extract(wall_alarms_.begin()).mapped());
    std::erase_if(reacting_, [&](const auto& entry) { return entry.second.until <= wall; });
}

void Twin::pass_to(Instant now) {
    now_ = now;
    meter_->advance(now_);
    meter_->settle();
    const auto span = controller_->advance(now_);
    const std::vector<JobId> expired(span.begin(), span.end());
    while (!alarms_.empty() && alarms_.begin()->first <= now_) ring(alarms_.extract(alarms_.begin()).mapped());
    for (const JobId id : expired) terminate(jobs_.at(id), JobState::timeout, machine_.scheduling.kill_wait);
    feed_trace();
    forget_old_jobs();
    drop_ended_reservations();
}

Instant Twin::next_event() const {
    Instant alarm = alarms_.empty() ? never : alarms_.begin()->first;
    for (const Reservation& reservation : operations_.reservations) alarm = std::min(alarm, reservation.end);
    return stopping_ ? alarm : std::min({alarm, controller_->next_wake(), feed_ ? feed_->next_time() : never});
}

std::optional<WallTime> Twin::next_wake() const {
    if (!changed_.empty() || jump_may_go_on()) return wall_;
    WallTime wake = wall_alarms_.empty() ? WallTime::max() : wall_alarms_.begin()->first;
    if (const Instant event = next_event(); event != never)
        wake = std::min(wake, operations_.clock.reaches(event, wall_));
    if (!jumps_.empty()) {
        for (const auto& [id, reaction] : reacting_) wake = std::min(wake, reaction.until);
    }
    return wake == WallTime::max() ? std::nullopt : std::optional(wake);
}

void Twin::jump() {
    for (int events = 0; jump_may_go_on() && events < events_in_a_batch; ++events) {
        if (jumps_.begin()->first <= now_) {
            outbox_.emplace_back(jumps_.extract(jumps_.begin()).mapped().peer, status(false));
            continue;
        }
        const Instant next = std::clamp(next_event(), now_, jumps_.begin()->first);
        operations_.clock.jump_to(next, wall_);
        operations_changed_ = true;
        pass_to(next);
        schedule();
    }
}

void Twin::wait_for(const LiveJob& live, std::chrono::milliseconds patience) {
    if (!live.submission().request.simulated) reacting_[live.job.id] = {wall_ + patience};
}

bool Twin::jump_may_go_on() const {
    return !jumps_.empty() && std::ranges::all_of(reacting_, [&](const auto& entry) {
        return entry.second.to_start && jumps_.begin()->second.hurried;
    });
}

void Twin::set_alarm(const LiveJob& live, AlarmKind kind, Instant when) {
    if (when < never) alarms_.emplace(when, Alarm{kind, live.job.id, live.job.restarts});
}

void Twin::set_wall_alarm(const LiveJob& live, AlarmKind kind, Seconds after) {
    wall_alarms_.emplace(wall_ + after, Alarm{kind, live.job.id, live.job.restarts});
}

void Twin::set_run_alarms(const LiveJob& live) {
    set_alarm(live, AlarmKind::warn, warning_time(live.job, live.submission().launch.warning));
    set_alarm(live, AlarmKind::end_simulation, simulation_end(live.job, live.submission()));
    set_alarm(live, AlarmKind::evict, live.job.eviction.value_or(never));
}

void Twin::ring(const Alarm& alarm) {
    LiveJob* found = find(alarm.job);
    if (found == nullptr || found->job.is_over() || found->job.restarts != alarm.restarts) return;
    LiveJob& live = *found;
    JobRecord& job = live.job;
    const auto is_tied = [&](auto&& test) {
        return std::ranges::any_of(
            ties_, [&](const auto& tie) { return tie.second.follow.job == job.id && test(tie.second.follow); });
    };
    // A suspension or a new limit sets new alarms, and leaves the old ones to be ignored.
    const auto is_due = [&](Instant when) { return job.state == JobState::running && when <= now_; };
    switch (alarm.kind) {
        case AlarmKind::warn: {
            const WarningSignal& warning = live.submission().launch.warning;
            if (!is_due(warning_time(job, warning))) break;
            signal(live, {.number = warning.number,
                          .target = warning.batch_only ? Signal::Target::batch_shell : Signal::Target::steps});
            wait_for(live, signal_patience);
            job.warned = true;
            changed_.insert(job.id);
            break;
        }
        case AlarmKind::kill:
            signal(live, {.number = SIGKILL, .target = Signal::Target::everything});
            set_wall_alarm(live, AlarmKind::abandon_steps, report_grace);
            wait_for(live, 2 * report_grace);
            break;
        case AlarmKind::end_simulation:
            if (const Instant end = simulation_end(job, live.submission()); is_due(end)) {
                const bool in_time = live.submission().simulated_run <= job.time_limit;
                if (in_time) job.end = end;
                terminate(live, in_time ? live.submission().simulated_state : JobState::timeout, Seconds(0));
            }
            break;
        case AlarmKind::evict: evict_if_due(live); break;
        case AlarmKind::abandon_steps: abandon_steps(live, [](const Step&) { return true; }); break;
        case AlarmKind::check_owners:
            abandon_steps(live, [&](const Step& step) {
                return !is_tied([&](const Follow& tie) { return tie.step == step.id; });
            });
            if (live.submission().owned && live.submission().het_offset == 0 &&
                !is_tied(std::mem_fn(&Follow::owns_job)))
                terminate(live, JobState::cancelled, machine_.scheduling.kill_wait);
            break;
    }
}

void Twin::forget_old_jobs() {
    for (; !ended_.empty() && ended_.front().first + machine_.scheduling.min_job_age < now_; ended_.pop_front()) {
        const auto [end, id] = ended_.front();
        const LiveJob* live = find(id);
        // It may have been requeued since.
        if (live == nullptr || !live->job.is_over() || live->job.end > end) continue;
        if (changed_.erase(id) > 0) {
            store_.put(live->job);
            for (const auto& [peer, tie] : ties_) {
                const bool concerned =
                    tie.listening && tie.follow.job == (tie.follow.until_all_end ? live->job.submission : id);
                if (auto news = concerned ? news_for(tie.follow) : std::nullopt)
                    outbox_.emplace_back(peer, std::move(*news));
            }
        }
        if (id == live->job.submission && live->submission().het_offset == 0) by_token_.erase(live->submission().token);
        if (--live->family->remembered == 0) store_.drop_script(live->job.submission);
        jobs_.erase(id);
    }
}

void Twin::feed_trace() {
    while (feed_ && feed_->next_time() <= now_) {
        operations_changed_ = true;
        auto submission = feed_->take(operations_.load);
        auto entered = enter(submission, {});
        // With `--strict`, the machine does not learn a trace's accounts.
        if (const auto* refusal = std::get_if<Refusal>(&entered);
            refusal && refusal->code == Refusal::Code::invalid_account) {
            submission.request.account.clear();
            entered = enter(submission, {});
        }
        if (const auto* refusal = std::get_if<Refusal>(&entered); refusal && operations_.load.jobs_refused++ == 0)
            operations_.load.first_refusal = refusal->detail.empty() ? refusal->message() : refusal->detail;
    }
}

void Twin::serve(PeerId peer, const SetScene& request) {
    if (request.speed) operations_.clock.set_speed(*request.speed, wall_);
    if (!request.trace.empty() && request.trace != operations_.load.file) {
        const BackgroundLoad load{request.trace, now_};
        feed_ = TraceFeed(load);
        operations_.load = load;
        feed_trace();
    }
    operations_changed_ = true;
    if (request.advance_to) {
        jumps_.emplace(*request.advance_to, Jump{peer, request.hurry});
    } else {
        schedule();
        outbox_.emplace_back(peer, status(false));
    }
}

}  // namespace gemello

#include <algorithm>
#include <csignal>

#include "live/complaints.h"
#include "live/twin.h"

namespace gemello {

void Twin::serve(PeerId peer, const Relinquish& request) {
    if (LiveJob* live = find(request.job); live != nullptr && !live->job.is_over()) {
        live->job.status = request.status;
        const JobState outcome = !live->job.start          ? JobState::cancelled
                                 : request.status == 0     ? JobState::completed
                                 : live->job.out_of_memory ? JobState::out_of_memory
                                                           : JobState::failed;
        terminate(*live, outcome, machine_.scheduling.kill_wait);
    }
    outbox_.emplace_back(peer, Done{});
}

void Twin::serve_each(PeerId peer, std::span<const JobId> jobs, const std::function<Complaint(LiveJob&)>& act) {
    Outcomes outcomes;
    for (const JobId id : jobs) {
        LiveJob* live = find(id);
        Complaint complaint = live != nullptr ? act(*live) : complaint::no_such_job;
        if (!complaint.empty()) outcomes.failures.push_back({id, std::move(complaint)});
    }
    outbox_.emplace_back(peer, std::move(outcomes));
}

void Twin::serve(PeerId peer, const Signal& request) {
    const bool kills = request.number == SIGKILL && request.target != Signal::Target::batch_shell;
    const bool cancels = !request.step && (request.number == 0 || kills);
    // Cancelling a job can end others, which were alive when the user asked.
    std::set<JobId> alive;
    for (const JobId id : request.jobs) {
        if (const LiveJob* live = find(id); live != nullptr && !live->job.is_over()) alive.insert(id);
    }
    serve_each(peer, request.jobs, [&](LiveJob& live) -> Complaint {
        JobRecord& job = live.job;
        if (!caller_.may_change_jobs_of(live.submission().request.user)) return complaint::denied;
        if (!alive.contains(job.id)) return complaint::already_done;
        if (!cancels) {
            if (job.state == JobState::pending) return complaint::pending;
            if (job.holds_nodes()) signal(live, request);
            for (Step& step : live.steps) {
                if (request.number == 0 && step.id == request.step) step.cancelled_by = caller_.user;
            }
            return {};
        }
        const auto is_named = [&](const LiveJob* other) { return alive.contains(other->job.id); };
        if (job.state == JobState::pending && !std::ranges::all_of(components(live), is_named))
            return "Operation not permitted on individual component of heterogeneous job";
        if (job.completing && !job.next_run) return {};
        if (!job.is_over()) job.cancelled_by = caller_.user;
        if (std::exchange(job.next_run, nullptr)) job.state = JobState::cancelled;
        changed_.insert(job.id);
        terminate(live, JobState::cancelled, machine_.scheduling.kill_wait);
        return {};
    });
}

void Twin::serve(PeerId peer, const ActOnJobs& request) {
    // What is done to the first component of a job is done to all.
    const bool whole = request.action == ActOnJobs::Action::requeue ||
                       request.action == ActOnJobs::Action::requeue_hold ||
                       request.action >= ActOnJobs::Action::fail_node;
    std::set<JobId> served;
    serve_each(peer, request.jobs, [&](LiveJob& live) {
        const Submission& submission = live.submission();
        const bool repeated = whole && submission.het_size > 0 && !served.insert(submission.het_leader()).second;
        return repeated ? Complaint() : act(live, request);
    });
}

Twin::Complaint Twin::act(LiveJob& live, const ActOnJobs& request) {
    using Action = ActOnJobs::Action;
    const bool own = caller_.may_change_jobs_of(live.submission().request.user);
    const bool administrator = caller_.role == Caller::Role::administrator;
    switch (request.action) {
        case Action::hold: return own ? set_held(live, true, administrator) : complaint::denied;
        case Action::user_hold: return own ? set_held(live, true, false) : complaint::denied;
        case Action::release: return own ? set_held(live, false, administrator) : complaint::denied;
        case Action::requeue: return own ? requeue_on_request(live, false) : complaint::denied;
        case Action::requeue_hold: return own ? requeue_on_request(live, true) : complaint::denied;
        case Action::suspend: return caller_.may_administer() ? set_suspended(live, true) : complaint::denied;
        case Action::resume: return caller_.may_administer() ? set_suspended(live, false) : complaint::denied;
        case Action::top: return caller_.may_administer() ? move_to_top(live) : complaint::denied;
        case Action::notify:
            if (!own) return complaint::denied;
            if (live.job.is_over()) return complaint::already_done;
            if (!live.job.is_active()) return complaint::disabled;
            to_order_.emplace_back(live.job.id, Order{.notice = request.text});
            for (const auto& [peer, tie] : ties_) {
                const bool there = tie.listening && tie.follow.job == live.job.id && !tie.follow.until_all_end;
                if (auto news = there ? news_for(tie.follow) : std::nullopt) {
                    news->message = request.text;
                    outbox_.emplace_back(peer, std::move(*news));
                }
            }
            return {};
        case Action::fail_node:
        case Action::preempt:
        case Action::exhaust_memory: return fail(live, request);
    }
    return complaint::not_supported;
}

Twin::Complaint Twin::set_held(LiveJob& live, bool held, bool by_administrator) {
    JobRecord& job = live.job;
    if (!live.waits() && !job.is_active()) return complaint::finished;
    if (job.held && job.hold_reason == held_by_administrator && caller_.role != Caller::Role::administrator)
        return held ? Complaint() : complaint::denied;
    const bool was_held = std::exchange(job.held, held);
    job.hold_reason = held && by_administrator ? held_by_administrator : "";
    changed_.insert(job.id);
    if (job.state == JobState::pending) {
        if (held || !live.submission().request.priority) {
            if (was_held != held) controller_->set_held(job.id, held);
            return {};
        }
        // A release gives the priority back to the scheduler.
        Submission revised = live.submission();
        revised.request.priority.reset();
        return revise_waiting(live, std::move(revised));
    }
    if (job.state == JobState::running) {
        job.reason = !held ? "" : by_administrator ? held_by_administrator : "JobHeldUser";
        job.priority = held ? 0 : controller_->priority(job.id);
    }
    return {};
}

Twin::Complaint Twin::requeue_on_request(LiveJob& live, bool held) {
    const Submission& submission = live.submission();
    if (!submission.batch) return complaint::batch_only;
    if (!submission.may_requeue()) return complaint::disabled;
    if (live.waits()) return complaint::pending;
    for (LiveJob* component : components(live)) {
        if (!held) break;
        component->job.held = true;
        component->job.hold_reason = "job requeued in held state";
    }
    requeue(live, JobState::requeued, now_ + requeue_delay);
    return {};
}

Twin::Complaint Twin::set_suspended(LiveJob& live, bool suspended) {
    JobRecord& job = live.job;
    if (job.state == JobState::pending) return complaint::pending;
    if (!job.is_active()) return complaint::already_done;
    if (suspended == (job.state == JobState::suspended)) return suspended ? "" : "Job is not suspended";
    if (job.displaced) return complaint::disabled;
    note_suspension(live, suspended);
    return {};
}

Twin::Complaint Twin::fail(LiveJob& live, const ActOnJobs& request) {
    JobRecord& job = live.job;
    if (!job.is_active()) return job.state == JobState::pending ? complaint::pending : complaint::already_done;
    if (request.requeue && !live.submission().batch) return complaint::batch_only;
    if (request.action == ActOnJobs::Action::exhaust_memory) {
        job.out_of_memory = true;
        // The job ends as a real one would, when its processes have been killed.
        if (live.steps.empty()) terminate(live, JobState::out_of_memory, Seconds(0));
        to_order_.emplace_back(job.id, Order{.out_of_memory = true});
        tell_steps(live, std::nullopt, [](News& news) { news.out_of_memory = true; });
        wait_for(live, signal_patience);
        return {};
    }
    const bool preempted = request.action == ActOnJobs::Action::preempt;
    preempted ? void(job.preempt_time = now_) : void(job.failed_node = node_parts(job).front().name);
    const JobState outcome = preempted ? JobState::preempted : JobState::node_fail;
    request.requeue ? requeue(live, outcome, now_)
                    : terminate(*components(live).front(), outcome, machine_.scheduling.kill_wait);
    return {};
}

}  // namespace gemello

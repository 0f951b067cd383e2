#include <algorithm>

#include "base/error.h"
#include "live/complaints.h"
#include "live/job_update.h"
#include "live/translate.h"
#include "live/twin.h"

namespace gemello {

void Twin::serve(PeerId peer, const UpdateJobs& request) {
    serve_each(peer, request.jobs, [&](LiveJob& live) -> Complaint {
        try {
            return update(live, request.settings);
        } catch (const Error& error) {
            return error.what();
        }
    });
}

Twin::Complaint Twin::update(LiveJob& live, std::span<const std::string> settings) {
    JobRecord& job = live.job;
    const bool administrator = caller_.role == Caller::Role::administrator;
    if (!caller_.may_change_jobs_of(live.submission().request.user)) return complaint::denied;
    if (!live.waits() && !job.is_active()) return complaint::finished;
    JobDraft draft{.submission = job.next_run ? *job.next_run : live.submission(),
                   .now = now_,
                   .admin_comment = job.admin_comment};
    draft.time_limit = live.waits() ? draft.submission.terms.time_limit : job.time_limit;
    if (!live.waits()) draft.start = job.start.value_or(now_) + job.time_suspended(now_);
    JobRequest& request = draft.submission.request;
    const auto fixed_priority = std::exchange(request.priority, std::nullopt);
    const std::int32_t nice_before = request.nice;
    apply_job_settings(settings, draft);
    if (!draft.complaint.empty()) return draft.complaint;
    if (draft.only_while_pending && !live.waits()) return complaint::not_pending;
    if (draft.only_for_administrators && !administrator) return complaint::denied;
    request.privileged |= administrator;

    const bool holds = request.priority == 0;
    if (request.priority > 0 && job.held) return "Job is in held state, pending scheduler release";
    if (request.priority > 0 && !administrator) {
        return request.priority > controller_->priority(job.id)
                   ? complaint::denied
                   : "Changes to job priority are not persistent, change nice instead";
    }
    if (holds || !request.priority) request.priority = fixed_priority;

    if (live.waits()) {
        if (Complaint complaint = revise_waiting(live, std::move(draft.submission)); !complaint.empty())
            return complaint;
    } else {
        if (draft.time_limit > job.time_limit && !administrator) return complaint::denied;
        if (job.priority > 0)
            job.priority =
                request.priority.value_or(std::max<std::int64_t>(job.priority + nice_before - request.nice, 1));
        if (draft.time_limit > job.time_limit) job.warned = false;
        job.time_limit = draft.submission.terms.time_limit = draft.time_limit;
        job.revised = std::make_shared<Submission>(std::move(draft.submission));
        renew_limit(live);
    }
    job.admin_comment = draft.admin_comment;
    changed_.insert(job.id);
    return holds ? set_held(live, true, administrator) : Complaint();
}

Twin::Complaint Twin::revise_waiting(LiveJob& live, Submission revised) {
    JobRecord& job = live.job;
    revised.request.held = job.held;
    fill_in_defaults(machine_, revised.request);
    const JobRequest& before = live.submission().request;
    if (revised.request.account != before.account || revised.request.partition != before.partition) {
        if (const auto refusal = check_budget(revised.request)) return std::string(refusal->message());
        make_areas_for(revised);
    }
    std::variant<Admitted, Refusal> result;
    if (job.next_run) {
        // The controller still has its last run.
        result = controller_->check(revised.request);
    } else if (auto refusal = controller_->revise(job.id, revised.request)) {
        result = *std::move(refusal);
    } else {
        result = controller_->admitted(job.id);
    }
    if (const auto* refusal = std::get_if<Refusal>(&result)) {
        const bool longer = revised.request.time_limit > live.submission().terms.time_limit;
        if (longer && refusal->code == Refusal::Code::invalid_time_limit && caller_.role != Caller::Role::administrator)
            return complaint::denied;
        if (refusal->code == Refusal::Code::invalid_node_count)
            return std::string(Refusal{Refusal::Code::partition_configuration}.message());
        return std::string(refusal->message());
    }
    revised.terms = terms_of(machine_, std::get<Admitted>(result), revised.request);
    (job.next_run ? job.next_run : job.revised) = std::make_shared<Submission>(std::move(revised));
    changed_.insert(job.id);
    return {};
}

Twin::Complaint Twin::move_to_top(LiveJob& live) {
    if (live.job.state != JobState::pending) return live.job.is_over() ? complaint::finished : complaint::not_pending;
    if (live.job.held) return "Job is in held state, pending scheduler release";
    Submission revised = live.submission();
    std::int64_t best = 0;
    for (const auto& [id, other] : jobs_) {
        const Submission& theirs = other.submission();
        const bool rival = theirs.request.user == revised.request.user &&
                           theirs.terms.account == revised.terms.account && theirs.terms.qos == revised.terms.qos &&
                           theirs.terms.partitions == revised.terms.partitions;
        if (rival && id != live.job.id && other.job.state == JobState::pending)
            best = std::max(best, controller_->priority(id));
    }
    const std::int64_t behind = best - controller_->priority(live.job.id);
    if (behind < 0) return {};
    revised.request.nice =
        static_cast<std::int32_t>(std::max<std::int64_t>(revised.request.nice - behind - 1, -INT32_MAX));
    revised.request.privileged = true;
    return revise_waiting(live, std::move(revised));
}

void Twin::renew_limit(LiveJob& live) {
    const JobRecord& job = live.job;
    // The controller adds the time for which it has itself suspended the job.
    const bool stopped = job.state == JobState::suspended && !job.displaced;
    controller_->set_time_limit(job.id, stopped ? forever : job.time_limit + job.suspended_for - live.displaced_for);
    set_run_alarms(live);
}

}  // namespace gemello

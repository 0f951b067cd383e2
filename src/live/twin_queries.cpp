#include <algorithm>

#include "live/twin.h"

namespace gemello {

Status Twin::status(bool probe_host) {
    return {settings_, getpid(), now_, started_, pending_, running_, probe_host ? node_view_fault() : "", operations_};
}

void Twin::serve(PeerId peer, const Describe& request) {
    outbox_.emplace_back(peer, status(request.probe_host));
}

void Twin::note_standing(JobRecord& job) const {
    if (job.state != JobState::pending) return;
    job.reason = job.held && !job.hold_reason.empty() ? job.hold_reason : controller_->pending_reason(job.id);
    job.priority = controller_->priority(job.id);
    job.dependencies = controller_->open_dependencies(job.id);
    job.eligible = controller_->eligible_since(job.id);
}

Listing Twin::list_remembered(const ListJobs& request) {
    std::vector<const LiveJob*> chosen;
    if (request.ids.empty()) {
        for (const auto& [id, live] : jobs_) chosen.push_back(&live);
    }
    for (const JobId id : std::set(request.ids.begin(), request.ids.end())) {
        for (auto entry = jobs_.lower_bound(id); entry != jobs_.end(); ++entry) {
            const LiveJob& live = entry->second;
            if (entry->first != id && live.job.submission != id && live.submission().het_leader() != id) break;
            if (chosen.empty() || entry->first > chosen.back()->job.id) chosen.push_back(&live);
        }
    }
    if (request.only_running) std::erase_if(chosen, [](const LiveJob* live) { return !live->job.holds_nodes(); });
    Listing listing;
    listing.jobs.reserve(chosen.size());
    listing.submissions.reserve(chosen.size());
    for (const LiveJob* live : chosen) {
        if (listing.jobs.empty() || listing.jobs.back().submission != live->job.submission)
            listing.submissions.push_back(live->family->submission);
        listing.jobs.push_back(live->job);
        listing.steps.insert(listing.steps.end(), live->steps.begin(), live->steps.end());
    }
    return listing;
}

void Twin::serve(PeerId peer, const ListJobs& request) {
    schedule();
    if (request.history) save();
    Listing listing = request.history ? store_.history(request) : list_remembered(request);
    for (JobRecord& job : listing.jobs) note_standing(job);
    for (const auto& [id, start] : request.forecast ? controller_->forecast() : std::vector<Forecast>()) {
        const auto job = std::ranges::lower_bound(listing.jobs, id, {}, &JobRecord::id);
        if (job != listing.jobs.end() && job->id == id) job->expected_start = start;
    }
    outbox_.emplace_back(peer, std::move(listing));
}

void Twin::serve(PeerId peer, const GetScript& request) {
    const LiveJob* live = find(request.job);
    if (live == nullptr) {
        outbox_.emplace_back(peer, Refused{"Invalid job id specified"});
    } else if (const Submission& submission = live->submission();
               !caller_.may_change_jobs_of(submission.request.user)) {
        outbox_.emplace_back(peer, Refused{"Access/permission denied"});
    } else if (!submission.batch || submission.request.simulated) {
        outbox_.emplace_back(peer, Refused{"Job script not specified"});
    } else {
        outbox_.emplace_back(peer, Script{store_.script(submission.het_leader()).text});
    }
}

void Twin::serve(PeerId peer, const ListShares& /*request*/) {
    outbox_.emplace_back(peer, Shares{controller_->shares(caller_.user)});
}

void Twin::serve(PeerId peer, const ListPriorities& /*request*/) {
    Priorities priorities;
    for (const auto& [id, live] : jobs_) {
        if (live.job.state != JobState::pending || live.job.held) continue;
        std::ranges::move(controller_->priority_factors(id), std::back_inserter(priorities.rows));
    }
    outbox_.emplace_back(peer, std::move(priorities));
}

}  // namespace gemello

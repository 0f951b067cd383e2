#include <algorithm>

#include "live/complaints.h"
#include "live/twin.h"

namespace gemello {

Status Twin::status(bool probe_host) {
    const PowerReading power = meter_->reading();
    return {settings_,
            getpid(),
            now_,
            started_,
            pending_,
            running_,
            probe_host ? node_view_fault() : "",
            operations_,
            to_watts(power.power),
            power.cap < no_cap ? std::optional(to_watts(power.cap)) : std::nullopt,
            static_cast<double>(power.ceiling) / full_clock,
            machine_.nodes.hostlist(meter_->suspended_nodes())};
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

std::vector<Twin::LiveJob*> Twin::remembered(const ListJobs& request) {
    std::vector<LiveJob*> chosen;
    if (request.ids.empty() && request.only_running) {
        for (const JobId id : metered_) chosen.push_back(&jobs_.at(id));
    } else if (request.ids.empty()) {
        for (auto& [id, live] : jobs_) chosen.push_back(&live);
    }
    for (const JobId id : std::set(request.ids.begin(), request.ids.end())) {
        for (auto entry = jobs_.lower_bound(id); entry != jobs_.end(); ++entry) {
            LiveJob& live = entry->second;
            if (entry->first != id && live.job.submission != id && live.submission().het_leader() != id) break;
            if (chosen.empty() || entry->first > chosen.back()->job.id) chosen.push_back(&live);
        }
    }
    if (request.only_running) std::erase_if(chosen, [](const LiveJob* live) { return !live->job.holds_nodes(); });
    return chosen;
}

void Twin::serve(PeerId peer, const ListJobs& request) {
    schedule();
    std::map<JobId, Instant> starts;
    for (const auto& [id, start] : request.forecast ? controller_->forecast() : std::vector<Forecast>())
        starts[id] = start;
    const auto bring_up_to_date = [&](JobRecord& job) {
        note_standing(job);
        const auto start = starts.find(job.id);
        job.expected_start = start != starts.end() ? std::optional(start->second) : std::nullopt;
    };
    if (request.history) {
        save();
        Listing listing = store_.history(request);
        for (JobRecord& job : listing.jobs) {
            if (LiveJob* live = job.holds_nodes() ? find(job.id) : nullptr) {
                read_energy(*live);
                job = live->job;
            }
            bring_up_to_date(job);
        }
        outbox_.emplace_back(peer, std::move(listing));
        return;
    }
    ListingWriter writer;
    const Family* last = nullptr;
    for (LiveJob* live : remembered(request)) {
        if (Family& family = *live->family; std::exchange(last, &family) != &family) {
            if (family.encoded.empty()) family.encoded = encode(family.submission);
            writer.add_submission(family.encoded);
        }
        read_energy(*live);
        bring_up_to_date(live->job);
        writer.add_job(live->job, live->steps);
    }
    outbox_.emplace_back(peer, writer.finish());
}

void Twin::serve(PeerId peer, const GetScript& request) {
    const LiveJob* live = find(request.job);
    if (live == nullptr) {
        outbox_.emplace_back(peer, Refused{complaint::no_such_job});
    } else if (const Submission& submission = live->submission();
               !caller_.may_change_jobs_of(submission.request.user)) {
        outbox_.emplace_back(peer, Refused{complaint::denied});
    } else if (!submission.batch || submission.request.simulated) {
        outbox_.emplace_back(peer, Refused{"Job script not specified"});
    } else {
        outbox_.emplace_back(peer, Script{store_.script(submission.het_leader()).text});
    }
}

void Twin::serve(PeerId peer, const ListShares& /*request*/) {
    // The administrator joins no account by looking.
    const bool joins = caller_.role != Caller::Role::administrator;
    outbox_.emplace_back(peer, Shares{controller_->shares(joins ? caller_.user : "")});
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

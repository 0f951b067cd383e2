#include <fmt/core.h>

#include <algorithm>
#include <csignal>

#include "base/text.h"
#include "live/translate.h"
#include "live/twin.h"
#include "request/batch_script.h"

namespace gemello {
namespace {

Refused refused(const Refusal& refusal) {
    return {std::string(refusal.message()), refusal.detail, refusal.code == Refusal::Code::invalid_gres};
}

bool names_cluster(const std::string& list, const std::string& cluster) {
    const auto is_ours = [&](std::string_view name) { return name == "all" || equal_ignoring_case(name, cluster); };
    return list.empty() || std::ranges::any_of(split(list, ','), is_ours);
}

}  // namespace

void Twin::handle(PeerId peer, Envelope envelope) {
    std::visit([&](auto& held) { serve(peer, held); }, envelope.request);
}

void Twin::serve(PeerId peer, const Describe& request) {
    outbox_.emplace_back(peer, Status{settings_, getpid(), now_, started_, pending_, running_,
                                      request.probe_host ? node_view_fault() : ""});
}

void Twin::serve(PeerId peer, Submit& request) {
    const bool owned = request.submission.owned;
    Reply reply = admit(request);
    if (const auto* accepted = std::get_if<Accepted>(&reply); accepted != nullptr && owned && !request.test_only) {
        ties_[peer] = {{.job = accepted->job.id, .owns_job = true}};
    }
    outbox_.emplace_back(peer, std::move(reply));
}

Reply Twin::admit(Submit& request) {
    Submission& submission = request.submission;
    if (const auto known = by_token_.find(submission.token); known != by_token_.end()) {
        const LiveJob& live = jobs_.at(known->second);
        return acceptance(live.job, submission.request, live.submission().terms.account);
    }
    if (stopping_) return Failure{"the twin is stopping"};
    if (request.script.text.size() > max_script_bytes) return Failure{"the script is larger than the limit of 4 MiB"};
    if (!names_cluster(submission.launch.cluster, machine_.name)) {
        return Refused{fmt::format("No cluster '{}' known by database.", submission.launch.cluster), "", true};
    }
    if (request.test_only) return rehearse(submission.request);
    const auto result = controller_.submit(submission.request);
    if (const auto* refusal = std::get_if<Refusal>(&result)) return refused(*refusal);

    const auto [first, count] = std::get<Submitted>(result);
    submission.id = first;
    submission.time = now_;
    submission.terms = terms_of(machine_, controller_.admitted(first));
    store_.put(submission, request.script);
    by_token_[submission.token] = first;
    const auto family = std::make_shared<Family>(Family{std::move(submission), count});
    const JobRequest& asked = family->submission.request;
    for (std::int32_t position = 0; position < count; ++position) {
        last_id_ = static_cast<JobId>(index(first) + position);
        JobRecord job{.id = last_id_, .submission = first, .held = asked.held};
        if (!asked.array.tasks.empty()) job.task = asked.array.tasks[position];
        jobs_.emplace(last_id_, LiveJob{std::move(job), family});
        changed_.insert(last_id_);
        if (family->submission.launch.kill_on_invalid_dependency) watched_dependents_.insert(last_id_);
    }
    pending_ += count;
    return acceptance(jobs_.at(first).job, asked, family->submission.terms.account);
}

Reply Twin::rehearse(const JobRequest& request) {
    const auto result = controller_.check(request);
    if (const auto* refusal = std::get_if<Refusal>(&result)) return refused(*refusal);
    // As in Slurm, the trial uses up an id.
    last_id_ = static_cast<JobId>(std::max<std::size_t>(index(last_id_) + 1, machine_.scheduling.first_job_id));
    controller_.skip_ids_through(last_id_);
    JobRecord job{.id = last_id_};
    note_run(machine_, controller_.rehearse(request), job);
    job.start = std::max(now_, request.begin.value_or(now_));
    return acceptance(job, request, std::get<Admitted>(result).account);
}

Accepted Twin::acceptance(const JobRecord& job, const JobRequest& request, const std::string& account) const {
    const std::string& notice = machine_.site.default_account_notice;
    return {job, machine_.name,
            notice.empty() || !request.account.empty() ? "" : fmt::format("{} {}", trim(notice), account)};
}

void Twin::note_standing(JobRecord& job) const {
    if (job.state != JobState::pending) return;
    job.reason = controller_.pending_reason(job.id);
    job.priority = controller_.priority(job.id);
    job.dependencies = controller_.open_dependencies(job.id);
}

void Twin::serve(PeerId peer, const ListJobs& request) {
    Listing listing;
    if (request.history) {
        save();
        listing = store_.history(request);
    } else {
        std::map<JobId, const Submission*> submissions;
        const auto add = [&](const LiveJob& live) {
            const bool listed = !listing.jobs.empty() && live.job.id <= listing.jobs.back().id;
            if (listed || (request.only_running && !live.job.holds_nodes())) return;
            submissions[live.job.submission] = &live.submission();
            listing.jobs.push_back(live.job);
            listing.steps.insert(listing.steps.end(), live.steps.begin(), live.steps.end());
        };
        if (request.ids.empty()) std::ranges::for_each(jobs_, [&](const auto& entry) { add(entry.second); });
        for (const JobId id : std::set(request.ids.begin(), request.ids.end())) {
            for (auto entry = jobs_.lower_bound(id); entry != jobs_.end(); ++entry) {
                if (entry->first != id && entry->second.job.submission != id) break;
                add(entry->second);
            }
        }
        for (const auto& [id, submission] : submissions) listing.submissions.push_back(*submission);
    }
    for (JobRecord& job : listing.jobs) note_standing(job);
    outbox_.emplace_back(peer, std::move(listing));
}

void Twin::serve(PeerId peer, const Follow& request) {
    ties_[peer] = {request, true};
    if (auto news = news_for(request)) {
        outbox_.emplace_back(peer, std::move(*news));
    } else if (!request.until_all_end) {
        outbox_.emplace_back(peer, Refused{"Invalid job id specified"});
    }
}

void Twin::serve(PeerId peer, const Relinquish& request) {
    if (LiveJob* live = find(request.job); live != nullptr && !live->job.is_over()) {
        live->job.status = request.status;
        const JobState outcome = !live->job.start      ? JobState::cancelled
                                 : request.status == 0 ? JobState::completed
                                                       : JobState::failed;
        terminate(*live, outcome, machine_.scheduling.kill_wait);
    }
    outbox_.emplace_back(peer, Done{});
}

void Twin::serve(PeerId peer, const Signal& request) {
    const bool kills = request.number == SIGKILL && request.target != Signal::Target::batch_shell;
    for (const JobId id : request.jobs) {
        LiveJob* live = find(id);
        if (live == nullptr) continue;
        if (!request.step && (request.number == 0 || kills)) {
            terminate(*live, JobState::cancelled, machine_.scheduling.kill_wait);
        } else if (live->job.holds_nodes()) {
            signal(*live, request);
        }
    }
    outbox_.emplace_back(peer, Outcomes{});
}

void Twin::serve(PeerId peer, const ActOnJobs& request) {
    const bool held = request.action != ActOnJobs::Action::release;
    for (const JobId id : request.jobs) {
        LiveJob* live = find(id);
        if (live == nullptr || live->job.state != JobState::pending || live->job.held == held) continue;
        live->job.held = held;
        controller_.set_held(id, held);
        changed_.insert(id);
    }
    outbox_.emplace_back(peer, Outcomes{});
}

void Twin::serve(PeerId peer, const Stop& /*request*/) {
    stoppers_.push_back(peer);
    stop();
}

}  // namespace gemello

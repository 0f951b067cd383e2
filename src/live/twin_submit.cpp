#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "live/complaints.h"
#include "live/translate.h"
#include "live/twin.h"
#include "request/admission.h"
#include "request/batch_script.h"

namespace gemello {

void Twin::serve(PeerId peer, Submit& request) {
    const bool owned = request.submission.owned;
    Reply reply = admit(request);
    if (const auto* accepted = std::get_if<Accepted>(&reply); accepted != nullptr && owned && !request.test_only) {
        ties_[peer] = {{.job = accepted->job.id, .owns_job = true}};
    }
    outbox_.emplace_back(peer, std::move(reply));
}

Reply Twin::admit(Submit& request) {
    const auto accept = [&](JobId id) {
        const LiveJob& live = jobs_.at(id);
        return acceptance(live.job, live.submission().request, live.submission().terms.account);
    };
    if (const auto known = by_token_.find(request.submission.token); known != by_token_.end())
        return accept(known->second);
    if (stopping_) return Failure{"the twin is stopping"};
    if (request.script.text.size() > max_script_bytes) return Failure{"the script is larger than the limit of 4 MiB"};
    if (const std::string& cluster = request.submission.launch.cluster; !names_cluster(cluster, machine_.name))
        return Refused{fmt::format("No cluster '{}' known by database.", cluster), "", true};

    std::vector<Submission>& parts = request.components;
    parts.insert(parts.begin(), std::move(request.submission));
    const auto size = static_cast<std::int32_t>(parts.size());
    for (std::int32_t offset = 0; offset < size; ++offset) {
        Submission& part = parts[offset];
        part.request.privileged = caller_.role == Caller::Role::administrator;
        if (part.request.priority > 0 && !part.request.privileged) return Refused{complaint::denied};
        if (!part.request.privileged) part.request.user = caller_.user;
        allow_shortening(machine_, part.request);
        if (const auto refusal = check_budget(part.request)) return refused(*refusal);
        if (size == 1) continue;
        part.het_size = size;
        part.het_offset = offset;
        if (!part.request.array.tasks.empty()) return Refused{complaint::not_supported};
        const auto result = controller_->check(part.request);
        if (const auto* refusal = std::get_if<Refusal>(&result)) return refused(*refusal);
    }
    if (request.test_only) return rehearse(parts.front().request);

    std::optional<JobId> leader;
    for (Submission& part : parts) {
        const auto result = enter(std::move(part), leader ? Script{} : request.script);
        if (const auto* refusal = std::get_if<Refusal>(&result)) {
            // Only together do the components pass a limit on the number of jobs.
            if (leader) terminate(jobs_.at(*leader), JobState::failed, Seconds(0));
            Refused reply = refused(*refusal);
            if (refusal->code == Refusal::Code::node_configuration ||
                refusal->code == Refusal::Code::partition_configuration)
                reply.job = use_up_id();
            return reply;
        }
        if (!leader) leader = std::get<JobId>(result);
    }
    const JobId id = leader.value_or(JobId{});
    by_token_[jobs_.at(id).submission().token] = id;
    return accept(id);
}

std::variant<JobId, Refusal> Twin::enter(Submission submission, const Script& script) {
    fill_in_defaults(machine_, submission.request);
    const auto result = controller_->submit(submission.request, 0, {submission.het_offset, submission.het_size});
    if (const auto* refusal = std::get_if<Refusal>(&result)) return *refusal;
    const auto submitted = std::get<Submitted>(result);
    submission.id = submitted.first;
    submission.time = now_;
    submission.terms = terms_of(machine_, controller_->admitted(submitted.first), submission.request);
    if (!submission.request.simulated) make_areas_for(submission);
    store_.put(submission, script);
    const auto family = std::make_shared<Family>(std::move(submission), submitted.count);
    for (std::int32_t position = 0; position < submitted.count; ++position) {
        const JobId id = submitted.id(position);
        JobRecord job{.id = id, .submission = submitted.first, .held = family->submission.request.held};
        if (!family->tasks.empty()) job.task = family->tasks[position];
        jobs_.emplace(id, LiveJob{std::move(job), family});
        changed_.insert(id);
        last_id_ = std::max(last_id_, id);
    }
    pending_ += submitted.count;
    return submitted.first;
}

std::optional<Refusal> Twin::check_budget(const JobRequest& request) {
    if (machine_.budgets.empty()) return std::nullopt;
    const auto result = controller_->check(request);
    const auto* admitted = std::get_if<Admitted>(&result);
    if (admitted == nullptr || !is_out_of_budget(*admitted)) return std::nullopt;
    const std::string& words = machine_.site.account_refusal;
    return Refusal{Refusal::Code::invalid_account, words.empty() ? "the account's budget is spent" : words};
}

Refused Twin::refused(const Refusal& refusal) const {
    const bool unexplained = refusal.code == Refusal::Code::invalid_account && refusal.detail.empty();
    return {std::string(refusal.message()), unexplained ? machine_.site.account_refusal : refusal.detail,
            refusal.code == Refusal::Code::invalid_gres};
}

Reply Twin::rehearse(JobRequest request) {
    request.geometry.trial = true;
    if (request.deadline > now_) request.deadline.reset();  // Slurm tests only that it is not past.
    const auto admitted = controller_->check(request);
    if (const auto* refusal = std::get_if<Refusal>(&admitted)) return refused(*refusal);
    const auto result = controller_->rehearse(request);
    if (const auto* refusal = std::get_if<Refusal>(&result)) return refused(*refusal);
    const Run& run = std::get<Run>(result);
    // As in Slurm, the trial uses up an id.
    JobRecord job{.id = use_up_id()};
    note_run(machine_, run, request, job);
    return acceptance(job, request, std::get<Admitted>(admitted).account);
}

JobId Twin::use_up_id() {
    last_id_ = static_cast<JobId>(std::max<std::size_t>(index(last_id_) + 1, machine_.scheduling.first_job_id));
    controller_->skip_ids_through(last_id_);
    return last_id_;
}

Accepted Twin::acceptance(const JobRecord& job, const JobRequest& request, const std::string& account) const {
    const std::string& notice = machine_.site.default_account_notice;
    return {job, machine_.name,
            notice.empty() || !request.account.empty() ? "" : fmt::format("{} {}", trim(notice), account)};
}

}  // namespace gemello

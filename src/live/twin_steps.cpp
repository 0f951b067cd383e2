#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "live/complaints.h"
#include "live/step_layout.h"
#include "live/twin.h"

namespace gemello {
namespace {

JobState step_state(const EndStep& end) {
    if (end.out_of_memory) return JobState::out_of_memory;
    if (WIFSIGNALED(end.status)) return JobState::cancelled;
    return end.status == 0 ? JobState::completed : JobState::failed;
}

}  // namespace

void Twin::serve(PeerId peer, const StartStep& request) {
    LiveJob* live = find(request.job);
    if (live == nullptr) {
        outbox_.emplace_back(peer, Refused{complaint::no_such_job});
        return;
    }
    ties_[peer].follow.job = request.job;
    outbox_.emplace_back(peer, start_step(peer, *live, request));
}

Reply Twin::start_step(PeerId peer, LiveJob& live, const StartStep& request) {
    if (const auto known = std::ranges::find(live.steps, request.token, &Step::token); known != live.steps.end()) {
        ties_[peer].follow.step = known->id;
        return *known;
    }
    if (live.job.state == JobState::pending) return Refused{complaint::pending};
    if (live.job.state == JobState::suspended) return Refused{complaint::disabled};
    if (live.job.state != JobState::running) return Refused{complaint::already_done};
    auto layout = lay_out_step(request.request, held_nodes(live.job, topologies_of(machine_, live.job)), live.steps);
    if (auto* refusal = std::get_if<Refused>(&layout)) return std::move(*refusal);
    if (std::holds_alternative<StepWaits>(layout)) {
        live.waiting_steps.emplace_back(peer, request);
        return StepWaits{};
    }
    Step& step = std::get<Step>(layout);
    if (const std::int64_t tasks = step.task_count(); tasks > settings_.max_tasks) {
        return Refused{
            fmt::format("its {0} tasks are real processes, and this twin allows {1} in a step; to raise that, "
                        "start it with `gemello shell --max-tasks {0}`",
                        tasks, settings_.max_tasks)};
    }
    step.job = live.job.id;
    // The components of a heterogeneous job number their steps together.
    LiveJob* leader = live.submission().het_size > 0 ? find(live.submission().het_leader()) : nullptr;
    JobRecord& counter = leader != nullptr ? leader->job : live.job;
    step.id = request.id ? *request.id : counter.steps++;
    if (&counter != &live.job) store_.put(counter);
    step.details = request.details;
    step.token = request.token;
    step.name = request.name;
    step.start = now_;
    ties_[peer].follow.step = step.id;
    Step& started = live.steps.emplace_back(std::move(step));
    meter(live);
    started.job_joules_at_start = live.job.joules;
    store_.put(live.job);
    store_.put(started);
    return started;
}

void Twin::serve(PeerId peer, const EndStep& request) {
    if (LiveJob* live = find(request.job); live != nullptr && request.step != batch_step)
        end_step(*live, request, now_);
    outbox_.emplace_back(peer, Done{});
}

void Twin::end_step(LiveJob& live, const EndStep& end, Instant when) {
    const auto step = std::ranges::find(live.steps, end.step, &Step::id);
    if (step == live.steps.end()) return;
    step->end = std::max(when, step->start);
    step->status = end.status;
    step->usage = end.usage;
    step->state = step_state(end);
    live.job.out_of_memory |= end.out_of_memory;
    if (end.step != batch_step && end.status > live.job.worst_step_status) live.job.worst_step_status = end.status;
    read_energy(live);
    step->job_joules_at_end = live.job.joules;
    store_.put(*step);
    live.steps.erase(step);
    meter(live);
    store_.put(live.job);
    for (const auto& [peer, waiting] : std::exchange(live.waiting_steps, {})) {
        Reply reply = start_step(peer, live, waiting);
        if (!std::holds_alternative<StepWaits>(reply)) outbox_.emplace_back(peer, std::move(reply));
    }
    finish_if_idle(live);
}

void Twin::abandon_steps(LiveJob& live, const std::function<bool(const Step&)>& which) {
    std::vector<std::int32_t> ids;
    for (const Step& step : live.steps) {
        if (step.id != batch_step && which(step)) ids.push_back(step.id);
    }
    for (const std::int32_t id : ids) end_step(live, {live.job.id, id, SIGKILL}, now_);
}

}  // namespace gemello

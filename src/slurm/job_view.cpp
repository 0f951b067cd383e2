#include "slurm/job_view.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "request/notation.h"

namespace gemello {
namespace {

std::string step_suffix(const Step* step) {
    if (step == nullptr) return "";
    return step->id == batch_step ? ".batch" : fmt::format(".{}", step->id);
}

std::string task_ranges(const std::vector<std::int32_t>& tasks) {
    const std::int32_t stride = array_step(tasks);
    const bool strided = stride > 1 && tasks.size() > 5 && tasks.back() - tasks.front() > 10;
    if (strided) return fmt::format("{}-{}:{}", tasks.front(), tasks.back(), stride);
    static const std::size_t room = parse_number<std::size_t>(variable("SLURM_BITSTR_LEN")).value_or(64);
    std::string text = format_ranges(tasks);
    if (room > 4 && text.size() + 3 > room) text = text.substr(0, room - 4) + "...";
    return text;
}

}  // namespace

std::string JobView::id() const {
    if (submission->het_size > 0) {
        return fmt::format("{}+{}{}", index(submission->het_leader()), submission->het_offset, step_suffix(step));
    }
    if (!job->task) return raw_id();
    const std::string text = task_text();
    return fmt::format("{}_{}{}", index(job->submission), tasks.empty() ? text : '[' + text + ']', step_suffix(step));
}

std::string JobView::raw_id() const {
    return std::to_string(index(shown_id())) + step_suffix(step);
}

JobId JobView::shown_id() const {
    const bool in_array = !tasks.empty() || (is_unstarted_task() && job->state == JobState::pending);
    return in_array ? job->submission : job->id;
}

std::string JobView::task_text() const {
    if (tasks.empty()) return job->task ? std::to_string(*job->task) : "";
    const std::int32_t throttle = request().array.throttle;
    return task_ranges(tasks) + (throttle > 0 ? fmt::format("%{}", throttle) : "");
}

std::string JobView::state() const {
    return std::string(job->completing ? "COMPLETING" : state_name(job->state));
}

std::string JobView::nodelist() const {
    if (step == nullptr) return job->nodelist;
    std::vector<std::string> names;
    names.reserve(step->nodes.size());
    for (const NodePart& node : step->nodes) names.push_back(node.name);
    return compress_hostlist(names);
}

TresCounts JobView::tres() const {
    if (step == nullptr) return job->start ? job->tres : terms().tres;
    TresCounts counts;
    for (const NodePart& node : step->nodes) {
        ++counts["node"];
        counts["cpu"] += node.cpus;
        counts["mem"] += node.memory_mib;
        if (node.gpu_devices != 0) counts["gres/gpu"] += std::popcount(node.gpu_devices);
    }
    return counts;
}

std::int64_t JobView::count(const std::string& tres_name) const {
    return step != nullptr ? amount(tres(), tres_name) : amount(job->start ? job->tres : terms().tres, tres_name);
}

std::optional<Instant> JobView::expected_start() const {
    if (start()) return start();
    if (end()) return end();
    if (job->expected_start) return std::max(*job->expected_start, now);
    return request().begin > now ? request().begin : std::nullopt;
}

std::optional<Instant> JobView::expected_end() const {
    const auto from = expected_start();
    if (!end() && job->eviction) return job->eviction;
    if (end() || !from || time_limit() >= forever) return end();
    return *from + time_limit() + job->suspended_for;
}

std::optional<Instant> JobView::eligible() const {
    if (!job->start && request().begin > end().value_or(now)) return request().begin;
    if (!job->start && (job->held || !job->dependencies.empty() || job->reason == "JobArrayTaskLimit"))
        return std::nullopt;
    return job->eligible.value_or(std::max(submission->time, request().begin.value_or(submission->time)));
}

std::optional<Instant> JobView::accruing() const {
    if (job->reason == "JobArrayTaskLimit") return submission->time;
    const bool never_queued = !submission->batch && job->start == submission->time;
    return never_queued || eligible() > end().value_or(now) ? std::nullopt : eligible();
}

Seconds JobView::elapsed() const {
    return step != nullptr ? std::max(step->end.value_or(now) - step->start, Seconds(0)) : job->time_run(now);
}

Seconds JobView::run_before_suspension() const {
    return job->suspend_time && job->start ? *job->suspend_time - *job->start - job->suspended_for : Seconds(0);
}

Seconds JobView::switch_wait() const {
    return request().switches > 0 ? request().switch_wait.value_or(Seconds(0)) : Seconds(0);
}

std::string JobView::het_ids() const {
    const std::size_t first = index(submission->het_leader());
    return submission->het_size > 0 ? fmt::format("{}-{}", first, first + submission->het_size - 1) : "";
}

std::int64_t JobView::step_tasks() const {
    return step->id == batch_step ? 1 : step->task_count();
}

std::string JobView::batch_host() const {
    return job->holdings.empty() ? "" : expand_hostlist(job->holdings.front().nodes).front();
}

std::string JobView::features() const {
    std::string text = request().geometry.constraint;
    std::ranges::replace(text, ',', '&');
    return text;
}

std::int32_t JobView::tasks_per_node() const {
    const Geometry& geometry = request().geometry;
    const bool implied = geometry.tasks_per_node == 0 && geometry.gpus_per_task > 0;
    return implied ? geometry.gpus_per_node / geometry.gpus_per_task : geometry.tasks_per_node;
}

std::string JobView::oversubscribe() const {
    if (!submission->launch.exclusive_to.empty()) return to_upper(submission->launch.exclusive_to);
    if (terms().exclusive) return "NO";
    return submission->launch.oversubscribe ? "YES" : "OK";
}

std::int64_t JobView::min_memory_mib() const {
    return job->start && request().geometry.memory_per == MemoryPer::gpu ? 0 : terms().memory_mib;
}

}  // namespace gemello

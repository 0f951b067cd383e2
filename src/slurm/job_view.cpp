#include "slurm/job_view.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <ctime>
#include <set>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "base/units.h"
#include "live/environment.h"
#include "request/notation.h"

namespace gemello {
namespace {

std::string step_suffix(const Step* step) {
    if (step == nullptr) return "";
    return step->id == batch_step ? ".batch" : fmt::format(".{}", step->id);
}

bool is_on(const JobRecord& job, const std::set<std::string>& nodes) {
    return std::ranges::any_of(expand_hostlist(job.nodelist), [&](const auto& name) { return nodes.contains(name); });
}

}  // namespace

std::string JobView::id() const {
    if (!job->task) return raw_id();
    const std::string text = task_text();
    return fmt::format("{}_{}{}", index(job->submission), tasks.empty() ? text : '[' + text + ']', step_suffix(step));
}

std::string JobView::raw_id() const {
    return fmt::format("{}{}", index(tasks.empty() ? job->id : job->submission), step_suffix(step));
}

std::string JobView::task_text() const {
    if (tasks.empty()) return job->task ? std::to_string(*job->task) : "";
    const std::int32_t stride = array_step(tasks);
    const std::int32_t throttle = request().array.throttle;
    const bool strided = stride > 1 && tasks.size() > 2;
    return (strided ? fmt::format("{}-{}:{}", tasks.front(), tasks.back(), stride) : format_ranges(tasks)) +
           (throttle > 0 ? fmt::format("%{}", throttle) : "");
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

std::optional<Instant> JobView::expected_start() const {
    if (start()) return start();
    if (end()) return end();
    return request().begin > now ? request().begin : std::nullopt;
}

std::optional<Instant> JobView::expected_end() const {
    const auto from = expected_start();
    return end() || !from || time_limit() >= forever ? end() : *from + time_limit();
}

std::optional<Instant> JobView::eligible() const {
    if (!job->start && (job->held || !job->dependencies.empty())) return std::nullopt;
    return std::max(submission->time, request().begin.value_or(submission->time));
}

Seconds JobView::elapsed() const {
    const auto from = start();
    return from ? std::max(end().value_or(now) - *from, Seconds(0)) : Seconds(0);
}

std::optional<JobName> JobName::parse(std::string_view text) {
    JobName name;
    if (const std::size_t dot = text.find('.'); dot != text.npos) {
        name.step = text.substr(dot) == ".batch" ? batch_step : parse_number<std::int32_t>(text.substr(dot + 1));
        if (!name.step) return std::nullopt;
        text = text.substr(0, dot);
    }
    const std::size_t bar = text.find('_');
    if (bar != text.npos && text.substr(bar) != "_*") {
        std::string_view tasks = text.substr(bar + 1);
        if (tasks.starts_with('[') && tasks.ends_with(']')) tasks = tasks.substr(1, tasks.size() - 2);
        auto array = parse_array(tasks);
        if (!array) return std::nullopt;
        name.tasks = std::move(array->tasks);
    }
    const auto number = parse_number<std::uint32_t>(text.substr(0, bar));
    if (!number || *number == 0) return std::nullopt;
    name.id = JobId{*number};
    return name;
}

bool JobName::names(const JobRecord& job) const {
    if (tasks.empty()) return job.id == id || job.submission == id;
    return job.submission == id && job.task && std::ranges::binary_search(tasks, *job.task);
}

std::vector<JobName> parse_job_names(std::span<const std::string> words, std::string_view complaint) {
    std::vector<JobName> names;
    for (std::string_view rest : words) {
        while (!rest.empty()) {
            std::size_t end = rest.find_first_of(",[");
            if (end != rest.npos && rest[end] == '[') end = rest.find(',', rest.find(']'));
            const std::string_view word = trim(rest.substr(0, end));
            rest = end == rest.npos ? "" : rest.substr(end + 1);
            if (word.empty()) continue;
            auto name = JobName::parse(word);
            if (!name) throw SlurmError(fmt::format("{}{}", complaint, word));
            names.push_back(std::move(*name));
        }
    }
    return names;
}

ListJobs query_for(std::span<const JobName> names) {
    ListJobs query;
    for (const JobName& name : names) query.ids.push_back(name.id);
    return query;
}

std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names, const QueryOptions& options) {
    const auto listed = expand_hostlist(options.value("nodelist").value_or(""));
    const std::set<std::string> nodes(listed.begin(), listed.end());
    const std::string uid = std::to_string(geteuid());
    const Instant now = twin_time();
    std::multimap<JobId, const JobName*> by_id;
    for (const JobName& name : names) by_id.emplace(name.id, &name);
    const auto is_named = [&](JobId id, const JobRecord& job) {
        const auto [first, end] = by_id.equal_range(id);
        return std::any_of(first, end, [&](const auto& entry) { return entry.second->names(job); });
    };
    std::vector<JobView> views;
    for (const JobRecord& job : listing.jobs) {
        if (!names.empty() && !is_named(job.id, job) && !is_named(job.submission, job)) continue;
        const JobView view{&listing.submission_of(job), &job, now};
        const JobRequest& request = view.request();
        if (options.admits("account", view.terms().account) && options.admits("name", request.name) &&
            options.admits("partition", view.partition()) && options.admits("qos", view.qos()) &&
            options.admits("reservation", request.reservation) && options.admits("user", request.user + ',' + uid) &&
            (nodes.empty() || is_on(job, nodes))) {
            views.push_back(view);
        }
    }
    return views;
}

void fold_arrays(std::vector<JobView>& views) {
    std::vector<JobView> folded;
    std::map<std::pair<JobId, std::string_view>, std::size_t> places;
    for (JobView& view : views) {
        const JobRecord& job = *view.job;
        if (!job.task || job.state != JobState::pending) {
            folded.push_back(std::move(view));
            continue;
        }
        // The first in a queue waits for resources and the rest for priority, but Slurm has one record of them all.
        const std::string_view reason = job.reason == "Priority" ? std::string_view("Resources") : job.reason;
        const auto [place, is_new] = places.try_emplace({job.submission, reason}, folded.size());
        if (is_new) folded.push_back(std::move(view));
        folded[place->second].tasks.push_back(*job.task);
    }
    views = std::move(folded);
}

std::span<const Step> steps_of(const Listing& listing, const JobRecord& job) {
    return {std::ranges::lower_bound(listing.steps, job.id, {}, &Step::job),
            std::ranges::upper_bound(listing.steps, job.id, {}, &Step::job)};
}

std::optional<std::string> canonical_state(std::string_view text) {
    if (const auto state = parse_state(text)) return std::string(state_name(*state));
    constexpr std::array<std::pair<std::string_view, std::string_view>, 13> others{{{"COMPLETING", "CG"},
                                                                                    {"CONFIGURING", "CF"},
                                                                                    {"SUSPENDED", "S"},
                                                                                    {"RESIZING", "RS"},
                                                                                    {"REQUEUED", "RQ"},
                                                                                    {"REQUEUE_FED", "RF"},
                                                                                    {"REQUEUE_HOLD", "RH"},
                                                                                    {"RESV_DEL_HOLD", "RD"},
                                                                                    {"REVOKED", "RV"},
                                                                                    {"SIGNALING", "SI"},
                                                                                    {"SPECIAL_EXIT", "SE"},
                                                                                    {"STAGE_OUT", "SO"},
                                                                                    {"STOPPED", "ST"}}};
    for (const auto& [name, code] : others) {
        if (equal_ignoring_case(text, name) || equal_ignoring_case(text, code)) return std::string(name);
    }
    return std::nullopt;
}

std::string format_time(std::optional<Instant> time, std::string_view otherwise) {
    if (!time) return std::string(otherwise);
    static const std::string format = variable("SLURM_TIME_FORMAT");
    if (format.find('%') == std::string::npos) return format_local_time(*time);
    const std::time_t seconds = time->time_since_epoch().count();
    std::array<char, 256> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format.c_str(), std::localtime(&seconds))};
}

std::string format_status(int status) {
    return WIFSIGNALED(status) ? fmt::format("0:{}", WTERMSIG(status)) : fmt::format("{}:0", WEXITSTATUS(status));
}

std::string format_tres(const TresCounts& counts, bool by_name) {
    constexpr std::array<std::string_view, 4> first{"cpu", "mem", "node", "billing"};
    std::vector<std::pair<std::string, std::int64_t>> items(counts.begin(), counts.end());
    if (!by_name)
        std::ranges::stable_sort(items, {}, [&](const auto& item) { return std::ranges::find(first, item.first); });
    std::vector<std::string> parts;
    for (const auto& [name, count] : items) {
        if (count > 0) parts.push_back(name + '=' + (name == "mem" ? format_memory_mib(count) : std::to_string(count)));
    }
    return join(parts, ",");
}

std::string or_else(const std::string& text, std::string_view otherwise) {
    return text.empty() ? std::string(otherwise) : text;
}

}  // namespace gemello

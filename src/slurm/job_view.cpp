#include "slurm/job_view.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <ctime>
#include <tuple>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "base/units.h"
#include "live/environment.h"
#include "request/notation.h"
#include "slurm/columns.h"

namespace gemello {
namespace {

std::string step_suffix(const Step* step) {
    if (step == nullptr) return "";
    return step->id == batch_step ? ".batch" : fmt::format(".{}", step->id);
}

/// Slurm has one record for all the tasks of an array that have yet to leave it.
bool is_unstarted_task(const JobRecord& job) {
    return job.task && !job.start && job.restarts == 0;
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

/// One option of `select_jobs`.
class WordFilter {
public:
    WordFilter(const QueryOptions& options, std::string_view name)
        : given_(options.has(name)), words_(options.list(name)) {}

    [[nodiscard]] bool admits(std::string_view text) const {
        return !given_ ||
               std::ranges::any_of(words_, [&](const auto& word) { return equal_ignoring_case(word, text); });
    }
    /// Here letter case counts.
    [[nodiscard]] bool admits_one_of(std::string_view list) const {
        return !given_ || std::ranges::any_of(split(list, ','), [&](std::string_view part) { return has(part); });
    }
    [[nodiscard]] bool admits_user(const std::string& user) const {
        return !given_ || has(user) || has(std::to_string(ids_of(user).uid));
    }

private:
    [[nodiscard]] bool has(std::string_view word) const { return std::ranges::find(words_, word) != words_.end(); }

    bool given_;
    std::vector<std::string> words_;
};

void fold_tasks(std::vector<JobView>& views, bool cancelled_too) {
    using Likeness = std::tuple<JobId, JobState, std::string_view, std::string_view, std::string_view, Seconds>;
    std::vector<JobView> folded;
    folded.reserve(views.size());
    std::map<Likeness, std::size_t> places;
    for (JobView& view : views) {
        const JobRecord& job = *view.job;
        if (!is_unstarted_task(job) || (job.state != JobState::pending && !cancelled_too)) {
            folded.push_back(std::move(view));
            continue;
        }
        // The first in a queue waits for resources and the rest for priority, but Slurm has one record of them all.
        const std::string_view reason = job.reason == "Priority" ? std::string_view("Resources") : job.reason;
        const auto [place, is_new] = places.try_emplace(
            {job.submission, job.state, reason, view.partition(), view.name(), view.time_limit()}, folded.size());
        if (is_new) folded.push_back(std::move(view));
        folded[place->second].tasks.push_back(*job.task);
    }
    views = std::move(folded);
}

/// The pattern of `SLURM_TIME_FORMAT=relative`.
const char* relative_pattern(std::tm when) {
    const std::time_t now = twin_time().time_since_epoch().count();
    const std::tm today = *std::localtime(&now);
    const int days = (when.tm_year - today.tm_year) * 1000 + when.tm_yday - today.tm_yday;
    if (days == 0) return "%H:%M:%S";
    if (days == -1) return "Ystday %H:%M";
    if (days == 1) return "Tomorr %H:%M";
    if (when.tm_year != today.tm_year) return "%-d %b %Y";
    return days < 0 || days > 6 ? "%-d %b %H:%M" : "%a %H:%M";
}

/// Empty for the standard form.
std::string chosen_time_format() {
    std::string format = variable("SLURM_TIME_FORMAT");
    if (format == "relative" || format.find('%') != std::string::npos) return format;
    if (!format.empty() && format != "standard") {
        say(fmt::format("{}: error: invalid SLURM_TIME_FORMAT = '{}'", program_invocation_short_name, format));
    }
    return "";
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
    const bool in_array = !tasks.empty() || (is_unstarted_task(*job) && job->state == JobState::pending);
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
    constexpr Seconds longest = std::chrono::minutes(5);
    return submission->launch.switches > 0 ? std::min(submission->launch.switch_wait.value_or(longest), longest)
                                           : Seconds(0);
}

std::string JobView::het_ids() const {
    const std::size_t first = index(submission->het_leader());
    return submission->het_size > 0 ? fmt::format("{}-{}", first, first + submission->het_size - 1) : "";
}

std::int64_t JobView::step_tasks() const {
    std::int64_t total = 0;
    for (const NodePart& node : step->nodes) total += node.tasks;
    return step->id == batch_step ? 1 : total;
}

std::string JobView::batch_host() const {
    return job->holdings.empty() ? "" : expand_hostlist(job->holdings.front().nodes).front();
}

std::string JobView::oversubscribe() const {
    if (!submission->launch.exclusive_to.empty()) return to_upper(submission->launch.exclusive_to);
    if (terms().exclusive) return "NO";
    return submission->launch.oversubscribe ? "YES" : "OK";
}

std::int64_t JobView::min_memory_mib() const {
    return job->start && request().geometry.memory_per == MemoryPer::gpu ? 0 : terms().memory_mib;
}

std::optional<JobName> JobName::parse(std::string_view text) {
    JobName name;
    if (const std::size_t dot = text.find('.'); dot != text.npos) {
        name.step = text.substr(dot) == ".batch" ? batch_step : parse_number<std::int32_t>(text.substr(dot + 1));
        if (!name.step) return std::nullopt;
        text = text.substr(0, dot);
    }
    if (const std::size_t plus = text.find('+'); plus != text.npos) {
        name.het_offset = parse_number<std::uint16_t>(text.substr(plus + 1));
        if (!name.het_offset) return std::nullopt;
        text = text.substr(0, plus);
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
    if (het_offset) return index(job.id) == index(id) + *het_offset;
    if (tasks.empty()) return job.id == id || job.submission == id;
    return job.submission == id && job.task && std::ranges::binary_search(tasks, *job.task);
}

bool JobName::names(const JobView& view) const {
    if (view.submission->het_size == 0) return het_offset.value_or(0) == 0 && names(*view.job);
    if (view.submission->het_leader() != id) return !het_offset && names(*view.job);
    return tasks.empty() && het_offset.value_or(view.submission->het_offset) == view.submission->het_offset;
}

std::string JobName::text() const {
    if (het_offset) return fmt::format("{}+{}", index(id), *het_offset);
    if (tasks.empty()) return std::to_string(index(id));
    return tasks.size() == 1 ? fmt::format("{}_{}", index(id), tasks[0])
                             : fmt::format("{}_[{}]", index(id), format_ranges(tasks));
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

std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names) {
    const Instant now = twin_time();
    std::multimap<JobId, const JobName*> by_id;
    for (const JobName& name : names) by_id.emplace(name.id, &name);
    const auto is_named = [&](JobId id, const JobView& view) {
        const auto [first, end] = by_id.equal_range(id);
        return std::any_of(first, end, [&](const auto& entry) { return entry.second->names(view); });
    };
    std::vector<JobView> views;
    views.reserve(listing.jobs.size());
    for (const JobRecord& job : listing.jobs) {
        const JobView view{&listing.submission_of(job), &job, now};
        if (names.empty() || is_named(job.id, view) || is_named(view.submission->het_leader(), view))
            views.push_back(view);
    }
    sort_by(views, false, [](const JobView& view) { return std::pair(view.job->submission, view.job->task); });
    return views;
}

std::vector<JobView> select_jobs(const Listing& listing, std::span<const JobName> names, const QueryOptions& options) {
    auto nodes = expand_hostlist(options.value("nodelist").value_or(""));
    std::ranges::sort(nodes);
    const WordFilter accounts(options, "account");
    const WordFilter job_names(options, "name");
    const WordFilter partitions(options, "partition");
    const WordFilter qos(options, "qos");
    const WordFilter reservations(options, "reservation");
    const WordFilter users(options, "user");
    auto views = select_jobs(listing, names);
    std::erase_if(views, [&](const JobView& view) {
        const JobRequest& request = view.request();
        return !(accounts.admits(view.terms().account) && job_names.admits(request.name) &&
                 partitions.admits_one_of(view.partition()) && qos.admits(view.qos()) &&
                 reservations.admits_one_of(request.reservation) && users.admits_user(request.user) &&
                 (nodes.empty() || has_any_host(view.job->nodelist, nodes)));
    });
    return views;
}

void fold_arrays(std::vector<JobView>& views) {
    fold_tasks(views, false);
}

void fold_waiting_tasks(std::vector<JobView>& views) {
    fold_tasks(views, true);
}

void drop_withdrawn_tasks(const Listing& listing, std::vector<JobView>& views) {
    const auto is_withdrawn = [](const JobView& view) { return is_unstarted_task(*view.job) && view.job->end; };
    if (std::ranges::none_of(views, is_withdrawn)) return;
    std::map<JobId, Instant> last_to_leave;
    for (const JobRecord& job : listing.jobs) {
        if (!job.task) continue;
        Instant& last = last_to_leave[job.submission];
        last = std::max(last, job.start.value_or(job.end.value_or(never)));
    }
    std::erase_if(views, [&](const JobView& view) {
        return is_withdrawn(view) && view.job->end < last_to_leave[view.job->submission];
    });
}

bool has_any_host(std::string_view hostlist, std::span<const std::string> names) {
    return std::ranges::any_of(expand_hostlist(hostlist),
                               [&](const std::string& name) { return std::ranges::binary_search(names, name); });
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
    static const std::string format = chosen_time_format();
    if (format.empty()) return format_local_time(*time);
    const std::time_t seconds = time->time_since_epoch().count();
    const std::tm parts = *std::localtime(&seconds);
    const char* pattern = format == "relative" ? relative_pattern(parts) : format.c_str();
    std::array<char, 256> text{};
    return {text.data(), std::strftime(text.data(), text.size(), pattern, &parts)};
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

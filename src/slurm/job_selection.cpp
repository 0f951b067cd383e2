#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "request/notation.h"
#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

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
        if (!view.is_unstarted_task() || (job.state != JobState::pending && !cancelled_too)) {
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

/// In time that follows the jobs which it names, as users give thousands of names at once.
void add_named_jobs(const Listing& listing, const JobName& name, std::vector<const JobRecord*>& named) {
    const auto add = [&](const JobRecord& job) {
        if (name.names(JobView{&listing.submission_of(job), &job})) named.push_back(&job);
    };
    auto first = std::ranges::lower_bound(listing.jobs, name.id, {}, &JobRecord::id);
    if (first != listing.jobs.end() && first->id == name.id) add(*first++);
    // Its other tasks or components have the next ids, and the tasks are in order.
    const std::span kin(first, std::partition_point(first, listing.jobs.end(), [&](const JobRecord& job) {
                            return listing.submission_of(job).het_leader() == name.id;
                        }));
    if (name.tasks.empty()) std::ranges::for_each(kin, add);
    for (const std::int32_t task : name.tasks) {
        const auto found = std::ranges::lower_bound(kin, std::optional(task), {}, &JobRecord::task);
        if (found != kin.end()) add(*found);
    }
}

}  // namespace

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
    std::vector<const JobRecord*> named;
    for (const JobName& name : names) add_named_jobs(listing, name, named);
    std::ranges::sort(named);
    named.erase(std::unique(named.begin(), named.end()), named.end());
    std::vector<JobView> views;
    views.reserve(names.empty() ? listing.jobs.size() : named.size());
    if (names.empty()) {
        for (const JobRecord& job : listing.jobs) views.push_back({&listing.submission_of(job), &job, now});
    }
    for (const JobRecord* job : named) views.push_back({&listing.submission_of(*job), job, now});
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
    const auto is_withdrawn = [](const JobView& view) { return view.is_unstarted_task() && view.job->end; };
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

}  // namespace gemello

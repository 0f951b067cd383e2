#include "slurm/scontrol_jobs.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/ids.h"
#include "live/complaints.h"
#include "request/notation.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

/// Splits at the commas that are outside brackets.
std::vector<std::string> job_list_items(const std::string& list) {
    std::vector<std::string> items(1);
    bool in_brackets = false;
    for (const char letter : list) {
        if (letter == '[' || letter == ']') in_brackets = letter == '[';
        letter == ',' && !in_brackets ? void(items.emplace_back()) : items.back().push_back(letter);
    }
    return items;
}

std::vector<std::string> ids_by_name(Client& client, const JobChoice& choice) {
    std::vector<std::string> ids;
    const auto listing = client.ask<Listing>(ListJobs{});
    for (const JobRecord& job : listing.jobs) {
        const JobRequest& request = listing.submission_of(job).request;
        const bool theirs = choice.user.empty() || choice.user == request.user ||
                            choice.user == std::to_string(ids_of(request.user).uid);
        const std::string id = std::to_string(index(job.submission));
        if (request.name == choice.name && theirs && !job.is_over() && (ids.empty() || ids.back() != id))
            ids.push_back(id);
    }
    if (ids.empty()) throw SlurmError(fmt::format("No jobs with name '{}'", choice.name));
    return ids;
}

}  // namespace

std::vector<JobFailure> serve_jobs(Client& client, const JobChoice& choice,
                                   const std::function<Request(std::vector<JobId>)>& request) {
    std::vector<JobFailure> failures;
    for (const std::string& item : choice.name.empty() ? job_list_items(choice.ids) : ids_by_name(client, choice)) {
        const auto name = JobName::parse(item);
        const Listing listing = name && !name->step ? client.ask<Listing>(ListJobs{{name->id}}) : Listing();
        std::vector<JobView> views = name ? select_jobs(listing, {&*name, 1}) : std::vector<JobView>();
        drop_withdrawn_tasks(listing, views);
        if (views.empty()) {
            failures.push_back({item, complaint::no_such_job, name && !name->tasks.empty()});
            continue;
        }
        std::ranges::stable_sort(views, {}, [](const JobView& view) { return view.job->task; });
        std::vector<JobId> ids;
        std::map<JobId, std::optional<std::int32_t>> tasks;
        for (const JobView& view : views) tasks[ids.emplace_back(view.job->id)] = view.job->task;
        std::map<std::string, std::vector<std::int32_t>> tasks_by_cause;
        for (const auto& [id, cause] : client.ask<Outcomes>(request(ids)).failures) {
            if (const auto task = tasks[id]; task && (id != name->id || ids.size() > 1 || !name->tasks.empty())) {
                tasks_by_cause[cause].push_back(*task);
            } else if (failures.empty() || failures.back().job != item) {
                failures.push_back({item, cause});
            }
        }
        for (const auto& [cause, failed] : tasks_by_cause)
            failures.push_back(
                {fmt::format("{}_{}", index(listing.jobs.front().submission), format_ranges(failed)), cause, true});
    }
    return failures;
}

}  // namespace gemello

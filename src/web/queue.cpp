#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "study/limit_in_the_way.h"
#include "study/wait_reasons.h"
#include "web/jobs.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t queue_page_size = 100;
constexpr std::size_t most_reasons_shown = 12;

bool is_waiting(const JobView& view) {
    return view.job->state == JobState::pending && !view.job->completing;
}

std::string explanation_of(const Machine& machine, const JobView& view) {
    const std::string reason = view.reason();
    const WaitReason& known = wait_reason(reason);
    if (reason == "None" && view.submission->het_size == 0) return "The scheduler has yet to look at it.";
    if (!known.start.empty()) return std::string(known.present);
    const auto partition = machine.partitions.find(view.first_partition());
    const auto qos = machine.qos.find(view.qos());
    const std::string limit =
        partition && qos
            ? find_limit(machine, reason, {view.request().user, view.terms().account, *partition, *qos}).text
            : "";
    return fmt::format("{}{}{}", known.present, limit.empty() ? "" : " ", limit);
}

bool matches(const JobView& view, const std::string& lower) {
    return std::ranges::any_of(
        std::array{view.id(), view.name(), view.request().user, view.terms().account, view.partition(), view.qos(),
                   view.job->reason},
        [&](const std::string& text) { return to_lower(text).find(lower) != std::string::npos; });
}

Json reasons_json(const Machine& machine, std::span<const JobView> views) {
    std::map<std::pair<std::string, std::string>, std::size_t> counts;
    for (const JobView& view : views) {
        if (is_waiting(view))
            counts[{view.reason(), explanation_of(machine, view)}] += std::max<std::size_t>(view.tasks.size(), 1);
    }
    Json::array_t list;
    for (const auto& [why, jobs] : counts)
        list.push_back({{"reason", why.first}, {"explanation", why.second}, {"jobs", jobs}});
    std::ranges::stable_sort(list, std::greater(), [](const Json& one) { return one["jobs"].get<std::size_t>(); });
    list.resize(std::min(list.size(), most_reasons_shown));
    return list;
}

}  // namespace

Json job_row_json(const Machine& machine, const JobView& view) {
    const auto time = [](std::optional<Instant> when) {
        return when ? Json(when->time_since_epoch().count()) : Json();
    };
    JobView first = view;
    first.tasks.clear();
    return {{"id", view.id()},
            {"first_id", first.id()},
            {"name", view.name()},
            {"user", view.request().user},
            {"account", view.terms().account},
            {"partition", view.partition()},
            {"qos", view.qos()},
            {"state", view.state()},
            {"nodes", view.nodes()},
            {"cpus", view.cpus()},
            {"gpus", view.count("gres/gpu")},
            {"submit", time(view.submission->time)},
            {"start", time(view.start())},
            {"end", time(view.end())},
            {"elapsed_s", view.elapsed().count()},
            {"time_limit_s", view.time_limit() < forever ? Json(view.time_limit().count()) : Json()},
            {"nodelist", view.nodelist()},
            {"reason", view.reason()},
            {"explanation", is_waiting(view) ? explanation_of(machine, view) : ""}};
}

Json queue_json(Client& client, const QueueQuery& query) {
    const auto status = client.ask<Status>(Describe{});
    const Machine machine = machine_of(status.settings, status.operations);
    const bool ended = query.show == "ended";
    const auto listing =
        client.ask<Listing>(ended ? ListJobs{.history = true, .since = status.time - std::chrono::days(1)}
                                  : ListJobs{.only_running = query.show == "running"});
    std::vector<JobView> views = select_jobs(listing, {});
    const std::string search = to_lower(trim(query.search));
    std::erase_if(views, [&](const JobView& view) {
        return view.job->is_over() != ended || (query.show == "pending" && !is_waiting(view)) ||
               (!query.node.empty() && !has_any_host(view.job->nodelist, std::array{query.node})) ||
               (!search.empty() && !matches(view, search));
    });
    if (!ended) fold_arrays(views);
    // What ended or started last comes first.
    std::ranges::stable_sort(views, std::greater(), [](const JobView& view) {
        const Instant latest = view.end().value_or(view.start().value_or(Instant()));
        return std::pair(is_waiting(view), is_waiting(view) ? view.priority() : latest.time_since_epoch().count());
    });
    const std::size_t last_page = (std::max<std::size_t>(views.size(), 1) - 1) / queue_page_size * queue_page_size;
    const std::size_t offset = std::min(query.offset, last_page);
    Json rows = Json::array();
    for (const JobView& view : std::span(views).subspan(offset, std::min(queue_page_size, views.size() - offset)))
        rows.push_back(job_row_json(machine, view));
    return {{"count", views.size()},
            {"offset", offset},
            {"page_size", queue_page_size},
            {"jobs", std::move(rows)},
            {"reasons", reasons_json(machine, views)}};
}

}  // namespace gemello

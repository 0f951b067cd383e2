#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "fabric/graph.h"
#include "live/batch_run.h"
#include "live/charges.h"
#include "live/environment.h"
#include "slurm/cluster.h"
#include "web/jobs.h"

namespace gemello {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t most_excerpt_bytes = 64 << 10;

Json excerpt(std::string_view title, std::string_view text, std::string_view remark) {
    return {{"title", title}, {"text", text}, {"remark", remark}};
}

/// Its start, or its end. A job's path may be one of the site's, which outside the site's view is in the twin's folder.
Json file_excerpt(const StateFolder& folder, const std::string& path, bool end, const std::string& remark = "") {
    const std::string on_site = folder.site_root().string() + path;
    const std::string& reachable = access(on_site.c_str(), F_OK) == 0 ? on_site : path;
    // To open a FIFO or a device would disturb it.
    struct stat facts {};
    if (stat(reachable.c_str(), &facts) != 0) return excerpt(path, "", "There is no such file here.");
    const Fd file(S_ISREG(facts.st_mode) ? open(reachable.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1);
    if (!file) return excerpt(path, "", "This is no file that can be read.");
    const bool cut = facts.st_size > static_cast<off_t>(most_excerpt_bytes);
    if (cut && end) lseek(file.get(), -static_cast<off_t>(most_excerpt_bytes), SEEK_END);
    const std::string text = read_up_to(file.get(), most_excerpt_bytes);
    const std::string part =
        fmt::format("The {} 64 KiB of {} bytes. ", end ? "last" : "first", with_commas(facts.st_size));
    return excerpt(path, text, (cut ? part : text.empty() ? "It is empty. " : "") + remark);
}

Json script_json(Client& client, const JobView& view) {
    const Submission& submission = *view.submission;
    if (submission.request.simulated) return excerpt("", "", "A job of a trace has no script, and runs no process.");
    if (!submission.batch)
        return excerpt("", submission.command_line, "It has no script. Its output goes to whoever ran this.");
    const Reply reply = client.call(GetScript{view.job->id});
    if (const auto* script = std::get_if<Script>(&reply)) {
        const bool cut = script->text.size() > most_excerpt_bytes;
        return excerpt(submission.command, script->text.substr(0, most_excerpt_bytes), cut ? "The first 64 KiB." : "");
    }
    const std::string forgotten = "Like Slurm, the twin forgets a script some minutes after its job. ";
    if (!submission.command.starts_with('/'))
        return excerpt("", submission.command_line, forgotten + "This submitted it.");
    return file_excerpt(client.folder(), submission.command, false, forgotten + "This is its file as it is now.");
}

Json outputs_json(const StateFolder& folder, const JobView& view) {
    Json list = Json::array();
    if (!view.submission->batch || view.request().simulated || !view.job->start || view.submission->het_offset > 0)
        return list;
    const BatchFiles files = batch_files(*view.submission, *view.job);
    list.push_back(file_excerpt(folder, files.output, true));
    if (files.error != files.output) list.push_back(file_excerpt(folder, files.error, true));
    return list;
}

Json cost_of_job(const Machine& machine, const JobView& view) {
    const double per_hour = hourly_charge(machine, view.first_partition(), view.tres());
    const auto cost = [&](Seconds time) { return per_hour * static_cast<double>(time.count()) / 3600; };
    return {{"core_hours", cost(view.elapsed())},
            {"per_hour", per_hour},
            {"at_limit", view.time_limit() < forever ? Json(cost(view.time_limit())) : Json()},
            {"energy_j", view.job->joules}};
}

/// The machine file may have lost nodes since an old job ran.
NodeSet nodes_still_there(const Machine& machine, const JobRecord& job) {
    NodeSet nodes;
    for (const NodePart& part : node_parts(job)) {
        if (const auto node = machine.nodes.find(part.name)) nodes.add({*node, *node + 1});
    }
    return nodes;
}

}  // namespace

Json job_json(Client& client, const std::string& id) {
    const auto name = JobName::parse(id);
    const auto listing = name ? list_with_due_forecasts(client, {.ids = {name->id}, .history = true}) : Listing();
    const std::vector<JobView> views = name ? select_jobs(listing, std::array{*name}) : std::vector<JobView>();
    if (views.empty()) throw Error(fmt::format("The twin has no job {:.100}.", id));
    const JobView& view = views.front();
    const JobRecord& job = *view.job;
    const auto status = client.ask<Status>(Describe{});
    const Machine machine = machine_of(status.settings, status.operations);
    const auto expected = job.state == JobState::pending ? view.expected_start() : std::nullopt;
    Json json = job_row_json(machine, view);
    json.update(Json{{"priority", view.priority()},
                     {"expected_start", expected ? Json(expected->time_since_epoch().count()) : Json()},
                     {"exit_code", format_status(job.status)},
                     {"directory", view.submission->launch.directory},
                     {"memory_mib", view.count("mem")},
                     {"ranges", range_ends(nodes_still_there(machine, job))},
                     {"holdings", Json::array()},
                     {"steps", Json::array()},
                     {"cost", cost_of_job(machine, view)},
                     {"script", script_json(client, view)},
                     {"outputs", outputs_json(client.folder(), view)}});
    for (const Holding& holding : job.holdings) {
        json["holdings"].push_back({{"nodes", holding.nodes},
                                    {"tasks", holding.tasks},
                                    {"cpus", holding.cpus},
                                    {"cpu_ids", holding.cpu_ids},
                                    {"gpus", device_list(holding.gpu_devices)},
                                    {"memory_mib", holding.memory_mib}});
    }
    constexpr std::size_t most_steps_shown = 50;
    const std::span<const Step> steps = steps_of(listing, job);
    for (const Step& step : steps.last(std::min(steps.size(), most_steps_shown))) {
        JobView own = view;
        own.step = &step;
        json["steps"].push_back({{"id", own.id()},
                                 {"name", step.name},
                                 {"state", state_name(step.state)},
                                 {"elapsed_s", own.elapsed().count()}});
    }
    json["steps_in_all"] = steps.size();
    return json;
}

}  // namespace gemello

#include "study/allocations.h"

#include <fmt/core.h>

#include "base/text.h"
#include "live/client.h"
#include "replay/settings_file.h"
#include "study/run_folder.h"

namespace gemello {
namespace {

/// `ID`, or `ID_TASK` for a task of an array.
std::string live_nodelist(Client& client, const std::string& job) {
    const std::vector<std::string_view> parts = split(job, '_');
    const auto id = parts.empty() || parts.size() > 2 ? std::nullopt : parse_number<std::uint32_t>(parts.front());
    const Listing listing = id ? client.ask<Listing>(ListJobs{.ids = {JobId{*id}}, .history = true}) : Listing();
    for (const JobRecord& record : listing.jobs) {
        if (parts.size() == 1 ? record.id != JobId{*id}
                              : !record.task || record.task != parse_number<std::int32_t>(parts.back()))
            continue;
        if (record.nodelist.empty()) throw Error(fmt::format("job {} has no nodes, as it has not started", job));
        return record.nodelist;
    }
    throw Error(fmt::format("the twin has no job \"{:.100}\"", legible(job)));
}

}  // namespace

JobNodes find_job_nodes(const MachineChoice& choice, const std::string& run, const std::vector<std::string>& jobs) {
    if (run.empty() && jobs.empty()) return {load_machine(choice)};
    std::optional<MachineSource> source;
    std::vector<std::string> nodelists(jobs.size());
    if (run.empty()) {
        if (!StateFolder::enclosing())
            throw Error("a job is one of the enclosing `gemello shell`, or of the replay that --run names");
        Client client = Client::enclosing();
        source = client.ask<Status>(Describe{}).settings.source;
        for (std::size_t at = 0; at < jobs.size(); ++at) nodelists[at] = live_nodelist(client, jobs[at]);
    } else {
        const std::filesystem::path folder = run_folder(run);
        if (const auto settings = read_settings(folder)) source = settings->machine;
        read_job_log(folder, [&](const LoggedJob& job) {
            for (std::size_t at = 0; at < jobs.size(); ++at) {
                if (job.id == jobs[at]) nodelists[at] = job.nodelist;
            }
        });
        for (std::size_t at = 0; at < jobs.size(); ++at) {
            if (nodelists[at].empty()) throw Error(run, 0, fmt::format("no job \"{:.100}\" ran", legible(jobs[at])));
        }
    }
    if (!source || !choice.name.empty()) return {load_machine(choice), std::move(nodelists)};
    source->overrides.insert(source->overrides.end(), choice.overrides.begin(), choice.overrides.end());
    return {parse_machine(*source), std::move(nodelists)};
}

}  // namespace gemello

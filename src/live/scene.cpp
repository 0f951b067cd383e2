#include <fmt/core.h>

#include <algorithm>

#include "base/hostlist.h"
#include "base/json.h"
#include "base/text.h"
#include "live/client.h"
#include "live/session.h"

namespace gemello {
namespace {

std::string job_label(const JobRecord& job) {
    return job.task ? fmt::format("{}_{}", index(job.submission), *job.task) : std::to_string(index(job.id));
}

/// `7`, or `7_3` for one task of an array. Nothing if the text is no job's id.
std::optional<std::vector<JobRecord>> jobs_named(Client& client, const std::string& text) {
    const auto parts = split(text, '_');
    const auto id = parts.empty() || parts.size() > 2 ? std::nullopt : parse_number<std::uint32_t>(parts.front());
    if (!id) return std::nullopt;
    std::vector<JobRecord> jobs = client.ask<Listing>(ListJobs{{JobId{*id}}}).jobs;
    if (parts.size() == 2) std::erase_if(jobs, [&](const JobRecord& job) { return job_label(job) != text; });
    if (jobs.empty()) throw Error(fmt::format("the twin has no job {}", text));
    const JobState state = jobs.front().state;
    std::erase_if(jobs, [](const JobRecord& job) { return !job.is_active(); });
    if (jobs.empty()) throw Error(fmt::format("job {} is {}; only a running job can fail", text, state_name(state)));
    return jobs;
}

/// Takes the nodes down, and returns the jobs that ran there.
std::vector<JobRecord> fail_nodes(Client& client, const std::string& hostlist, const FailOptions& options) {
    if (options.preempt || options.out_of_memory || options.requeue)
        throw Error(fmt::format("--preempt, --oom and --requeue are for a job, and {} is no job's id", hostlist));
    const auto names = expand_hostlist(hostlist);
    std::vector<JobRecord> jobs = client.ask<Listing>(ListJobs{.only_running = true}).jobs;
    std::erase_if(jobs, [&](const JobRecord& job) {
        const auto nodes = expand_hostlist(job.nodelist);
        return !job.is_active() || std::ranges::find_first_of(nodes, names) == nodes.end();
    });
    const Reply reply = client.call(
        Administer{.name = hostlist, .settings = {"State=DOWN", "Reason=Not responding"}, .on_demand = true});
    if (const auto* refused = std::get_if<Refused>(&reply))
        throw Error(fmt::format("cannot fail {}: {}", hostlist, refused->message));
    return jobs;
}

}  // namespace

Client running_twin(const TwinChoice& twin) {
    const StateFolder folder = locate_twin(twin);
    Fd socket = folder.connect();
    if (!socket) throw Error(folder.path().string(), 0, "no twin is running here; start one with `gemello shell`");
    return Client(folder, std::move(socket));
}

int advance_twin(const TwinChoice& twin, const std::string& duration, bool hurry, bool json) {
    const auto by = parse_duration(duration);
    if (!by) throw Error(fmt::format("'{}' is no duration; give one with units, such as 90s, 2h or 1d12h", duration));
    if (*by > std::chrono::days(3653)) throw Error("the clock advances by at most ten years at a time");
    Client client = running_twin(twin);
    const auto status =
        client.ask<Status>(SetScene{.advance_to = client.ask<Status>(Describe{}).time + *by, .hurry = hurry});
    if (json) {
        print_json({{"time", status.time.time_since_epoch().count()},
                    {"pending", status.pending},
                    {"running", status.running}});
    } else {
        fmt::print("It is now {}: {} running, {} pending.\n", format_local_time(status.time), status.running,
                   status.pending);
    }
    return 0;
}

int fail_in_twin(const TwinChoice& twin, const std::string& target, const FailOptions& options, bool json) {
    using Action = ActOnJobs::Action;
    if (options.out_of_memory && (options.preempt || options.requeue))
        throw Error("--oom excludes --preempt and --requeue");
    Client client = running_twin(twin);
    const auto named = jobs_named(client, target);
    const std::vector<JobRecord> victims = named ? *named : fail_nodes(client, target, options);
    ActOnJobs request{.action = options.preempt         ? Action::preempt
                                : options.out_of_memory ? Action::exhaust_memory
                                                        : Action::fail_node,
                      .requeue = options.requeue};
    for (const JobRecord& job : victims) request.jobs.push_back(job.id);
    for (const auto& [job, cause] : named ? client.ask<Outcomes>(request).failures : std::vector<Outcome>())
        throw Error(fmt::format("cannot fail job {}: {}", index(job), cause));
    // A jump to the present waits for the jobs' processes, so that the next command sees how they ended.
    client.ask<Status>(SetScene{.advance_to = Instant()});

    nlohmann::ordered_json result{{"nodes", named ? "" : target}, {"jobs", nlohmann::ordered_json::array()}};
    std::string text =
        named ? "" : fmt::format("{0} is down; `scontrol update NodeName={0} State=RESUME` brings it back.\n", target);
    for (const JobRecord& job : victims.empty() ? victims : client.ask<Listing>(ListJobs{request.jobs}).jobs) {
        const auto before = std::ranges::find(victims, job.id, &JobRecord::id);
        if (before == victims.end()) continue;
        const bool requeued = job.restarts > before->restarts || job.next_run;
        result["jobs"].push_back({{"id", job_label(job)}, {"state", state_name(job.state)}, {"requeued", requeued}});
        text += fmt::format("Job {} {}.\n", job_label(job),
                            requeued ? "was requeued" : fmt::format("is {}", state_name(job.state)));
    }
    fmt::print("{}", json ? json_text(result) : text);
    return 0;
}

}  // namespace gemello

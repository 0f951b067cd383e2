#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/ids.h"
#include "base/text.h"
#include "live/client.h"
#include "live/environment.h"
#include "slurm/job_view.h"
#include "slurm/scontrol_show.h"

namespace gemello {
namespace {

/// A process of one of this twin's jobs, known by the variables that it started with.
struct JobProcess {
    std::string job;
    std::string step;
    std::string node;
    std::string local_id;
    std::string global_id;
    int parent = 0;
};

std::optional<JobProcess> job_process(int pid) {
    Environment environment;
    std::ifstream entries(fmt::format("/proc/{}/environ", pid));
    for (std::string entry; std::getline(entries, entry, '\0');) environment.entries.push_back(entry);
    const auto job = environment.get("SLURM_JOB_ID");
    const auto node = environment.get("SLURMD_NODENAME");
    if (!job || !node || environment.get("GEMELLO_STATE") != variable("GEMELLO_STATE")) return std::nullopt;
    JobProcess process{*job, environment.get("SLURM_STEP_ID").value_or("batch"), *node,
                       environment.get("SLURM_LOCALID").value_or("0"), environment.get("SLURM_PROCID").value_or("0")};
    std::ifstream status(fmt::format("/proc/{}/status", pid));
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("Name:") && line.ends_with(shepherd_name)) return std::nullopt;
        if (line.starts_with("PPid:"))
            process.parent = parse_number<int>(trim(std::string_view(line).substr(5))).value_or(0);
    }
    return process;
}

std::map<int, JobProcess> processes_on(const std::string& node) {
    std::map<int, JobProcess> processes;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto pid = parse_number<int>(entry.path().filename().string());
        auto process = pid ? job_process(*pid) : std::nullopt;
        if (process && (node.empty() || process->node == node)) processes[*pid] = std::move(*process);
    }
    return processes;
}

}  // namespace

int run_scontrol_listpids(Words words) {
    const std::string which = words.empty() || words[0] == "*" ? "" : words[0];
    const std::string node = words.size() > 1 ? words[1] : variable("SLURMD_NODENAME");
    const auto processes = processes_on(node);
    constexpr std::string_view line = "{:<8} {:<8} {:<8} {:<7} {:<8}\n";
    print(fmt::format(line, "PID", "JOBID", "STEPID", "LOCALID", "GLOBALID"));
    bool found = false;
    for (const auto& [pid, process] : processes) {
        if (!which.empty() && which != process.job && which != process.job + '.' + process.step) continue;
        const auto parent = processes.find(process.parent);
        const bool is_task = parent == processes.end() || parent->second.step != process.step;
        print(fmt::format(line, pid, process.job, process.step, is_task ? process.local_id : "-",
                          is_task ? process.global_id : "-"));
        found = true;
    }
    if (found) return 0;
    say(which.empty() ? "No job steps exist on this node."
                      : fmt::format("JobId={} does not exist on node {}.", which, or_else(node)));
    return 1;
}

int run_scontrol_pidinfo(Words words) {
    const auto process = job_process(parse_number<int>(words.front()).value_or(0));
    const auto names = parse_job_names(std::vector{process ? process->job : ""}, "Invalid job id ");
    const auto listing = names.empty() ? Listing() : Client::enclosing().ask<Listing>(query_for(names));
    for (const JobView& view : select_jobs(listing, names)) {
        if (view.job->id != names.front().id) continue;
        const Instant end = view.expected_end().value_or(view.now + std::chrono::days(365));
        const std::time_t seconds = end.time_since_epoch().count();
        print(fmt::format("Slurm JobId={} ends at {}Job remaining time is {} seconds\n", index(view.job->id),
                          std::ctime(&seconds), std::max(end - view.now, Seconds(0)).count()));
        return 0;
    }
    say("Failed to locate job for requested pid");
    return 1;
}

}  // namespace gemello

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>

#include "live/client.h"
#include "slurm/job_view.h"

namespace gemello {
namespace {

constexpr std::string_view seff_usage =
    "Usage: seff [Options] <Jobid>\n"
    "       Options:\n"
    "       -h    Help menu\n"
    "       -v    Version\n";

std::string seff_size(double kib) {
    constexpr std::string_view letters = "KMGTPE";
    if (kib == 0) return "0.00 MB";
    std::size_t unit = 0;
    for (; kib >= 1024 && unit + 1 < letters.size(); ++unit) kib /= 1024;
    return fmt::format("{:.2f} {}B", kib, letters[unit]);
}

double percentage(double part, double whole) {
    return whole > 0 ? 100 * part / whole : 0;
}

void print_seff_heading(const JobView& view, const std::string& cluster) {
    const JobRecord& job = *view.job;
    print(fmt::format("Job ID: {}\n", index(job.id)));
    if (job.task) print(fmt::format("Array Job ID: {}_{}\n", index(job.submission), *job.task));
    print(fmt::format("Cluster: {}\nUser/Group: {}/{}\nState: {}", cluster, view.request().user, view.ids().group,
                      state_name(job.state)));
    if (job.state != JobState::pending && job.state != JobState::running)
        print(fmt::format(" (exit code {})", job.state == JobState::failed ? WEXITSTATUS(job.status) : 0));
    const std::int64_t cpus = view.count("cpu");
    const std::int64_t nodes = std::max<std::int64_t>(view.count("node"), 1);
    print(cpus == 1 ? "\nCores: 1\n" : fmt::format("\nNodes: {}\nCores per node: {}\n", nodes, cpus / nodes));
}

void print_cpu_efficiency(const JobView& view, std::span<const Step> steps) {
    std::int64_t ms = 0;
    for (const Step& step : steps) ms += step.end ? step.usage.user_ms + step.usage.system_ms : 0;
    const Seconds used((ms + 500) / 1000);
    const Seconds held = view.elapsed() * view.count("cpu");
    print(fmt::format("CPU Utilized: {}\nCPU Efficiency: {:.2f}% of {} core-walltime\nJob Wall-clock time: {}\n",
                      format_duration(used),
                      percentage(static_cast<double>(used.count()), static_cast<double>(held.count())),
                      format_duration(held), format_duration(view.elapsed())));
}

/// Memory is that of the largest task of any step, times the step's tasks.
void print_memory_efficiency(const JobView& view, std::span<const Step> steps) {
    Usage peak;
    for (const Step& step : steps) {
        if (step.end && step.usage.rss_kib.most >= peak.rss_kib.most) peak = step.usage;
    }
    const auto used = static_cast<double>(peak.rss_kib.most * peak.tasks);
    const auto held = static_cast<double>(view.count("mem") * 1024);
    const bool per_node = view.terms().memory_per == MemoryPer::node;
    const auto parts = static_cast<double>(std::max<std::int64_t>(view.count(per_node ? "node" : "cpu"), 1));
    const bool exact = peak.tasks == 1;
    print(fmt::format("Memory Utilized: {}{}\nMemory Efficiency: {:.2f}% of {}{}\n", seff_size(used),
                      exact ? "" : " (estimated maximum)", percentage(used, held), seff_size(held),
                      exact ? "" : fmt::format(" ({}/{})", seff_size(held / parts), per_node ? "node" : "core")));
}

}  // namespace

int run_seff(Words words) {
    if (words.size() == 1 && (words[0] == "-v" || words[0] == "--version")) {
        print("seff Version 2.1\n");
        return 0;
    }
    if (words.size() != 1 || words[0].starts_with('-')) {
        if (!words.empty() && words[0] == "-d") throw unsupported("-d");
        print(seff_usage);
        return words.size() == 1 && words[0] == "--help" ? 0 : 1;
    }
    const auto name = JobName::parse(words[0]);
    Client client = Client::enclosing();
    const auto listing = name ? client.ask<Listing>(ListJobs{.ids = {name->id}, .history = true}) : Listing{};
    auto views = name ? select_jobs(listing, std::array{*name}) : std::vector<JobView>();
    // A bare id is that of one job, even where it also stands for an array.
    std::erase_if(views, [&](const JobView& view) {
        return name->tasks.empty() && !name->het_offset && view.job->id != name->id;
    });
    if (views.empty()) throw SlurmError("Job not found.", 2, SlurmError::Style::bare);
    const JobView& view = views.front();
    print_seff_heading(view, client.ask<Status>(Describe{}).settings.name);
    if (view.job->state == JobState::pending) {
        print("Efficiency not available for jobs in the PENDING state.\n");
        return 0;
    }
    print_cpu_efficiency(view, steps_of(listing, *view.job));
    print_memory_efficiency(view, steps_of(listing, *view.job));
    if (view.job->state == JobState::running)
        print("WARNING: Efficiency statistics may be misleading for RUNNING jobs.\n");
    return 0;
}

}  // namespace gemello

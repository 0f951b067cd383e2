#include "slurm/sacct_fields.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/units.h"
#include "live/environment.h"
#include "live/process.h"
#include "slurm/columns.h"

namespace gemello {
namespace {

using Text = std::string;
using R = const AccountingRow&;
using std::to_string;

constexpr auto jobs = AccountingField::Of::jobs;
constexpr auto steps = AccountingField::Of::steps;

Usage usage(R r) {
    Usage total;
    for (const Step& step : r.steps) total.add(step.usage);
    return total;
}

Text cpu_time(std::int64_t ms) {
    if (ms == 0 || ms >= 3'600'000) return format_duration(Seconds(ms / 1000));
    return fmt::format("{:02}:{:02}.{:03}", ms / 60'000, ms / 1000 % 60, ms % 1000);
}

Text state(R r) {
    if (r.step != nullptr) return Text(state_name(r.step->state));
    if (r.job->state == JobState::cancelled) return fmt::format("CANCELLED by {}", geteuid());
    return Text(state_name(r.job->state));
}

Text exit_status(R r) {
    if (r.step != nullptr) return format_status(r.step->status);
    return format_status(r.job->state == JobState::failed ? r.job->status : 0);
}

Text derived_status(R r) {
    int worst = 0;
    for (const Step& step : r.steps) {
        if (step.id != batch_step && exit_code(step.status) > exit_code(worst)) worst = step.status;
    }
    return format_status(worst);
}

Text task_count(R r) {
    std::int64_t tasks = 0;
    for (const NodePart& node : r.step->nodes) tasks += node.tasks;
    return to_string(tasks);
}

Text cpus(R r) {
    return to_string(r.count("cpu"));
}

Text requested(R r, const Text& tres) {
    return to_string(r.step != nullptr ? r.count(tres) : amount(r.terms().tres, tres));
}

Seconds waited(R r) {
    const auto from = r.eligible();
    return from ? std::max(r.start().value_or(r.end().value_or(r.now)) - *from, Seconds(0)) : Seconds(0);
}

// clang-format off
constexpr AccountingField table[] = {
    {"Account", 10, [](R r) { return r.terms().account; }},
    {"AdminComment", 15},
    {"AllocCPUS", 10, cpus},
    {"AllocNodes", 10, [](R r) { return to_string(r.start() ? r.count("node") : 0); }},
    {"AllocTRES", 10, [](R r) { return r.start() ? format_tres(r.tres(), true) : ""; }},
    {"AveCPU"}, {"AveCPUFreq"}, {"AveDiskRead", 14}, {"AveDiskWrite", 14}, {"AvePages"}, {"AveRSS"}, {"AveVMSize"},
    {"Cluster", 10, [](R r) { return Text(r.cluster); }},
    {"Comment", 14, [](R r) { return r.submission->launch.comment; }, jobs},
    {"Constraints", 19, [](R r) { return r.request().geometry.constraint; }, jobs},
    {"ConsumedEnergy", 14}, {"ConsumedEnergyRaw", 17},
    {"CPUTime", 10, [](R r) { return format_duration(r.elapsed() * r.count("cpu")); }},
    {"CPUTimeRAW", 10, [](R r) { return to_string(r.elapsed().count() * r.count("cpu")); }},
    {"DerivedExitCode", 15, derived_status, jobs},
    {"Elapsed", 10, [](R r) { return format_duration(r.elapsed()); }},
    {"ElapsedRaw", 10, [](R r) { return to_string(r.elapsed().count()); }},
    {"Eligible", 19, [](R r) { return format_time(r.step != nullptr ? r.start() : r.eligible(), "Unknown"); }},
    {"End", 19, [](R r) { return format_time(r.end(), "Unknown"); }},
    {"ExitCode", 8, exit_status},
    {"GID", 6, [](R) { return to_string(getegid()); }, jobs},
    {"Group", 9, [](R) { return group_name(); }, jobs},
    {"JobID", -12, [](R r) { return r.id(); }},
    {"JobIDRaw", -12, [](R r) { return r.raw_id(); }},
    {"JobName", 10, [](R r) { return r.name(); }},
    {"MaxDiskRead", 12}, {"MaxDiskWrite", 12}, {"MaxPages", 8},
    {"MaxRSS", 10, [](R r) { return r.end() ? fmt::format("{}K", r.step->usage.max_rss_kib) : ""; }, steps},
    {"MaxRSSNode"}, {"MaxRSSTask"}, {"MaxVMSize"}, {"MinCPU"},
    {"NCPUS", 10, cpus},
    {"NNodes", 8, [](R r) { return to_string(r.count("node")); }},
    {"NodeList", 15, [](R r) { return or_else(r.nodelist(), "None assigned"); }},
    {"NTasks", 8, task_count, steps},
    {"Partition", 10, [](R r) { return r.partition(); }, jobs},
    {"Priority", 10, [](R r) { return to_string(r.job->priority); }, jobs},
    {"QOS", 10, [](R r) { return r.qos(); }, jobs},
    {"Reason", 22, [](R r) { return r.job->state == JobState::pending ? r.reason() : "None"; }, jobs},
    {"ReqCPUS", 8, [](R r) { return requested(r, "cpu"); }},
    {"ReqMem", 10, [](R r) { return format_memory_mib(amount(r.terms().tres, "mem")); }, jobs},
    {"ReqNodes", 8, [](R r) { return requested(r, "node"); }},
    {"ReqTRES", 10, [](R r) { return format_tres(r.terms().tres, true); }, jobs},
    {"Reservation", 20, [](R r) { return r.request().reservation; }, jobs},
    {"Reserved", 10, [](R r) { return format_duration(waited(r)); }, jobs},
    {"Start", 19, [](R r) { return format_time(r.start() ? r.start() : r.end(), "Unknown"); }},
    {"State", 10, state},
    {"Submit", 19, [](R r) { return format_time(r.step != nullptr ? r.step->start : r.submission->time, ""); }},
    {"SubmitLine", 20, [](R r) { return r.submission->command_line; }, jobs},
    {"Suspended", 10, always<"00:00:00">},
    {"SystemCPU", 10, [](R r) { return cpu_time(usage(r).system_ms); }},
    {"Timelimit", 10, [](R r) { return format_duration(r.time_limit()); }, jobs},
    {"TimelimitRaw", 10, [](R r) { return r.time_limit() >= forever ? "UNLIMITED" : to_string(r.time_limit().count() / 60); }, jobs},
    {"TotalCPU", 10, [](R r) { return cpu_time(usage(r).user_ms + usage(r).system_ms); }},
    {"UID", 6, [](R) { return to_string(geteuid()); }, jobs},
    {"User", 9, [](R r) { return r.request().user; }, jobs},
    {"UserCPU", 10, [](R r) { return cpu_time(usage(r).user_ms); }},
    {"WCKey"},
    {"WorkDir", 20, [](R r) { return r.submission->launch.directory; }, jobs},
};
// clang-format on

}  // namespace

std::string AccountingField::text_for(const AccountingRow& row) const {
    return text == nullptr || of == (row.step != nullptr ? Of::jobs : Of::steps) ? "" : text(row);
}

std::span<const AccountingField> accounting_fields() {
    return table;
}

}  // namespace gemello

#include "slurm/sreport_usage.h"

#include <algorithm>

#include "slurm/job_view.h"

namespace gemello {
namespace {

void add_tres_seconds(TresSeconds& sum, const TresCounts& counts, std::int64_t seconds) {
    for (const auto& [name, count] : counts) sum[name] += count * seconds;
}

/// A node is billed at the most that any of its partitions asks for the whole of it.
TresCounts tres_of_node(const Machine& machine, NodeIndex node) {
    const Resources& parts = machine.type_of(node).slurm.tres;
    TresCounts counts;
    for (const Partition& partition : machine.partitions) {
        if (!partition.nodes.contains(node)) continue;
        counts["billing"] = std::max(counts["billing"], static_cast<std::int64_t>(billing(machine, partition, parts)));
        for (std::size_t tres = 0; tres < resource_count(machine); ++tres) {
            // Counted in bytes, these would overflow within hours.
            if (tres < Tres::first_gres || parts[tres] < (1 << 20)) counts[tres_name(machine, tres)] = parts[tres];
        }
    }
    return counts;
}

}  // namespace

PeriodUsage::PeriodUsage(const AccountDirectory& directory, const Listing& history, Instant from, Instant to) {
    const Machine& machine = directory.machine;
    const Instant now = directory.status.time;
    const auto within = [&](Instant first, std::optional<Instant> last) {
        return std::max(std::min({last.value_or(now), now, to}) - std::max(first, from), Seconds(0)).count();
    };
    for (NodeIndex node = 0; node < machine.nodes.size(); ++node)
        add_tres_seconds(size, tres_of_node(machine, node), 1);
    for (const auto& [name, note] : directory.status.operations.nodes) {
        const auto node = machine.nodes.find(name);
        if (node && (note.down || note.drain))
            add_tres_seconds(down, tres_of_node(machine, *node), within(note.time, now));
    }
    DirectoryEntries tree = directory.associations();
    for (const DirectoryEntry& entry : tree) by_association.try_emplace(key_of_association(entry));
    Instant born = directory.status.started;
    TresSeconds waited;
    const auto count_run = [&](const JobRecord& job) {
        const JobView view{&history.submission_of(job), &job, now};
        born = std::min(born, view.submission->time);
        if (const auto eligible = view.eligible())
            waited["cpu"] += amount(view.terms().tres, "cpu") * within(*eligible, job.start ? job.start : job.end);
        if (!job.start) return;
        const std::int64_t seconds = std::min(within(*job.start, job.end), job.time_run(now).count());
        TresSeconds& own = by_association[key_of_job(*view.submission, by_association)];
        const auto ran = static_cast<double>(job.time_run(now).count());
        if (ran > 0) own["energy"] += static_cast<std::int64_t>(job.joules * static_cast<double>(seconds) / ran);
        for (const auto& [name, count] : job.tres) {
            if (!size.contains(name)) continue;
            allocated[name] += count * seconds;
            own[name] += count * seconds;
        }
    };
    for (const JobRecord& job : history.jobs) count_run(job);
    for (const EarlierRun& run : history.earlier) count_run(run.job);

    add_tres_seconds(reported, size, within(born, now));
    for (const auto& [name, whole] : reported) {
        const std::int64_t unused = std::max<std::int64_t>(whole - allocated[name] - down[name], 0);
        planned[name] = std::min(unused, waited[name]);
        idle[name] = unused - planned[name];
    }
    std::ranges::reverse(tree);
    for (const DirectoryEntry& entry : tree)
        add_tres_seconds(by_association[key_of_parent(entry)], by_association[key_of_association(entry)], 1);
}

}  // namespace gemello

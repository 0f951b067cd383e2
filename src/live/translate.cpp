#include "live/translate.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "live/charges.h"
#include "request/rules.h"

namespace gemello {
namespace {

TresCounts counts_of(const Machine& machine, PartitionId partition, const Resources& resources,
                     const JobRequest& request) {
    TresCounts counts{
        {"billing", static_cast<std::int64_t>(billing(machine, machine.partitions[partition], resources))}};
    for (std::size_t tres = 0; tres < resource_count(machine); ++tres)
        counts[tres_name(machine, tres)] = resources[tres];
    const auto licenses = parse_licenses(machine, request.licenses).value_or(std::vector<std::int64_t>());
    for (std::size_t which = 0; which < licenses.size(); ++which)
        counts["license/" + machine.licenses[which].name] = licenses[which];
    std::erase_if(counts, [](const auto& count) { return count.second == 0; });
    return counts;
}

/// Slurm keeps a list as it was given, repetitions too, and turns it round when it first tries to place the job. The
/// highest tier is then last.
std::string partition_list(const Machine& machine, const Admitted& admitted, const JobRequest& request) {
    std::vector<std::string> names;
    for (const std::string_view name : split(request.partition, ',')) {
        if (const auto known = machine.partitions.find(name)) names.push_back(machine.partitions[*known].name);
    }
    if (!request.held) {
        std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
            return machine.partitions[machine.partitions.find(name).value_or(PartitionId{})].priority_tier;
        });
        std::ranges::reverse(names);
    }
    if (names.empty()) {
        for (const PartitionId partition : admitted.partitions) names.push_back(machine.partitions[partition].name);
    }
    return join(names, ",");
}

/// Neighbours of one type with the same share become one, wherever the scheduler's pools happen to end.
std::vector<Share> joined(const Machine& machine, const std::vector<Share>& shares) {
    std::vector<Share> result;
    for (const Share& share : shares) {
        if (!result.empty() && machine.type_of(result.back().nodes.first).nodes.contains(share.nodes.first)) {
            Share continued = result.back();
            continued.nodes = {continued.nodes.end, share.nodes.end};
            if (continued == share) {
                result.back().nodes.end = share.nodes.end;
                continue;
            }
        }
        result.push_back(share);
    }
    return result;
}

}  // namespace

void fill_in_defaults(const Machine& machine, JobRequest& request) {
    const Scheduling& scheduling = machine.scheduling;
    request.requeue = request.requeue.value_or(scheduling.requeue);
    if (request.switches > 0)
        request.switch_wait = std::min(request.switch_wait.value_or(forever), scheduling.max_switch_wait);
}

JobTerms terms_of(const Machine& machine, const Admitted& admitted, const JobRequest& request) {
    // Slurm keeps memory for each GPU apart, and shows the partition's default beside it.
    const bool per_gpu = admitted.memory_per == MemoryPer::gpu;
    const std::int64_t default_mib = machine.partitions[admitted.partitions.front()].default_memory_per_cpu_mib;
    return {.account = admitted.account,
            .qos = machine.qos[admitted.qos].name,
            .partitions = partition_list(machine, admitted, request),
            .time_limit = admitted.time_limit,
            .tres = counts_of(machine, admitted.partitions.back(), admitted.requested, request),
            .tasks = admitted.tasks,
            .cpus_per_task = admitted.cpus_per_task,
            .min_cpus_per_node = admitted.min_cpus_per_node,
            .memory_per = per_gpu ? MemoryPer::cpu : admitted.memory_per,
            .memory_mib = per_gpu ? default_mib : admitted.memory_mib,
            .exclusive = admitted.exclusive,
            .max_nodes = admitted.max_nodes,
            .nodes = request.held ? admitted.estimated_nodes : admitted.nodes,
            .cpus = admitted.cpus};
}

void note_run(const Machine& machine, const Run& run, const JobRequest& request, JobRecord& job) {
    job.state = JobState::running;
    job.start = run.start;
    job.partition = machine.partitions[run.partition].name;
    job.qos = machine.qos[run.qos].name;
    job.time_limit = run.time_limit;
    job.nodelist = machine.nodes.hostlist(run.allocation.nodes());
    job.tres = counts_of(machine, run.partition, run.allocation.total, request);
    for (const Share& share : joined(machine, run.allocation.shares)) {
        job.holdings.push_back({machine.nodes.hostlist(NodeSet(share.nodes)), share.tasks, share.cpus, share.memory_mib,
                                share.gpu_devices});
    }
}

std::optional<Run> run_of(const Machine& machine, const JobRecord& job) {
    const auto partition = machine.partitions.find(job.partition);
    const auto qos = machine.qos.find(job.qos);
    if (!job.start || !partition || !qos) return std::nullopt;
    Run run{job.id, *partition, *qos, *job.start, job.time_limit};
    run.allocation.total = resources_of(machine, job.tres);
    try {
        for (const Holding& held : job.holdings) {
            const NodeSet nodes = machine.nodes.parse(held.nodes);
            for (const NodeRange range : nodes.ranges()) {
                run.allocation.shares.push_back({range, held.tasks, held.cpus, held.memory_mib, held.gpu_devices});
            }
        }
    } catch (const Error&) {
        return std::nullopt;
    }
    return run;
}

}  // namespace gemello

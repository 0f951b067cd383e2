#include "trace/job_sizes.h"

#include <algorithm>
#include <limits>
#include <set>

#include "trace/sacct_values.h"

namespace gemello {
namespace {

std::int64_t cores_of(const Allocatable& type) {
    return std::int64_t{type.sockets} * type.cores_per_socket;
}

/// The parts of a node that jobs ask for: the cores that go with 1, 2, 4... GPUs, or else 1, 2, 4... cores.
std::set<std::int64_t> core_counts(const Allocatable& type, bool by_gpu) {
    const std::int64_t units = by_gpu ? type.tres[Tres::gpu] : cores_of(type);
    std::set<std::int64_t> counts;
    for (std::int64_t some = 1; 2 * some <= units; some *= 2) counts.insert(cores_of(type) * some / units);
    counts.erase(0);
    return counts;
}

/// 1, 2, 3, 4, 6, 8, 12..., and the least sizes, in case the rules leave only a narrow range.
std::set<NodeCount> node_counts(NodeCount most, const Partition& partition, const Qos& qos) {
    std::set<NodeCount> counts{most, partition.min_nodes};
    counts.insert(static_cast<NodeCount>(std::min<std::int64_t>(qos.limits.min_per_job[Tres::node], most)));
    for (NodeCount count = 1; count <= most; count *= 2) counts.insert({count, count + count / 2});
    std::erase_if(counts, [&](NodeCount count) { return count < 1 || count > most; });
    return counts;
}

}  // namespace

std::vector<JobSize> SizeSurvey::sizes(const JobRequest& request, const Partition& partition, const Qos& qos,
                                       const Allocatable& type, NodeCount nodes) {
    std::vector<JobSize> found;
    const auto add = [&](NodeCount count, std::int64_t cores) {
        if (const auto size = fit(request, partition, type, count, cores)) found.push_back(*size);
    };
    const bool has_gpus = type.tres[Tres::gpu] > 0;
    if (!partition.exclusive) {
        for (const std::int64_t cores : core_counts(type, has_gpus)) add(1, cores);
    }
    // Wider jobs are rare on real machines, since the nodes stand idle while they drain for one.
    const NodeCount fair_width = std::max(2, nodes / 8);
    for (const NodeCount count : node_counts(nodes, partition, qos)) {
        if (count <= fair_width || found.empty()) add(count, cores_of(type));
    }
    if (found.empty()) {
        for (const std::int64_t cores : core_counts(type, false)) add(1, cores);
    }
    return found;
}

std::optional<JobSize> SizeSurvey::fit(const JobRequest& request, const Partition& partition, const Allocatable& type,
                                       NodeCount nodes, std::int64_t cores) {
    // A job takes GPUs and memory in step with its cores, so that what it leaves of a node is of use to others.
    const std::int64_t cpus = cores * type.threads_per_core;
    const std::int64_t gpus = (type.tres[Tres::gpu] * (cores + 1) - 1) / cores_of(type);
    std::int64_t memory = type.tres[Tres::memory] / cores_of(type) * cores;
    for (const std::int64_t per_cpu : {partition.default_memory_per_cpu_mib, partition.max_memory_per_cpu_mib}) {
        if (per_cpu > 0 && per_cpu < memory / cpus) memory = per_cpu * cpus;
    }
    JobSize size;
    size.asked[Tres::node] = nodes;
    size.asked[Tres::cpu] = nodes * cpus;
    for (const std::int64_t node_gpus : {std::min(gpus, type.tres[Tres::gpu]), std::int64_t{0}}) {
        size.asked[Tres::gpu] = nodes * node_gpus;
        for (const std::int64_t node_memory : {memory, memory / 4}) {
            size.asked[Tres::memory] = nodes * node_memory;
            for (const std::int64_t minutes : usual_limits) {
                size.longest = std::chrono::minutes(minutes);
                if (const auto admitted = route(request, size)) {
                    size.held_cpus = admitted->shape->least[Tres::cpu];
                    return size;
                }
            }
        }
    }
    return std::nullopt;
}

std::optional<Route> SizeSurvey::route(JobRequest request, const JobSize& size) {
    const Resources& asked = size.asked;
    if (asked[Tres::cpu] > std::numeric_limits<std::int32_t>::max()) return std::nullopt;
    // The very geometry that a replay will read from the job's row.
    JobTotals{asked[Tres::node], asked[Tres::cpu], asked[Tres::gpu], {asked[Tres::memory]}}.shape(request.geometry);
    request.time_limit = size.longest;
    if (admission_.admit(request, routes_)) return std::nullopt;
    const Route& only = routes_.front();
    if (!only.barred.empty() || !only.terms->breach(only.shape->least, size.longest, false).empty())
        return std::nullopt;
    return only;
}

}  // namespace gemello

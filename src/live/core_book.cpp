#include "live/core_book.h"

#include <algorithm>

#include "base/hostlist.h"
#include "machine/machine.h"
#include "placement/core_choice.h"
#include "placement/cpu_list.h"

namespace gemello {
namespace {

std::int32_t most_gpu_tasks(const Submission& submission, const Holding& holding, const NodeTopology& node) {
    const Geometry& geometry = submission.request.geometry;
    if (holding.gpu_devices == 0) return 0;
    const bool one_each = geometry.tasks == std::max(geometry.min_nodes, 1);
    if (geometry.tasks_per_node > 0 || one_each || (geometry.tasks > 0 && geometry.max_nodes == 1))
        return holding.tasks;
    return geometry.gpus_per_task > 0 ? static_cast<std::int32_t>(node.gpu_domains.size()) / geometry.gpus_per_task : 0;
}

CoreWish core_wish(const Submission& submission, const Holding& holding, const NodeTopology& node) {
    const Geometry& geometry = submission.request.geometry;
    return {.cores = holding.cpus / node.threads_per_core,
            .tasks = holding.tasks,
            .cpus_per_task = submission.terms.cpus_per_task,
            .threads_per_core = geometry.threads_per_core,
            .tasks_per_socket = geometry.tasks_per_socket,
            .sockets = read_distribution(submission.launch.distribution).socket_pace(),
            .gpu_tasks = most_gpu_tasks(submission, holding, node)};
}

}  // namespace

void CoreBook::assign(const Machine& machine, const Submission& submission, JobRecord& job) {
    const auto topologies = topologies_of(machine, job);
    const std::vector<Holding> counted = std::exchange(job.holdings, {});
    for (std::size_t position = 0; position < counted.size(); ++position) {
        const Holding& holding = counted[position];
        const NodeTopology& node = topologies[position];
        if (holding.cpus >= node.cpus()) {
            job.holdings.push_back(holding);
            continue;
        }
        const CoreWish wish = core_wish(submission, holding, node);
        // Neighbours that get the same cores stay one holding.
        std::vector<std::pair<std::string, std::vector<std::string>>> runs;
        for (std::string& name : expand_hostlist(holding.nodes)) {
            auto& jobs = by_node_[name];
            CpuList free = read_cpu_ids("", node.cpus());
            for (const auto& [other, cpus] : jobs) free = cpus_without(free, cpus);
            const std::string ids = cpu_ids_of(jobs[job.id] = choose_job_cpus(node, free, wish));
            if (runs.empty() || runs.back().first != ids) runs.push_back({ids, {}});
            runs.back().second.push_back(std::move(name));
        }
        for (auto& [ids, names] : runs) {
            job.holdings.push_back(holding);
            job.holdings.back().nodes = compress_hostlist(names);
            job.holdings.back().cpu_ids = std::move(ids);
        }
    }
}

void CoreBook::restore(const Machine& machine, const JobRecord& job) {
    const auto topologies = topologies_of(machine, job);
    for (std::size_t position = 0; position < topologies.size(); ++position) {
        const Holding& holding = job.holdings[position];
        if (holding.cpus >= topologies[position].cpus()) continue;
        for (const std::string& name : expand_hostlist(holding.nodes))
            by_node_[name][job.id] = read_cpu_ids(holding.cpu_ids, holding.cpus);
    }
}

void CoreBook::release(const JobRecord& job) {
    if (by_node_.empty()) return;
    for (const NodePart& part : node_parts(job)) {
        const auto node = by_node_.find(part.name);
        if (node != by_node_.end() && node->second.erase(job.id) > 0 && node->second.empty()) by_node_.erase(node);
    }
}

const NodeType& node_type_of(const Machine& machine, const Holding& holding) {
    return machine.type_of(machine.nodes.parse(holding.nodes).ranges().front().first);
}

std::vector<NodeTopology> topologies_of(const Machine& machine, const JobRecord& job) {
    std::vector<NodeTopology> topologies;
    topologies.reserve(job.holdings.size());
    for (const Holding& holding : job.holdings) topologies.push_back(topology_of(node_type_of(machine, holding)));
    return topologies;
}

}  // namespace gemello

#include "slurm/step_placement.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/ids.h"
#include "live/step_layout.h"
#include "request/command_line.h"

namespace gemello {
namespace {

std::vector<std::vector<std::int32_t>> ranks_by_node(const StepPart& part) {
    const std::vector<std::string>& arbitrary = part.options.step.arbitrary_nodes;
    const std::vector<NodePart>& nodes = part.step.nodes;
    if (arbitrary.empty()) return assign_ranks(nodes, part.options.step.plane);
    std::vector<std::vector<std::int32_t>> ranks(nodes.size());
    for (std::int32_t rank = 0; rank < std::ssize(arbitrary); ++rank) {
        ranks.at(std::ranges::find(nodes, arbitrary[rank], &NodePart::name) - nodes.begin()).push_back(rank);
    }
    return ranks;
}

CpuTerms cpu_terms(const StepPart& part) {
    const Geometry& own = part.options.request.geometry;
    const Geometry& job = part.news.submission.request.geometry;
    return {.binding = cpu_binding_of(part.options),
            .distribution = read_distribution(part.options.launch.distribution),
            .cpus_per_task = std::max(own.cpus_per_task, 1),
            .threads_per_core = threads_per_core_of(part),
            .tasks_per_core = own.tasks_per_core > 0 ? own.tasks_per_core : job.tasks_per_core,
            .tasks_per_socket = own.tasks_per_socket > 0 ? own.tasks_per_socket : job.tasks_per_socket};
}

TaskCpus task_cpus(const StepPart& part, const NodePart& node, const NodeTopology& topology, const CpuTerms& terms) {
    // Without a plugin that binds, Slurm only passes the request on.
    if (!part.news.site.binds_tasks) return {std::vector(node.tasks, cpus_of(node)), terms.binding};
    try {
        return bind_cpus(topology, cpus_of(node), node.tasks, terms);
    } catch (const BindingRefused& refusal) {
        constexpr int refused_binding_status = 192;
        throw SlurmError(fmt::format("{0}\nTask launch for StepId={1}.{2} failed on node {3}: {4}\n"
                                     "Application launch failed: {4}",
                                     refusal.what(), index(part.step.job), part.step.id, node.name,
                                     "Unable to satisfy cpu bind request"),
                         refused_binding_status);
    }
}

}  // namespace

std::vector<PlacedNode> place_tasks(const StepPart& part) {
    const std::vector<HeldNode> job = held_nodes(part.news.job, part.news.topologies);
    const CpuTerms terms = cpu_terms(part);
    auto ranks = ranks_by_node(part);
    const GpuBinding asked = gpu_binding_of(part.options);
    std::vector<PlacedNode> placed;
    // A step's nodes are in its job's order.
    auto held = job.begin();
    for (const NodePart& node : part.step.nodes) {
        held = std::ranges::find(held, job.end(), node.name, &HeldNode::name);
        TaskCpus cpus = task_cpus(part, node, held->topology, terms);
        // Slurm does not bind a task that is alone on its node.
        GpuBinding gpu_binding = node.tasks > 1 ? asked : GpuBinding{};
        auto gpus = bind_gpus(held->topology, node.gpu_devices, cpus.of_task, gpu_binding, part.news.site.binds_tasks);
        placed.push_back({node.name, held->topology, cpus_of(*held), node.gpu_devices, std::move(gpu_binding),
                          std::move(ranks[placed.size()]), std::move(cpus), std::move(gpus)});
    }
    return placed;
}

}  // namespace gemello

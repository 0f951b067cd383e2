#include "slurm/step_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {
namespace {

std::int32_t job_node_count(const StepPart& part) {
    return static_cast<std::int32_t>(amount(part.news.job.tres, "node"));
}

/// A step of its own job takes all of it.
Geometry whole_job(const StepPart& part) {
    const Geometry& asked = part.options.request.geometry;
    Geometry geometry{.min_nodes = job_node_count(part),
                      .max_nodes = job_node_count(part),
                      .tasks = asked.tasks,
                      .cpus_per_task = asked.cpus_per_task,
                      .tasks_per_node = asked.tasks_per_node,
                      .gpus_per_task = asked.gpus_per_task,
                      .overcommit = asked.overcommit};
    if (asked.tasks == 0 && asked.gpus_per_task > 0) geometry.tasks = asked.gpus / asked.gpus_per_task;
    return geometry;
}

/// The plain variables repeat the options of a heterogeneous job's first component, and not of the one in use.
void inherit_from_component(Geometry& geometry, const StepPart& part) {
    const JobOptions& options = part.options;
    const Geometry& job = part.news.submission.request.geometry;
    if (!options.stated("ntasks")) geometry.tasks = job.tasks;
    if (!options.stated("ntasks-per-node")) geometry.tasks_per_node = job.tasks_per_node;
    if (!options.stated("gpus-per-task")) geometry.gpus_per_task = job.gpus_per_task;
    if (!options.stated("gres") && !options.stated("gpus-per-node")) geometry.gpus_per_node = job.gpus_per_node;
    if (!options.stated("nodes")) {
        geometry.min_nodes = geometry.max_nodes =
            geometry.tasks > 0 ? std::min(geometry.tasks, job_node_count(part)) : job_node_count(part);
    }
    if (options.stated("mem") || options.stated("mem-per-cpu")) return;
    geometry.memory_per = job.memory_per;
    geometry.memory_mib = job.memory_mib;
}

/// In a job, variables repeat the job's options, and yield where the step's own contradict them.
Geometry part_of_job(const StepPart& part) {
    const JobOptions& options = part.options;
    Geometry geometry = options.request.geometry;
    if (part.news.submission.het_size > 0) inherit_from_component(geometry, part);
    const bool gpus_per_node_stated = options.stated("gres") || options.stated("gpus-per-node");
    if (!options.stated("gpus")) geometry.gpus = 0;
    if (!gpus_per_node_stated && (geometry.gpus > 0 || options.stated("gpus-per-task"))) geometry.gpus_per_node = 0;
    if (!options.stated("gpus-per-task") && (geometry.gpus > 0 || gpus_per_node_stated)) geometry.gpus_per_task = 0;
    return geometry;
}

void check_gpu_type(const StepPart& part, const Geometry& geometry) {
    const std::string& of_job = part.news.submission.request.geometry.gpu_type;
    if (geometry.gpu_type.empty() || of_job.empty() || geometry.gpu_type == of_job) return;
    throw SlurmError(
        fmt::format("Step requested GRES (gpu:{}) not found in the job\nUnable to create step for job {}: {}",
                    geometry.gpu_type, index(part.news.job.id), Refusal{Refusal::Code::invalid_gres}.message()));
}

void check_relative(const StepPart& part, const Geometry& geometry) {
    const JobOptions& options = part.options;
    if (options.find("relative") == nullptr) return;
    if (!geometry.nodelist.empty() || !geometry.exclude.empty()) {
        throw SlurmError("-r,--relative not allowed with -w,--nodelist or -x,--exclude.");
    }
    if (options.step.relative <= job_node_count(part) - std::max(geometry.min_nodes, 1)) return;
    throw SlurmError(fmt::format("--relative and {} option incompatible with count of allocated nodes ({}+{}>{})",
                                 options.stated("nodes") ? "--nodes" : "SLURM_JOB_NUM_NODES", options.step.relative,
                                 geometry.min_nodes, job_node_count(part)));
}

void exclude_nodes(const StepPart& part, Geometry& geometry, const std::vector<std::string>& taken) {
    if (geometry.exclude.empty() && taken.empty()) return;
    auto excluded = expand_hostlist(geometry.exclude);
    excluded.insert(excluded.end(), taken.begin(), taken.end());
    geometry.exclude = compress_hostlist(excluded);
    const std::set<std::string> barred(excluded.begin(), excluded.end());
    const auto left = std::ranges::count_if(node_parts(part.news.job),
                                            [&](const NodePart& node) { return !barred.contains(node.name); });
    if (left >= std::max(geometry.min_nodes, 1)) return;
    if (!taken.empty()) {
        throw SlurmError(fmt::format(
            "Allocation failure of {} nodes: job size of {}, already allocated {} nodes to previous components.",
            std::max(geometry.min_nodes, 1), job_node_count(part), taken.size()));
    }
    if (left == 0) throw SlurmError("Hostlist is empty!  Can't run job.");
    throw SlurmError(fmt::format("Only allocated {} nodes asked for {}\nAre required nodes explicitly excluded?", left,
                                 geometry.min_nodes));
}

void fit_node_list(const StepPart& part, Geometry& geometry) {
    const std::vector<std::string>& arbitrary = part.options.step.arbitrary_nodes;
    if (!arbitrary.empty()) {
        const std::set<std::string> distinct(arbitrary.begin(), arbitrary.end());
        geometry.nodelist = compress_hostlist(std::vector(distinct.begin(), distinct.end()));
        geometry.min_nodes = geometry.max_nodes = static_cast<std::int32_t>(distinct.size());
        geometry.tasks = static_cast<std::int32_t>(arbitrary.size());
        geometry.tasks_per_node = 0;
        return;
    }
    auto named = expand_hostlist(geometry.nodelist);
    if (geometry.max_nodes == 0 || std::ssize(named) <= geometry.max_nodes) return;
    say(
        fmt::format("srun: error: Required nodelist includes more nodes than permitted by max-node count ({} > {}). "
                    "Eliminating nodes from the nodelist.",
                    named.size(), geometry.max_nodes));
    named.resize(geometry.max_nodes);
    geometry.nodelist = compress_hostlist(named);
}

}  // namespace

StepRequest step_request(const StepPart& part, const std::vector<std::string>& taken) {
    const Geometry& asked = part.options.request.geometry;
    const StepOptions& step = part.options.step;
    StepRequest request{.geometry = part.own_job ? whole_job(part) : part_of_job(part),
                        .pack = step.pack,
                        .arbitrary_nodes = step.arbitrary_nodes};
    Geometry& geometry = request.geometry;
    if (geometry.tasks == 0 && asked.tasks_per_gpu > 0) {
        const std::int64_t gpus = geometry.gpus > 0 ? geometry.gpus : amount(part.news.job.tres, "gres/gpu");
        geometry.tasks = static_cast<std::int32_t>(gpus * asked.tasks_per_gpu);
    }
    const std::int32_t most_nodes = geometry.max_nodes > 0 ? geometry.max_nodes : job_node_count(part);
    if (geometry.tasks > std::int64_t{geometry.tasks_per_node} * most_nodes) geometry.tasks_per_node = 0;
    if (!part.own_job) {
        check_gpu_type(part, geometry);
        check_relative(part, geometry);
        exclude_nodes(part, geometry, taken);
        request.relative = step.relative;
        request.exact = step.exact || geometry.exclusive || geometry.cpus_per_task > 0;
        request.overlap = step.overlap;
        request.no_gpus = step.no_gpus;
    }
    fit_node_list(part, geometry);
    return request;
}

std::string distribution_of(const StepPart& part) {
    const JobOptions& options = part.options;
    if (!options.step.arbitrary_nodes.empty()) return "arbitrary";
    if (const GivenOption* given = options.find("distribution"); given != nullptr && !given->value.starts_with('*')) {
        if (to_lower(given->value).starts_with("plane")) return "plane";
        return options.step.plane == 0 ? "block" : "cyclic";
    }
    const Geometry& geometry = options.request.geometry;
    const std::int32_t nodes = geometry.min_nodes > 0 ? geometry.min_nodes : job_node_count(part);
    const bool one_each = geometry.tasks > 0 ? geometry.tasks <= nodes : geometry.tasks_per_node <= 1;
    return one_each && (!part.own_job || geometry.memory_per != MemoryPer::unset) ? "cyclic" : "block";
}

}  // namespace gemello

#include "slurm/step_request.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/complaints.h"
#include "request/command_line.h"
#include "slurm/commands.h"

namespace gemello {
namespace {

std::int32_t job_node_count(const StepPart& part) {
    return static_cast<std::int32_t>(amount(part.news.job.tres, "node"));
}

/// A step of its own job takes all its nodes.
Geometry whole_job(const StepPart& part) {
    const Geometry& asked = part.options.request.geometry;
    Geometry geometry{.min_nodes = job_node_count(part),
                      .max_nodes = job_node_count(part),
                      .tasks = asked.tasks,
                      .cpus_per_task = asked.cpus_per_task,
                      .tasks_per_node = asked.tasks_per_node,
                      .gpus_per_task = asked.gpus_per_task,
                      .cpus_per_gpu = asked.cpus_per_gpu,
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

/// An exclusive job holds all the GPUs of its nodes, but a step that names none has only those that the job named.
void inherit_named_gpus(StepRequest& request, const StepPart& part) {
    const Submission& job = part.news.submission;
    Geometry& geometry = request.geometry;
    const Geometry& named = job.request.geometry;
    if (!job.terms.exclusive || std::max({geometry.gpus, geometry.gpus_per_node, geometry.gpus_per_task}) > 0) return;
    if (std::max({named.gpus_per_socket, named.gpus_per_task, named.tasks_per_gpu}) > 0) return;
    geometry.gpus_per_node = named.gpus_per_node;
    // A total means something only to a step on all the nodes.
    if (named.gpus_per_node == 0 && (part.own_job || job_node_count(part) == 1)) geometry.gpus = named.gpus;
    request.no_gpus = request.no_gpus || std::max(named.gpus, named.gpus_per_node) == 0;
}

void check_gpu_type(const StepPart& part, const Geometry& geometry) {
    const std::string& of_job = part.news.submission.request.geometry.gpu_type;
    if (geometry.gpu_type.empty() || of_job.empty() || geometry.gpu_type == of_job) return;
    throw SlurmError(
        fmt::format("Step requested GRES (gpu:{}) not found in the job\nUnable to create step for job {}: {}",
                    geometry.gpu_type, index(part.news.job.id), Refusal{Refusal::Code::invalid_gres}.message()));
}

void check_threads(const StepPart& part, const Geometry& geometry) {
    const std::int32_t of_job = part.news.submission.request.geometry.threads_per_core;
    if (of_job == 0 || geometry.threads_per_core <= of_job) return;
    throw SlurmError(
        fmt::format("Unable to create step for job {}: {}", index(part.news.job.id), complaint::too_many_threads));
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

/// Packed tasks leave nodes empty only if the job has as many CPUs on each, and the step does not count the nodes.
void free_to_pack(const StepPart& part, Geometry& geometry) {
    if (part.options.stated("nodes")) return;
    const std::vector<Holding>& holdings = part.news.job.holdings;
    const bool even = std::ranges::adjacent_find(holdings, std::not_equal_to(), &Holding::cpus) == holdings.end();
    if (even) geometry.min_nodes = std::min(geometry.min_nodes, 1);
    if (geometry.tasks > 0) geometry.tasks_per_node = 0;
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
                        .arbitrary_nodes = step.arbitrary_nodes,
                        .distribution = part.options.launch.distribution};
    Geometry& geometry = request.geometry;
    geometry.threads_per_core = threads_per_core_of(part);
    if (geometry.tasks == 0 && asked.tasks_per_gpu > 0) {
        const std::int64_t gpus = geometry.gpus > 0 ? geometry.gpus : amount(part.news.job.tres, "gres/gpu");
        geometry.tasks = static_cast<std::int32_t>(gpus * asked.tasks_per_gpu);
    }
    const std::int32_t most_nodes = geometry.max_nodes > 0 ? geometry.max_nodes : job_node_count(part);
    if (geometry.tasks > std::int64_t{geometry.tasks_per_node} * most_nodes) geometry.tasks_per_node = 0;
    // A job's only step has all its CPUs, unless the step counts its own.
    const bool counts_cpus = !part.own_job || geometry.cpus_per_task > 0 || geometry.tasks > 0;
    request.exact = counts_cpus && (step.exact || asked.exclusive || geometry.cpus_per_task > 0);
    if (!part.own_job) {
        check_gpu_type(part, geometry);
        check_threads(part, geometry);
        check_relative(part, geometry);
        exclude_nodes(part, geometry, taken);
        request.relative = step.relative;
        if (step.pack) free_to_pack(part, geometry);
        request.overlap = step.overlap;
        request.no_gpus = step.no_gpus;
    }
    inherit_named_gpus(request, part);
    fit_node_list(part, geometry);
    return request;
}

std::int32_t threads_per_core_of(const StepPart& part) {
    const std::int32_t own = part.options.request.geometry.threads_per_core;
    return own > 0 ? own : part.news.submission.request.geometry.threads_per_core;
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

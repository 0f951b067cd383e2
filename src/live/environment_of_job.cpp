#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/ids.h"
#include "base/text.h"
#include "live/environment.h"
#include "live/step_layout.h"
#include "placement/cpu_list.h"
#include "request/notation.h"
#include "request/option_checks.h"

namespace gemello {
namespace {

void describe_tasks(Environment& environment, const Submission& submission, const std::vector<NodePart>& nodes) {
    const Geometry& geometry = submission.request.geometry;
    std::vector<std::int32_t> cpus;
    std::vector<std::int32_t> tasks;
    for (const NodePart& node : nodes) {
        cpus.push_back(node.cpus);
        const std::int32_t room = std::max(node.cpus / submission.terms.cpus_per_task, 1);
        tasks.push_back(geometry.tasks_per_node > 0 ? geometry.tasks_per_node : room);
    }
    // With `--ntasks-per-node`, Slurm shows that count for each node even where it makes more than `--ntasks`.
    if (geometry.tasks > 0 && geometry.tasks_per_node == 0) tasks = deal_tasks(geometry.tasks, tasks);
    environment.set("SLURM_JOB_CPUS_PER_NODE", format_counts(cpus));
    environment.set("SLURM_TASKS_PER_NODE", format_counts(tasks));
    if (geometry.tasks == 0 && geometry.tasks_per_node == 0) return;
    const std::int64_t given = submission.batch ? tasks_known_to_command(geometry) : 0;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) {
        environment.set(name, given > 0 ? given : std::accumulate(tasks.begin(), tasks.end(), 0));
    }
}

void describe_memory(Environment& environment, const Submission& submission) {
    constexpr std::array<const char*, 4> names{"", "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_MEM_PER_GPU"};
    for (const char* name : names) environment.unset(name);
    const Geometry& geometry = submission.request.geometry;
    // Only a batch script is told of memory that it got by default.
    if (!submission.batch && geometry.memory_per == MemoryPer::unset) return;
    const bool per_gpu = geometry.memory_per == MemoryPer::gpu;
    const MemoryPer per = per_gpu ? MemoryPer::gpu : submission.terms.memory_per;
    const std::int64_t mib = per_gpu ? geometry.memory_mib : submission.terms.memory_mib;
    if (mib > 0 && per != MemoryPer::unset) environment.set(names[index(per)], mib);
}

}  // namespace

void describe_job(Environment& environment, const std::string& cluster, const Submission& submission,
                  const JobRecord& job) {
    const auto nodes = node_parts(job);
    const JobRequest& request = submission.request;
    for (const std::string& entry : submission.variables) environment.put(entry);
    for (const char* name : {"SLURM_JOB_ID", "SLURM_JOBID"}) environment.set(name, index(job.id));
    for (const char* name : {"SLURM_JOB_NODELIST", "SLURM_NODELIST"}) environment.set(name, job.nodelist);
    for (const char* name : {"SLURM_JOB_NUM_NODES", "SLURM_NNODES"}) environment.set(name, nodes.size());
    environment.set("SLURM_CLUSTER_NAME", cluster);
    environment.set("SLURM_JOB_ACCOUNT", submission.terms.account);
    environment.set("SLURM_JOB_NAME", request.name);
    environment.set("SLURM_JOB_PARTITION", job.partition);
    environment.set("SLURM_JOB_QOS", job.qos);
    environment.set("SLURM_NODE_ALIASES", "(null)");
    environment.set("SLURM_SUBMIT_DIR", submission.directory);
    environment.set("SLURM_SUBMIT_HOST", submission.host);
    describe_tasks(environment, submission, nodes);
    describe_memory(environment, submission);
    if (!job.task) return;
    environment.set("SLURM_ARRAY_JOB_ID", index(job.submission));
    environment.set("SLURM_ARRAY_TASK_ID", *job.task);
    environment.set("SLURM_ARRAY_TASK_COUNT", request.array.tasks.size());
    environment.set("SLURM_ARRAY_TASK_MIN", request.array.tasks.front());
    environment.set("SLURM_ARRAY_TASK_MAX", request.array.tasks.back());
    environment.set("SLURM_ARRAY_TASK_STEP", array_step(request.array.tasks));
}

void describe_components(Environment& environment, const std::string& cluster, const Listing& components) {
    if (components.jobs.size() < 2) return;
    for (const char* name : {"SLURM_HET_SIZE", "SLURM_PACK_SIZE"}) environment.set(name, components.jobs.size());
    std::int64_t tasks = 0;
    for (const JobRecord& job : components.jobs) {
        const Submission& submission = components.submission_of(job);
        Environment own;
        describe_job(own, cluster, submission, job);
        tasks += parse_number(own.get("SLURM_NTASKS").value_or("")).value_or(0);
        for (const char* name : {"SLURM_CLUSTER_NAME", "SLURM_SUBMIT_DIR", "SLURM_SUBMIT_HOST"}) own.unset(name);
        for (const char* name : {"SLURM_JOBID", "SLURM_NODELIST", "SLURM_NNODES", "SLURM_NODE_ALIASES"}) {
            if (submission.batch) own.unset(name);
        }
        for (const std::string_view entry : own.entries) {
            const std::size_t equals = entry.find('=');
            for (const char* kind : {"HET", "PACK"}) {
                environment.put(fmt::format("{}_{}_GROUP_{}{}", entry.substr(0, equals), kind, submission.het_offset,
                                            entry.substr(equals)));
            }
            // `salloc` tells of the whole only its id and its tasks.
            if (!submission.batch && !entry.starts_with("SLURM_JOB_ID=")) environment.unset(entry.substr(0, equals));
        }
    }
    if (components.submissions.front().batch || tasks == 0) return;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) environment.set(name, tasks);
}

void describe_host(Environment& environment, const std::string& cluster, const std::string& user) {
    environment.set("SLURM_JOB_USER", user);
    environment.set("SLURM_JOB_UID", ids_of(user).uid);
    environment.set("SLURM_JOB_GID", ids_of(user).gid);
    // The controller's address and port, and the numbers of Slurm's protocol and of its `cons_tres` plugin.
    environment.set("SLURM_WORKING_CLUSTER", cluster + ":127.0.0.1:6817:9728:109");
}

void describe_node(Environment& environment, const NodePart& node, std::size_t position) {
    environment.set("SLURMD_NODENAME", node.name);
    environment.set("SLURM_TOPOLOGY_ADDR", node.name);
    environment.set("SLURM_TOPOLOGY_ADDR_PATTERN", "node");
    environment.set("SLURM_NODEID", position);
    environment.set("SLURM_CPUS_ON_NODE", node.cpus);
    environment.set("SLURM_PRIO_PROCESS", 0);
    if (!environment.get("TMPDIR")) environment.set("TMPDIR", "/tmp");
    environment.unset("CUDA_VISIBLE_DEVICES");
    environment.unset("SLURM_GPUS_ON_NODE");
    if (node.gpu_devices == 0) return;
    environment.set("CUDA_VISIBLE_DEVICES", device_list(node.gpu_devices));
    environment.set("SLURM_GPUS_ON_NODE", std::popcount(node.gpu_devices));
}

std::string device_list(std::uint64_t devices) {
    return fmt::format("{}", fmt::join(device_numbers_of(devices), ","));
}

}  // namespace gemello

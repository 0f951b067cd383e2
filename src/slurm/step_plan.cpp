#include "slurm/step_plan.h"

#include <fmt/format.h>

#include <bit>

#include "base/hostlist.h"
#include "base/ids.h"
#include "base/text.h"
#include "live/step_layout.h"
#include "request/notation.h"

namespace gemello {
namespace {

void describe_step(Environment& environment, const JobOptions& options, const Step& step, std::int32_t tasks) {
    std::vector<std::string> names;
    std::vector<std::int32_t> counts;
    for (const NodePart& node : step.nodes) {
        names.push_back(node.name);
        counts.push_back(node.tasks);
    }
    for (const std::string& entry : option_variables(options)) environment.put(entry);
    for (const char* name : {"SLURM_STEP_ID", "SLURM_STEPID"}) environment.set(name, step.id);
    environment.set("SLURM_STEP_NODELIST", compress_hostlist(names));
    environment.set("SLURM_STEP_NUM_NODES", names.size());
    environment.set("SLURM_STEP_NUM_TASKS", tasks);
    environment.set("SLURM_STEP_TASKS_PER_NODE", format_counts(counts));
    environment.set("SLURM_LAUNCH_NODE_IPADDR", "127.0.0.1");
    environment.set("SLURM_SRUN_COMM_HOST", "127.0.0.1");
    environment.unset("SLURM_STEP_GPUS");
    if (options.step.preserve_environment) return;
    for (const char* name : {"SLURM_NTASKS", "SLURM_NPROCS"}) environment.set(name, tasks);
    environment.set("SLURM_NNODES", names.size());
    environment.set("SLURM_TASKS_PER_NODE", format_counts(counts));
}

/// The GPUs that the node's task number `local` sees.
std::uint64_t bound_devices(const JobOptions& options, std::uint64_t devices, std::int32_t local) {
    const std::string_view binding = options.step.gpu_bind;
    const std::int32_t count = std::popcount(devices);
    std::vector<std::int32_t> numbers;
    for (const std::string_view text : split(binding.substr(binding.find(':') + 1), ',')) {
        numbers.push_back(parse_number<std::int32_t>(text).value_or(1));
    }
    if (binding.starts_with("map_gpu")) return pick_devices(devices, numbers[local % numbers.size()] % count, 1);
    if (binding.starts_with("single")) return pick_devices(devices, local / numbers.front() % count, 1);
    std::int32_t each = binding.empty() ? options.request.geometry.gpus_per_task : 0;
    if (binding.starts_with("per_task")) each = numbers.front();
    return each == 0 ? devices : pick_devices(devices, local * each % count, each);
}

/// The file for one of a task's streams; empty for `srun`'s own.
std::string stream_file(const std::string& choice, const std::string& directory, const FileNameFacts& facts) {
    if (choice.empty() || equal_ignoring_case(choice, "all")) return "";
    if (equal_ignoring_case(choice, "none")) return "/dev/null";
    if (const auto only = parse_number<std::int32_t>(choice)) return *only == facts.task ? "" : "/dev/null";
    return std::filesystem::path(directory) / expand_file_pattern(choice, facts);
}

TaskLaunch plan_task(const JobOptions& options, const NodePart& node, std::int32_t local, const FileNameFacts& facts) {
    const LaunchOptions& launch = options.launch;
    const auto file = [&](const std::string& choice) {
        return stream_file(options.step.pty ? "0" : choice, launch.directory, facts);
    };
    TaskLaunch task{.rank = facts.task,
                    .variables = {fmt::format("SLURM_PROCID={}", facts.task), fmt::format("SLURM_LOCALID={}", local)},
                    .input = file(launch.input),
                    .output = file(launch.output),
                    .error = file(launch.error.empty() ? launch.output : launch.error)};
    if (node.gpu_devices == 0) return task;
    task.variables.push_back("CUDA_VISIBLE_DEVICES=" + device_list(bound_devices(options, node.gpu_devices, local)));
    task.variables.push_back("SLURM_STEP_GPUS=" + device_list(node.gpu_devices));
    return task;
}

}  // namespace

std::vector<NodeLaunch> plan_step(const JobOptions& options, const std::vector<std::string>& command,
                                  Environment environment, const News& news, const Step& step) {
    const auto ranks = assign_ranks(step.nodes, options.step.plane);
    std::int32_t tasks = 0;
    for (const NodePart& node : step.nodes) tasks += node.tasks;
    // In its job, a step inherits the job's variables, as the script may have changed them.
    if (environment.get("SLURM_JOB_ID") != std::to_string(index(step.job))) {
        describe_job(environment, news.cluster, news.submission, news.job);
    }
    describe_step(environment, options, step, tasks);
    const bool label = options.step.label && !options.step.pty;
    const JobRequest& request = news.submission.request;
    FileNameFacts facts{step.job, news.job.submission, news.job.task, step.id, 0, 0, "", request.user, request.name};

    std::vector<NodeLaunch> launches;
    for (const NodePart& node : step.nodes) {
        const std::vector<std::int32_t>& own = ranks[launches.size()];
        facts.node = node.name;
        facts.node_number = static_cast<std::int32_t>(launches.size());
        describe_node(environment, node, launches.size());
        environment.put(fmt::format("SLURM_GTIDS={}", fmt::join(own, ",")));
        NodeLaunch& launch = launches.emplace_back(
            NodeLaunch{.command = command,
                       .environment = environment.entries,
                       .directory = options.launch.directory,
                       .append = true,
                       .whole_lines = label || (tasks > 1 && !options.step.unbuffered && !options.step.pty),
                       .label_width = label ? static_cast<std::int32_t>(std::to_string(tasks - 1).size()) : 0});
        for (const std::int32_t rank : own) {
            facts.task = rank;
            launch.tasks.push_back(plan_task(options, node, static_cast<std::int32_t>(launch.tasks.size()), facts));
        }
    }
    return launches;
}

}  // namespace gemello

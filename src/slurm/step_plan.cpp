#include "slurm/step_plan.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/ids.h"
#include "base/text.h"
#include "live/gauge.h"
#include "request/command_line.h"
#include "request/notation.h"
#include "slurm/binding_report.h"
#include "slurm/sbcast.h"
#include "slurm/step_environment.h"
#include "slurm/step_placement.h"
#include "slurm/step_programs.h"

namespace gemello {
namespace fs = std::filesystem;
namespace {

fs::path find_program(const std::string& name, const fs::path& directory) {
    const std::string places = name.find('/') == std::string::npos ? ".:" + variable("PATH") : ".";
    for (const std::string_view place : split(places, ':')) {
        fs::path file = directory / place / name;
        if (access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file)) return file;
    }
    throw fatal_error("Can not execute " + name);
}

/// Where the copy is on the node.
std::string broadcast_program(const StepPart& part, std::string place, const std::string& node) {
    const fs::path directory = part.options.launch.directory;
    if (place.empty() || place.ends_with('/'))
        place += fmt::format("slurm_bcast_{}.{}_{}", index(part.step.job), part.step.id, node);
    copy_to_node(part.client.folder(), part.news, node,
                 {find_program(part.options.operands.front(), directory), directory / place, true});
    return directory / place;
}

/// Whether the pattern names the same file for every task and node.
bool is_common(const std::string& pattern, const FileNameFacts& facts) {
    FileNameFacts other = facts;
    other.task = other.node_number = -1;
    other.node = "";
    return expand_file_pattern(pattern, other) == expand_file_pattern(pattern, facts);
}

class Planner {
public:
    explicit Planner(std::span<const StepPart> parts) : parts_(parts) {
        for (const StepPart& part : parts) tasks_ += static_cast<std::int32_t>(part.step.task_count());
        for (const StepPart& part : parts) add(part);
    }

    std::vector<NodePlan> plans;

private:
    void add(const StepPart& part) {
        const JobOptions& options = part.options;
        warn_of_no_binding(part);
        const std::vector<PlacedNode> placed = place_tasks(part);
        const auto tasks = static_cast<std::int32_t>(part.step.task_count());
        std::vector<std::vector<std::string>> programs(tasks);
        if (options.step.multi_prog) programs = read_programs(options.operands, tasks);
        Environment environment = step_environment(part, parts_);
        const JobRequest& request = part.news.submission.request;
        FileNameFacts facts{
            part.step.job, part.news.job.submission, part.news.job.task, part.step.id, 0, 0, "", request.user,
            request.name};
        const auto held = node_parts(part.news.job);
        for (const NodePart& node : part.step.nodes) {
            const PlacedNode& placement = placed[facts.node_number];
            std::vector<std::int32_t> own = placement.ranks;
            for (std::int32_t& rank : own) rank += first_rank_;
            describe_node(environment, node, plans.size());
            describe_cpu_binding(environment, placement.cpus.told);
            // Each task has its own, or none at all with `--gpu-bind=none`.
            environment.unset("CUDA_VISIBLE_DEVICES");
            environment.put(fmt::format("SLURM_GTIDS={}", fmt::join(own, ",")));
            NodeLaunch launch = plan_node(part, node, environment);
            launch.job_memory_mib = std::ranges::find(held, node.name, &NodePart::name)->memory_mib;
            facts.node = node.name;
            for (const std::int32_t rank : own) {
                facts.task = rank;
                TaskLaunch task = plan_streams(options, facts);
                const std::size_t local = launch.tasks.size();
                task.variables = {fmt::format("SLURM_PROCID={}", rank), fmt::format("SLURM_LOCALID={}", local)};
                describe_task_binding(task, part, placement, local);
                task.command = std::move(programs[rank - first_rank_]);
                launch.tasks.push_back(std::move(task));
            }
            plans.push_back({std::move(launch), static_cast<std::size_t>(&part - parts_.data()), first_rank_});
            ++facts.node_number;
        }
        first_rank_ += tasks;
    }

    [[nodiscard]] NodeLaunch plan_node(const StepPart& part, const NodePart& node,
                                       const Environment& environment) const {
        const StepOptions& step = part.options.step;
        const bool label = (step.label || parts_.front().options.step.label) && !step.pty;
        NodeLaunch launch{.command = part.options.operands,
                          .environment = environment.entries,
                          .directory = part.options.launch.directory,
                          .append = true,
                          .whole_lines = label || (tasks_ > 1 && !step.unbuffered),
                          .label_width = label ? static_cast<std::int32_t>(std::to_string(tasks_ - 1).size()) : 0,
                          .node = node.name,
                          .step = fmt::format("{}.{}", index(part.step.job), part.step.id),
                          .memory_mib = node.memory_mib,
                          .task_prolog = step.task_prolog,
                          .task_epilog = step.task_epilog,
                          .gauges = gauge_folder(part.client.folder(), part.step.job, node.name),
                          .relayed = !step.pty,
                          .unbuffered = step.unbuffered};
        if (step.bcast) launch.command.front() = broadcast_program(part, *step.bcast, node.name);
        return launch;
    }

    TaskLaunch plan_streams(const JobOptions& options, const FileNameFacts& facts) {
        const LaunchOptions& launch = options.launch;
        const int writing = O_WRONLY | O_CREAT | (launch.append ? 0 : O_TRUNC);
        const auto file = [&](const std::string& choice, const char* stream, int flags) {
            return stream_file(options.step.pty ? "0" : choice, launch.directory, facts, stream, flags);
        };
        TaskLaunch task{.rank = facts.task,
                        .input = file(launch.input, "stdin", O_RDONLY),
                        .output = file(launch.output, "stdout", writing),
                        .error = file(launch.error.empty() ? launch.output : launch.error, "stderr", writing)};
        // Slurm hands a task such a file, so its two streams keep their order there.
        task.direct = task.output == task.error && !is_common(launch.output, facts) && !options.step.label &&
                      !options.step.unbuffered;
        return task;
    }

    /// The file for one of a task's streams; empty for `srun`'s own.
    std::string stream_file(const std::string& choice, const fs::path& directory, const FileNameFacts& facts,
                            const char* stream, int flags) {
        if (choice.empty() || equal_ignoring_case(choice, "all")) return "";
        if (equal_ignoring_case(choice, "none")) return "/dev/null";
        if (const auto only = parse_number<std::int32_t>(choice); only && *only >= 0 && *only < tasks_) {
            return *only == facts.task ? "" : "/dev/null";
        }
        const std::string name = expand_file_pattern(choice, facts);
        // `srun` itself opens a file that all tasks share, so `--chdir` does not move that one.
        const bool common = is_common(choice, facts);
        std::string path = common ? fs::absolute(name) : directory / name;
        // Once, for tasks on several nodes may share a file. A FIFO's other end must not see it opened twice.
        std::error_code missing;
        if (!opened_.insert(path).second || fs::is_fifo(path, missing) ||
            Fd(open(path.c_str(), flags | O_CLOEXEC, 0666)))
            return path;
        if (common) throw SlurmError(fmt::format("Could not open {} file: {}", stream, std::strerror(errno)));
        throw SlurmError(fmt::format("task {} launch failed: Slurmd could not connect IO", facts.task));
    }

    std::span<const StepPart> parts_;
    std::int32_t tasks_ = 0;
    std::int32_t first_rank_ = 0;
    std::set<std::string> opened_;
};

}  // namespace

std::vector<NodePlan> plan_step(std::span<const StepPart> parts) {
    return Planner(parts).plans;
}

}  // namespace gemello

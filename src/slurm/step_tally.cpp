#include "slurm/step_tally.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "request/notation.h"

namespace gemello {
namespace {

std::string describe_end(int status) {
    if (status == out_of_memory_status) return "Out Of Memory";
    if (!WIFSIGNALED(status)) return fmt::format("Exited with exit code {}", WEXITSTATUS(status));
    return fmt::format("{}{}", strsignal(WTERMSIG(status)), WCOREDUMP(status) ? " (core dumped)" : "");
}

std::string name_tasks(std::vector<std::int32_t> ranks) {
    std::ranges::sort(ranks);
    return fmt::format("task{} {}", ranks.size() > 1 ? "s" : "", format_ranges(ranks));
}

}  // namespace

StepTally::StepTally(std::span<const StepPart> parts, std::span<const NodePlan> plans) : plans_(plans) {
    for (const StepPart& part : parts) ends_.push_back({part.step.job, part.step.id});
    for (std::size_t plan = 0; plan < plans.size(); ++plan) {
        for (const TaskLaunch& task : plans[plan].launch.tasks) tasks_[task.rank] = {plan};
    }
    running_ = tasks_.size();
}

void StepTally::note(const Report& report) {
    const std::int32_t rank = report.rank.value_or(0);
    Task& task = tasks_.at(rank);
    task.status = report.status;
    --running_;
    const NodePlan& plan = plans_[task.plan];
    EndStep& end = ends_[plan.part];
    end.usage.add_tasks(report.usage);
    end.status = worse_status(end.status, report.status);
    end.out_of_memory |= report.out_of_memory;
    if (report.status != 0) untold_[{task.plan, report.status}].push_back(rank - plan.first_rank);
}

std::optional<std::string> StepTally::give_up() {
    std::optional<std::string> node;
    for (const auto& [rank, task] : tasks_) {
        if (task.status) continue;
        EndStep& end = ends_[plans_[task.plan].part];
        end.status = worse_status(end.status, W_EXITCODE(1, 0));
        if (!node) node = plans_[task.plan].launch.node;
    }
    return node;
}

bool StepTally::any_terminated() const {
    return std::ranges::any_of(
        tasks_, [](const auto& task) { return task.second.status == SIGTERM || task.second.status == SIGKILL; });
}

std::vector<std::string> StepTally::take_complaints() {
    std::vector<std::string> lines;
    for (const auto& [where, ranks] : std::exchange(untold_, {})) {
        lines.push_back(
            fmt::format("{}: {}: {}", plans_[where.first].launch.node, name_tasks(ranks), describe_end(where.second)));
    }
    return lines;
}

std::vector<std::string> StepTally::states() const {
    constexpr std::array<std::string_view, 3> words{"running", "exited abnormally", "exited"};
    std::array<std::vector<std::int32_t>, 3> ranks;
    for (const auto& [rank, task] : tasks_) ranks[!task.status ? 0 : *task.status != 0 ? 1 : 2].push_back(rank);
    std::vector<std::string> lines;
    for (std::size_t state = 0; state < words.size(); ++state) {
        if (!ranks[state].empty()) lines.push_back(fmt::format("{}: {}", name_tasks(ranks[state]), words[state]));
    }
    return lines;
}

int worse_status(int earlier, int later) {
    if (later == out_of_memory_status) return later;
    if (WIFSIGNALED(earlier)) return earlier;
    return WIFSIGNALED(later) ? later : std::max(earlier, later);
}

}  // namespace gemello

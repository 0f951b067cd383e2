#include "slurm/step_mpi.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "request/command_line.h"

namespace gemello {

MpiBootstrap bootstrap_of(const StepPart& first, std::span<const NodePlan> plans) {
    // Libraries name their shared memory after it, and other twins of this host have the same steps.
    MpiWorld world{fmt::format("{}.{:x}", plans.front().launch.step, first.step.token)};
    for (const NodePlan& plan : plans) {
        MpiNode& node = world.nodes.emplace_back(MpiNode{plan.launch.node});
        for (const TaskLaunch& task : plan.launch.tasks) node.ranks.push_back(task.rank);
    }
    const StateFolder& folder = first.client.folder();
    const std::filesystem::path scratch = folder.job(first.step.job) / ("pmix." + world.name);
    MpiBootstrap bootstrap(std::move(world), folder, scratch);

    const std::string& asked = first.options.step.mpi;
    const std::vector<std::string> types = asked.empty() ? first.news.site.mpi_default : std::vector{asked};
    if (std::ranges::count(types, "pmi2") > 0) bootstrap.offer_pmi();
    try {
        if (std::ranges::count(types, "pmix") > 0) bootstrap.offer_pmix();
    } catch (const Error& error) {
        if (!asked.empty()) throw SlurmError(fmt::format("mpi/pmix: {}", error.what()));
    }
    return bootstrap;
}

}  // namespace gemello

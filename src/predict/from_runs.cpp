#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/text.h"
#include "machine/watts.h"
#include "predict/models.h"
#include "predict/scaling.h"
#include "predict/timed_runs.h"

namespace gemello {
namespace {

/// How far past the largest timed run the table goes unasked.
constexpr double reach = 4;

/// For a node's worth of parts, at the load that a replay takes.
double assumed_watts(const Team& team) {
    const NodeWatts node(team.type().hardware);
    const PowerSettings& power = team.machine().power;
    const double gpus = team.on_gpus() ? team.ranks() / team.node_shares() / team.type().hardware.gpus : 0;
    return node.idle() - node.gpus.idle + power.cpu_load * (node.cpus.swing + node.memory.swing) +
           gpus * (node.gpus.idle + power.gpu_load * node.gpus.swing);
}

}  // namespace

Prediction predict_from_runs(const Machine& machine, const PredictionQuery& query) {
    if (machine.power.clocks != ClockWish{})
        throw Error("timed runs do not tell what another clock would do; write a profile");
    const TimedRuns timed = read_timed_runs(query.file);
    const ScalingLaw law = fit_scaling_law(timed.runs);
    const Team one(machine, {.node_type = query.node_type, .on_cpus = query.on_cpus}, 1, Team::Parts::for_jobs);
    if (timed.by_gpus && !one.on_gpus())
        throw Error(query.file, 0,
                    fmt::format("its runs are on GPUs, but not those of {}; give --node-type", one.text()));
    const double per_node = timed.by_gpus ? one.ranks() : 1;
    double joules = 0;
    double size_s = 0;
    std::vector<NodeCount> sizes;
    sizes.reserve(timed.runs.size());
    for (const TimedRun& run : timed.runs) {
        sizes.push_back(static_cast<NodeCount>(std::ceil(run.size / per_node)));
        joules += run.joules;
        size_s += run.joules > 0 ? run.size * run.seconds : 0;
    }
    const auto run = [&](const Team& team) {
        const double size = timed.by_gpus ? team.ranks() : team.node_shares();
        const auto [serial_s, parallel_s, overhead_s] = law.parts(size);
        TeamRun outcome{team, {}, joules > 0 ? size * joules / size_s : team.node_shares() * assumed_watts(team)};
        outcome.activity.wait("parallel part", parallel_s);
        outcome.activity.wait("serial part", serial_s);
        outcome.activity.wait("overhead", overhead_s);
        return outcome;
    };
    const auto [fewest, most] = std::ranges::minmax(sizes);
    Prediction prediction =
        scale(machine, query,
              {.name = "the runs of " + legible(std::filesystem::path(query.file).filename().string()),
               .run = run,
               .known_sizes = sizes.size() <= 20 ? sizes : std::vector{fewest, most},
               .fewest = fewest,
               .most = static_cast<NodeCount>(reach * most)});
    prediction.point = {};
    prediction.notes.push_back(fmt::format("On n {} the fit is {}, within {:.1f}% of every run.",
                                           timed.by_gpus ? "GPUs" : "nodes", law.formula(), 100 * law.worst_error));
    if (prediction.scaling && prediction.scaling->rows.back().nodes > most)
        prediction.notes.push_back(fmt::format("Past {} it is extrapolated.", counted(most, "node")));
    if (joules == 0) prediction.notes.emplace_back("The file has no energy, so that is at the machine's assumed load.");
    return prediction;
}

}  // namespace gemello

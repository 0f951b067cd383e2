#include "predict/activity.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/si.h"
#include "machine/watts.h"

namespace gemello {
namespace {

/// Between a processor's idle and its TDP. A core that waits for a message spins; a GPU hardly does.
double load_of(bool gpu, double of_peak, double of_bandwidth) {
    return std::min(1.0, gpu ? 0.05 + of_peak + 0.6 * of_bandwidth : 0.5 + 0.6 * of_peak + 0.25 * of_bandwidth);
}

TeamRun outcome_of(const Team& team, Activity activity) {
    const NodeWatts node(team.type().hardware);
    const double seconds = std::max(activity.seconds, 1e-30);
    const double of_bandwidth = activity.at_bandwidth_s / seconds;
    const double load = load_of(team.on_gpus(), activity.at_peak_s / seconds, of_bandwidth);
    const auto draw = [](NodeWatts::Parts parts, double share, ClockStep step) {
        return parts.idle + share * parts.swing * swing_at(static_cast<double>(step) / full_clock);
    };
    const double host_load = activity.host_load;
    TeamRun outcome{team, std::move(activity)};
    const auto add = [&](const char* name, double watts) {
        outcome.parts.push_back({name, watts * team.node_shares(), "W"});
        outcome.watts += outcome.parts.back().value;
    };
    // Ascend's third GPU is no job's.
    const double held = team.ranks() / team.node_shares() / std::max(team.type().hardware.gpus, 1);
    if (team.on_gpus()) add("GPUs", held * draw(node.gpus, load, team.clocks().gpu));
    add("CPUs", draw(node.cpus, team.on_gpus() ? host_load : load, team.clocks().cpu));
    add("memory modules", draw(node.memory, team.on_gpus() ? host_load : of_bandwidth, full_clock));
    add("boards and switches", node.base);
    return outcome;
}

}  // namespace

void Activity::compute(const Team& team, const Kernel& kernel) {
    const double peak_s = kernel.flops > 0 ? kernel.flops / team.peak(kernel.precision) : 0;
    const Team::Level level = kernel.bytes > 0 ? team.level_for(kernel.working_set) : Team::Level{"memory", 1};
    const double flops_s = peak_s / kernel.flop_efficiency;
    const double bytes_s = kernel.bytes / level.rate / kernel.byte_efficiency;
    const bool by_flops = flops_s >= bytes_s;
    if (flops_s > 0) terms.push_back({by_flops ? "arithmetic" : "arithmetic, hidden", flops_s, "s"});
    if (bytes_s > 0) terms.push_back({by_flops ? level.name + ", hidden" : level.name, bytes_s, "s"});
    seconds += std::max(flops_s, bytes_s);
    at_peak_s += peak_s;
    if (level.name == "memory") at_bandwidth_s += kernel.bytes / level.rate;
}

void Activity::wait(std::string name, double length_s) {
    if (length_s > 0) terms.push_back({std::move(name), length_s, "s"});
    seconds += length_s;
}

Prediction TeamRun::prediction(std::string_view model, const std::string& what) const {
    Prediction result{.subject = what + " on " + team.text(),
                      .terms = activity.terms,
                      .notes = notes,
                      .point = team.point(model),
                      .seconds = activity.seconds,
                      .watts = watts};
    // Of equal ones it takes the first, which is never a hidden one.
    if (!result.terms.empty()) std::ranges::max_element(result.terms, {}, &Prediction::Term::value)->limits = true;
    result.terms.insert(result.terms.end(), parts.begin(), parts.end());
    return result;
}

TeamRun run_on(const Team& team, const std::function<Activity(const Team&)>& model) {
    TeamRun outcome = outcome_of(team, model(team));
    const PowerSettings& power = team.machine().power;
    if (!power.cap_w) return outcome;
    const NodeWatts node(team.type().hardware);
    const double own_idle = team.node_shares() * (node.idle() - (team.on_gpus() ? 0 : node.gpus.idle));
    const double allowed = *power.cap_w - idle_watts(team.machine()) + own_idle;
    if (outcome.watts <= allowed) return outcome;
    const double lowest = power.keep_cap_by == CapMethod::delay ? full_clock : power.lowest_clock * full_clock;
    for (ClockStep ceiling = full_clock - 1; outcome.watts > allowed; --ceiling) {
        if (ceiling < std::max(lowest - 0.5, 1.0)) {
            throw Error(fmt::format("on {} it would draw {}, but the cap leaves it {}", outcome.team.text(),
                                    with_prefix(outcome.watts, "W"), with_prefix(allowed, "W")));
        }
        const Team slower = team.slowed_to(ceiling);
        outcome = outcome_of(slower, model(slower));
    }
    outcome.notes.push_back(fmt::format("The cap of {} lowers the clocks; the rest of the machine is taken to be idle.",
                                        with_prefix(*power.cap_w, "W")));
    return outcome;
}

}  // namespace gemello

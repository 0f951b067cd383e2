#pragma once

#include <functional>

#include "predict/wires.h"

namespace gemello {

/// Where a team's time goes in a run, and how hard that drives its parts.
struct Activity {
    /// What one rank does in a stretch of computing. The efficiencies are of the arithmetic and of the memory.
    struct Kernel {
        double flops = 0;
        Precision precision = Precision::fp64;
        double flop_efficiency = 1;
        double bytes = 0;
        double byte_efficiency = 1;
        double working_set = std::numeric_limits<double>::infinity();
    };

    /// The roofline: the longer of the arithmetic and the memory's traffic hides the other.
    void compute(const Team& team, const Kernel& kernel);
    void wait(std::string name, double length_s);

    double seconds = 0;
    std::vector<Prediction::Term> terms;
    double at_peak_s = 0;  ///< What the arithmetic would take at its peak rate, as is the next for the memory.
    double at_bandwidth_s = 0;
    double host_load = 0.3;  ///< Of the CPUs that feed GPUs.
};

/// A run, with what it draws.
struct TeamRun {
    Team team;  ///< At the clocks that it ran at.
    Activity activity;
    double watts = 0;
    std::vector<Prediction::Term> parts;  ///< Of those watts.
    std::vector<std::string> notes;

    /// With its time, energy and terms, but no value.
    [[nodiscard]] Prediction prediction(std::string_view model, const std::string& what) const;
};

/// Works out a run at the highest clocks at which it keeps `power.cap` on the otherwise idle machine.
[[nodiscard]] TeamRun run_on(const Team& team, const std::function<Activity(const Team&)>& model);

}  // namespace gemello

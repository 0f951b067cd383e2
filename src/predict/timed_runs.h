#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

namespace gemello {

struct TimedRun {
    double size = 0;  ///< Nodes or GPUs.
    double seconds = 0;
    double joules = 0;  ///< 0 if it is not known.
};

struct TimedRuns {
    std::vector<TimedRun> runs;  ///< Of two sizes at least.
    bool by_gpus = false;
};

/// Throws `Error`.
[[nodiscard]] TimedRuns read_timed_runs(const std::string& path);

/// Time by size n: Amdahl's `serial + parallel / n`, and at most one overhead. No coefficient is negative.
struct ScalingLaw {
    enum class Overhead : std::uint8_t { none, surface, logarithmic, linear };

    double serial_s = 0;
    double parallel_s = 0;
    double overhead_s = 0;
    Overhead overhead = Overhead::none;
    double worst_error = 0;  ///< At a timed run, as a share.

    /// The serial part, the parallel part and the overhead.
    [[nodiscard]] std::array<double, 3> parts(double size) const;
    [[nodiscard]] std::string formula() const;
};

/// By least squares of the relative errors. An overhead is taken only if it fits clearly better.
[[nodiscard]] ScalingLaw fit_scaling_law(std::span<const TimedRun> runs);

}  // namespace gemello

#pragma once

#include <cmath>

#include "machine/watts.h"
#include "power/clocks.h"
#include "request/allocation.h"
#include "request/shape.h"

namespace gemello {

/// Power is summed in whole numbers, so that a year of starts and ends leaves no error to pass a cap by.
using Milliwatts = std::int64_t;

[[nodiscard]] inline Milliwatts to_milliwatts(double watts) {
    return std::llround(1000 * watts);
}

[[nodiscard]] constexpr double to_watts(Milliwatts power) {
    return static_cast<double>(power) / 1000;
}

/// What a job draws.
struct Draw {
    Milliwatts idle = 0;  ///< Its share of what its nodes would draw without it.
    Milliwatts cpus = 0;  ///< These two are on top, at full clocks. The memory goes with the CPUs.
    Milliwatts gpus = 0;
    Clocks clocks;

    /// In milliwatts, with no clock above `ceiling`.
    [[nodiscard]] double above_idle(ClockStep ceiling) const {
        const Clocks own = clocks.at_most(ceiling);
        return static_cast<double>(cpus) * swing_at(static_cast<double>(own.cpu) / full_clock) +
               static_cast<double>(gpus) * swing_at(static_cast<double>(own.gpu) / full_clock);
    }
};

/// Says what jobs draw: each CPU and GPU that a job holds is at the machine's assumed load.
class DrawModel {
public:
    /// `machine` must outlive it.
    explicit DrawModel(const Machine& machine);

    [[nodiscard]] Draw of(const Allocation& allocation, ClockWish wish) const;
    /// No allocation of the shape draws less above idle.
    [[nodiscard]] double least_above_idle(const Shape& shape, ClockWish wish, ClockStep ceiling) const;
    /// Nor do any jobs together draw more.
    [[nodiscard]] double most_above_idle(ClockStep ceiling) const;
    /// Of the whole machine, with its nodes awake.
    [[nodiscard]] Milliwatts idle() const { return idle_; }

private:
    /// For one CPU or GPU of a node type.
    struct Rates {
        Milliwatts cpu_idle = 0;
        Milliwatts gpu_idle = 0;
        Milliwatts cpu = 0;
        Milliwatts gpu = 0;
    };

    [[nodiscard]] Draw on(const NodeType& type, std::int64_t cpus, std::int64_t gpus) const;

    const Machine& machine_;
    IdVector<NodeTypeId, Rates> rates_;
    Milliwatts idle_;
};

}  // namespace gemello

#pragma once

#include <algorithm>
#include <cstdint>

#include "machine/clock_wish.h"
#include "machine/hardware.h"

namespace gemello {

/// A processor's clock, in per cent of that in the machine file.
using ClockStep = std::int32_t;
inline constexpr ClockStep full_clock = 100;

/// The clocks that a job runs at.
struct Clocks {
    ClockStep cpu = full_clock;
    ClockStep gpu = full_clock;
    bool on_gpus = false;

    [[nodiscard]] Clocks at_most(ClockStep ceiling) const {
        return {std::min(cpu, ceiling), std::min(gpu, ceiling), on_gpus};
    }
    /// How many times longer the job takes than at full clocks. A job on GPUs goes by theirs for four fifths.
    [[nodiscard]] double stretch(double clock_bound) const;
    bool operator==(const Clocks&) const = default;
};

/// The steps nearest to what is asked for that the node's processors have.
[[nodiscard]] Clocks clocks_for(const Hardware& node, ClockWish wish, bool on_gpus);

}  // namespace gemello

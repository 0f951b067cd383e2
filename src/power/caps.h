#pragma once

#include <vector>

#include "power/draw.h"

namespace gemello {

inline constexpr Milliwatts no_cap = unlimited;

/// The machine's caps over time, as seen from one instant.
struct CapOutlook {
    struct Coming {
        Instant start;
        Milliwatts cap = 0;
    };

    /// Caps that start some time after the start count from `origin`.
    CapOutlook(const PowerSettings& power, Instant origin, Instant now);

    Milliwatts cap = no_cap;
    /// The caps to come that are lower than all before them, in order. No other is harder for a job to keep.
    std::vector<Coming> lower;
    Instant next_change = never;
};

}  // namespace gemello

#pragma once

#include "machine/machine.h"

namespace gemello {

/// What a node's parts draw, with a rule of thumb for each figure that the machine file lacks.
struct NodeWatts {
    /// All the node's parts of one kind.
    struct Parts {
        double idle = 0;
        double swing = 0;  ///< More than that at full load, and at the clock of the machine file.
    };

    explicit NodeWatts(const Hardware& node);

    [[nodiscard]] double idle() const { return base + cpus.idle + memory.idle + gpus.idle; }
    [[nodiscard]] double most() const { return idle() + cpus.swing + memory.swing + gpus.swing; }

    Parts cpus;
    Parts memory;
    Parts gpus;
    double base = 0;  ///< The board, adapters, losses in the supply, and the node's share of the switches.
    double suspended = 0;
};

/// What is left of a processor's swing at a share of its clock. It goes by f V², where the voltage falls from 1 to 0.6.
[[nodiscard]] constexpr double swing_at(double clock) {
    const double volts = 0.6 + 0.4 * clock;
    return clock * volts * volts;
}

[[nodiscard]] double idle_watts(const Machine& machine, const NodeSet& nodes);
/// Of all nodes, awake and without a job, and of what else the machine has.
[[nodiscard]] double idle_watts(const Machine& machine);

}  // namespace gemello

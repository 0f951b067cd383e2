#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// What `--constraint` comes to on a machine.
struct Constraint {
    /// `a100*2`: so many of the job's nodes must be among these.
    struct Count {
        NodeSet among;
        NodeCount nodes = 0;
    };

    /// All the job's nodes must be in one of these. There are several for `[a|b]`.
    std::vector<NodeSet> alternatives;
    std::vector<Count> counts;
};

/// Nothing if it is malformed or names an unknown feature. `&`, `,` and `|` apply from left to right, as in Slurm.
[[nodiscard]] std::optional<Constraint> read_constraint(const Machine& machine, std::string_view text);

}  // namespace gemello

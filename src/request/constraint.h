#pragma once

#include <optional>
#include <string_view>

#include "machine/machine.h"

namespace gemello {

/// The nodes whose features meet `--constraint`; nothing if it is malformed or names an unknown feature.
/// `&`, `,` and `|` apply from left to right, as in Slurm. Brackets only group, and a count (`a100*2`) asks for the
/// feature on every node.
[[nodiscard]] std::optional<NodeSet> nodes_with_features(const Machine& machine, std::string_view constraint);

}  // namespace gemello

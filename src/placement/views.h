#pragma once

#include <string>

#include "placement/placed_node.h"

namespace gemello {

/// A step as `gemello place` shows it.
struct PlacedStep {
    std::string machine;
    std::string partition;
    bool binds_tasks = false;
    std::vector<PlacedNode> nodes;
};

/// For each node, a map of its cores and a table of its tasks. Nodes that look like an earlier one get a line.
[[nodiscard]] std::string draw_placement(const PlacedStep& step);

[[nodiscard]] std::string placement_json(const PlacedStep& step);

}  // namespace gemello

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

/// The `placement` of `web/src/report/placement.ts`.
[[nodiscard]] std::string placement_diagram(const PlacedStep& step);

/// But for the numbers of their ranks.
[[nodiscard]] bool looks_alike(const PlacedNode& a, const PlacedNode& b);

/// Why tasks are not bound, as a line; empty if they are.
[[nodiscard]] std::string binding_remark(const PlacedStep& step);

}  // namespace gemello

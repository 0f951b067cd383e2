#pragma once

#include <span>
#include <variant>
#include <vector>

#include "live/held_node.h"
#include "live/protocol.h"

namespace gemello {

/// Gives the nodes a task each in turn while they have `room`, and then regardless.
[[nodiscard]] std::vector<std::int32_t> deal_tasks(std::int32_t tasks, std::span<const std::int32_t> room);

/// The ranks on each node. A node takes `plane` ranks in its turn, or all of its own if that is 0.
[[nodiscard]] std::vector<std::vector<std::int32_t>> assign_ranks(std::span<const NodePart> nodes, std::int32_t plane);

/// Where a step runs among its job's nodes, beside the `running` steps. Of the `Step`, it fills the nodes and what
/// they hold.
[[nodiscard]] std::variant<Step, StepWaits, Refused> lay_out_step(const StepRequest& request,
                                                                  const std::vector<HeldNode>& job,
                                                                  std::span<const Step> running);

}  // namespace gemello

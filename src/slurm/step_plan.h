#pragma once

#include <vector>

#include "live/environment.h"
#include "live/protocol.h"

namespace gemello {

/// What the shepherd on each of a step's nodes is to run. A task that reads `srun`'s own input has an empty `input`.
[[nodiscard]] std::vector<NodeLaunch> plan_step(const JobOptions& options, const std::vector<std::string>& command,
                                                Environment environment, const News& news, const Step& step);

}  // namespace gemello

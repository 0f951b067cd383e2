#pragma once

#include <string>
#include <vector>

#include "replay/replay.h"

namespace gemello {

/// Sets runs beside the first. Groups, winners and losers count the jobs that ran in all of them, matched by id, and
/// each stays in the group that it has in the first run.
[[nodiscard]] ReplayResult compare_runs(const std::vector<std::string>& runs);

}  // namespace gemello

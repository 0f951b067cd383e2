#pragma once

#include <string>
#include <vector>

#include "page/page.h"
#include "replay/replay.h"

namespace gemello {

struct CompareOptions {
    std::vector<std::string> runs;
    std::string out;
    PageRequest page;
    bool json = false;
};

/// Returns the exit status, or throws `Error`.
int run_compare(const CompareOptions& options);

/// Sets runs beside the first. Groups, winners and losers count the jobs that ran in all of them, matched by id, and
/// each stays in the group that it has in the first run.
[[nodiscard]] ReplayResult compare_runs(const std::vector<std::string>& runs);

}  // namespace gemello

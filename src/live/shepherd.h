#pragma once

#include <array>
#include <string>
#include <vector>

#include "live/protocol.h"
#include "live/state_folder.h"

namespace gemello {

// A shepherd is the parent of a batch script, or of a step's tasks on one node. It takes `Order`s and gives `Report`s,
// needs no daemon, and ends when its tasks have, after ending all their descendants. It kills them all if its orders
// end.

/// The first of `ShepherdFiles::inputs`, as the shepherd sees it.
inline constexpr int first_task_input = 6;

struct ShepherdFiles {
    std::array<int, 3> streams{-1, -1, -1};
    int orders = -1;
    int reports = -1;
    std::vector<int> inputs;  ///< What the tasks' `input_fd` and `pmi_fd` name.
    bool own_session = true;  ///< Or it stays on the caller's terminal.
};

/// `view` is from `node_view`, or empty.
void start_shepherd(const StateFolder& folder, std::vector<std::string> view, const NodeLaunch& launch,
                    const ShepherdFiles& files);

/// The shepherd's `main`.
int run_shepherd();

/// Slurm's line in the output of a job or step that it ends. `what` is `JOB 7` or `STEP 7.0`.
[[nodiscard]] std::string cancellation_notice(const std::string& what, const std::string& node, JobState cause);

}  // namespace gemello

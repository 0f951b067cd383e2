#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "slurm/step_plan.h"

namespace gemello {

/// How a step's tasks have ended so far, and `srun`'s words for that.
class StepTally {
public:
    StepTally(std::span<const StepPart> parts, std::span<const NodePlan> plans);

    /// Of a task that has ended.
    void note(const Report& report);
    /// Takes the tasks that have not ended as failed, and returns the node of one, if there is one.
    std::optional<std::string> give_up();

    [[nodiscard]] bool any_running() const { return running_ > 0; }
    /// Whether SIGTERM or SIGKILL ended a task.
    [[nodiscard]] bool any_terminated() const;
    /// Such as `node1: tasks 0-1: Killed`, for the failures since the last call.
    [[nodiscard]] std::vector<std::string> take_complaints();
    /// Such as `tasks 0-1: running`.
    [[nodiscard]] std::vector<std::string> states() const;
    /// One for each part.
    [[nodiscard]] const std::vector<EndStep>& ends() const { return ends_; }

private:
    struct Task {
        std::size_t plan = 0;
        std::optional<int> status;
    };

    std::span<const NodePlan> plans_;
    std::map<std::int32_t, Task> tasks_;
    std::size_t running_ = 0;
    std::map<std::pair<std::size_t, int>, std::vector<std::int32_t>> untold_;  ///< By node and status.
    std::vector<EndStep> ends_;
};

/// Of two statuses, the one that `srun` passes on: out of memory, else the first signal, else the higher exit code.
[[nodiscard]] int worse_status(int earlier, int later);

}  // namespace gemello

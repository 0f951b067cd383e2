#pragma once

#include <array>
#include <string>
#include <string_view>

#include "live/environment.h"
#include "live/process.h"

namespace gemello {

// How a shepherd's child becomes a task.

/// Where a task finds its socket to `srun`'s PMI server: above the numbers that shell scripts take for themselves.
inline constexpr int task_pmi_fd = 21;

/// Notes this process's resource limits in variables, which `start_task` applies and removes, as Slurm does. `which`
/// is the value of `--propagate`.
void propagate_limits(Environment& environment, std::string_view which);

/// Throws `Error` if there can be no child. What fails after that, the child says on its own standard error.
[[nodiscard]] pid_t start_task(const NodeLaunch& launch, const TaskLaunch& task, const std::array<int, 3>& streams);
[[nodiscard]] pid_t start_task_epilog(const NodeLaunch& launch, const TaskLaunch& task, int errors);

/// A pipe whose writer is a terminal that changes no byte; a plain one if the host has no terminal to spare.
[[nodiscard]] Pipe terminal_pipe();

/// `slurmstepd: error: TEXT`, with its line end.
[[nodiscard]] std::string shepherd_line(std::string_view text);
/// For the cause in `errno`.
[[nodiscard]] std::string chdir_complaint(const std::string& directory);

}  // namespace gemello

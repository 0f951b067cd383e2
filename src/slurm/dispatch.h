#pragma once

#include <optional>

namespace gemello {

/// If the program was called by the name of one of Slurm's commands, runs that and returns its exit status.
[[nodiscard]] std::optional<int> run_as_slurm_command(int argc, char** argv);

}  // namespace gemello

#pragma once

#include <optional>

#include "slurm/commands.h"

namespace gemello {

/// Runs a command of `scontrol` that changes something, such as `update`, `hold` or `create`, which is the first word.
/// Returns its exit status, or nothing if the word names no such command.
[[nodiscard]] std::optional<int> run_scontrol_change(Words words, bool quiet);

}  // namespace gemello

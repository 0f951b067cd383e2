#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gemello {

// The file of `srun --multi-prog`. Both throw `SlurmError`.

/// How many tasks the file names; 0 if it has a line for all the others.
[[nodiscard]] std::int32_t count_program_tasks(const std::string& file);

/// Each task's command. The first of `operands` is the file, and the rest go after each command.
[[nodiscard]] std::vector<std::vector<std::string>> read_programs(std::span<const std::string> operands,
                                                                  std::int32_t tasks);

}  // namespace gemello

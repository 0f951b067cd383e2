#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "live/pmix_records.h"
#include "live/state_folder.h"

namespace gemello {

// Each node of a step has a process of its own in which libpmix serves that node's tasks. To start one takes longer
// than most steps do. So `srun` only opens a port for it, and starts it when a task connects there. The library cannot
// take over that port, so the process passes each connection on to the library's own.

/// Throws `Error`, which names the package, unless the host has libpmix.
void require_pmix();

/// What leads a task to its node's port, as `NAME=VALUE`.
[[nodiscard]] std::vector<std::string> pmix_variables(const MpiWorld& world, const MpiNode& node, std::int32_t rank,
                                                      std::int64_t port);

/// It exchanges `PmixMessage`s over `channel`, and ends when that does. `scratch` is made for it, and removed after.
void start_pmix_node(const StateFolder& folder, const std::filesystem::path& scratch, std::int32_t node,
                     const Fd& listener, const Fd& channel, const MpiWorld& world);

/// If this program was started as such a process, runs it and returns its exit status.
[[nodiscard]] std::optional<int> run_as_pmix_node(int argc, char** argv);

}  // namespace gemello

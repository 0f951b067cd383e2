#pragma once

#include <sys/types.h>

#include <optional>

#include "live/state_folder.h"

namespace gemello {

// The daemon is the child of a keeper, which holds the socket open and starts the daemon again if it is killed, so
// clients only see a pause. When the twin stops, the keeper ends whatever processes are left.

/// Starts the daemon on the settings in the folder's store. The caller holds the folder's claim, and can connect at
/// once. With a `lifeline`, the keeper stays the caller's child, whose id is returned; when the last writer of that
/// pipe is gone, it kills all of the twin and removes the folder.
pid_t start_daemon(const StateFolder& folder, int lifeline = -1);

/// If the program was called as the daemon or as a shepherd, runs that and returns its exit status.
[[nodiscard]] std::optional<int> run_as_twin_process(int argc, char** argv);

}  // namespace gemello

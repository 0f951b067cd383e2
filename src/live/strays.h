#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>

#include "live/state_folder.h"

namespace gemello {

// What is done about processes whose shepherd or daemon has gone.

/// For the daemon and its keeper, which are subreapers. Waits for the children that have ended; if one was killed, it
/// may have been a shepherd, so all that is under no shepherd is killed. Returns the status of `wanted`, if it ended.
std::optional<int> reap_and_kill_orphans(pid_t wanted = 0);

/// Kills what is left of the batch jobs that have no shepherd. Only outside the site's view can an ordinary user tell
/// the processes of an earlier view.
void kill_strays_of_earlier_daemons(const StateFolder& folder);

/// Ends the batch jobs that still run, as `gemello stop` does but with no daemon or store. The next daemon records them
/// as cancelled. Returns how many there were.
std::size_t cancel_unattended_jobs(const StateFolder& folder);

[[nodiscard]] bool was_cancelled_unattended(const StateFolder& folder, JobId job);

}  // namespace gemello

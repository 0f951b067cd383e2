#pragma once

#include <span>

#include "live/records.h"
#include "live/state_folder.h"

namespace gemello {

// A job is stored as running before its script is started. A mark says that this is still to be done, so a daemon that
// comes back starts only marked runs: a file that is lost can cost a run, but never repeat one.

/// Throws `std::system_error`, for the start must then not be stored.
void mark_launch(const StateFolder& folder, const JobRecord& job);
void unmark_launch(const StateFolder& folder, const JobRecord& job);
/// Marks do not count after a restart of the host, which may have lost their removal.
[[nodiscard]] bool is_marked_for_launch(const StateFolder& folder, const JobRecord& job);
void unmark_all_but(const StateFolder& folder, std::span<const JobRecord* const> jobs);

}  // namespace gemello

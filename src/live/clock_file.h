#pragma once

#include <optional>

#include "live/clock.h"

namespace gemello {

/// What the folder's `clock` tells commands and shepherds. All of it can be made again from the store.
struct PublishedClock {
    TwinClock clock;
    WallTime origin;  ///< Of the daemon's steady wall; the start of time if the host has restarted since.
};

/// Nothing if the file is missing or damaged.
[[nodiscard]] std::optional<PublishedClock> read_clock_file(const StateFolder& folder);

/// Writes what this process last published, if the file no longer says so or the wall has been set forward. It never
/// fails: without room on the disk the old file stays until the next call.
void mend_clock_file(const StateFolder& folder);

}  // namespace gemello

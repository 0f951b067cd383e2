#pragma once

#include <chrono>
#include <string>

#include "live/clock.h"

namespace gemello {

// The steady wall is the wall's time, but that it never goes back: when the wall is set back it runs on, and stays
// ahead until the wall is set past it. A twin's clock is a line over it.

/// When the host started, by the steady wall: the latest such time that this process has seen or been told.
[[nodiscard]] WallTime steady_origin();

[[nodiscard]] WallTime steady_wall();
/// That of another process of this boot, which had this origin.
[[nodiscard]] WallTime steady_wall(WallTime origin);

/// For a time that the steady wall of an earlier process has shown.
void keep_steady_wall_after(WallTime time);

/// It differs after each start of the host.
[[nodiscard]] const std::string& boot_id();

}  // namespace gemello

#pragma once

#include <string>

#include "replay/replay.h"

namespace gemello {

/// What a job of a run waited for. It replays the run again; if that cannot be done, or gives the job another row, it
/// says so and tells what `jobs.csv` shows. `trace` is where the run's trace is now, if it has moved.
[[nodiscard]] ReplayResult why(const std::string& run, const std::string& job, const std::string& trace);

}  // namespace gemello

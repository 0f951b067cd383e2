#pragma once

#include "sched/workload.h"

namespace gemello::testing {

/// Each policy as its manual states it, looked at every second: the whole queue is sorted for every pass, every
/// reservation is made, and nothing is cached.
Schedule run_plainly(const Machine& machine, const ControllerSettings& settings, const Workload& jobs);

}  // namespace gemello::testing

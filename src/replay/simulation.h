#pragma once

#include "replay/job_log.h"
#include "replay/summary.h"

namespace gemello {

/// Drives the controller through a trace on a clock that jumps from event to event. At each instant all ends and all
/// arrivals are applied, and then the policy runs. Memory follows the jobs in flight.
[[nodiscard]] Summary simulate(const Machine& machine, PolicyKind policy, Trace& trace, JobLog& log);

}  // namespace gemello

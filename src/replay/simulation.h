#pragma once

#include "replay/arrivals.h"
#include "replay/job_log.h"
#include "replay/summary.h"
#include "replay/watcher.h"

namespace gemello {

struct SimulationSettings {
    PolicyKind policy = PolicyKind::slurm;
    bool show_progress = false;
    bool for_report = false;  ///< Fill in the summary's `load` and `occupancy`.
    Watcher* watcher = nullptr;
};

/// Drives the controller through a trace, on the trace's own clock, which jumps from event to event. At each instant
/// all ends, failures and arrivals are applied, and then the policy runs. Memory follows the jobs in flight.
[[nodiscard]] Summary simulate(const Machine& machine, const SimulationSettings& settings, Arrivals& arrivals,
                               JobLog& log);

}  // namespace gemello

#pragma once

#include <optional>

#include "live/records.h"
#include "sched/controller.h"

namespace gemello {

// Between the controller's numbers and the records' names.

[[nodiscard]] JobTerms terms_of(const Machine& machine, const Admitted& admitted, const JobRequest& request);

/// Notes in `job` that it runs.
void note_run(const Machine& machine, const Run& run, const JobRequest& request, JobRecord& job);

/// None if the job never ran, or the machine no longer has what it ran on.
[[nodiscard]] std::optional<Run> run_of(const Machine& machine, const JobRecord& job);

/// Settles whether the job may be requeued and how long it waits for its switches, so that commands can show both.
void fill_in_defaults(const Machine& machine, JobRequest& request);

}  // namespace gemello

#pragma once

#include "live/protocol.h"
#include "sched/controller.h"

namespace gemello {

/// What a twin would tell of a job that has started so.
[[nodiscard]] News news_of_run(const Machine& machine, const JobOptions& options, const Admitted& admitted,
                               const Run& run);

/// The job as it would start on an idle machine, whatever it may wait for. Throws `SlurmError` if it is refused, after
/// the `lead` with which its command reports that.
[[nodiscard]] News job_on_idle_machine(const Machine& machine, const JobOptions& options, std::string_view lead);

}  // namespace gemello

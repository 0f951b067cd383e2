#pragma once

#include "live/protocol.h"

namespace gemello {

/// The job as it would start on an idle machine, whatever it may wait for. Throws `SlurmError` if it is refused, after
/// the `lead` with which its command reports that.
[[nodiscard]] News job_on_idle_machine(const Machine& machine, const JobOptions& options, std::string_view lead);

}  // namespace gemello

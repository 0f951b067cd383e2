#pragma once

#include "advise/assessment.h"
#include "advise/review.h"

namespace gemello {

/// Runs an accepted script in a twin of its own, where it can change no file and reach no network, and adds a finding
/// for its first failing line. Throws `Error` if this computer cannot shut it in so.
[[nodiscard]] RehearsalResult rehearse_script(Review& review, const ShellScript& shell, const CommandLine& outer,
                                              Seconds allowed);

}  // namespace gemello

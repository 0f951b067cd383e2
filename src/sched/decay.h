#pragma once

#include "machine/policy.h"

namespace gemello {

/// The last multiple of `step` that is not after `when`.
[[nodiscard]] inline Instant round_down(Instant when, Seconds step) {
    const Seconds rest = when.time_since_epoch() % step;
    return when - (rest < Seconds(0) ? rest + step : rest);
}

/// When usage was last cleared, at midnight UTC; `Instant::min()` if it never is.
[[nodiscard]] Instant last_usage_reset(UsageReset period, Instant now);

}  // namespace gemello

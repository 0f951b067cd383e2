#pragma once

#include <optional>

#include "predict/team.h"
#include "request/admission.h"

namespace gemello {

/// The partition and QOS in which the team gets so much time in the fewest jobs, if any takes it.
[[nodiscard]] std::optional<Booking> book(Admission& admission, const Team& team, double seconds);

/// What the team is billed for an hour, in core-hours.
[[nodiscard]] double hourly_bill(const Team& team, const std::optional<Booking>& booking);

}  // namespace gemello

#pragma once

#include "machine/power.h"
#include "power/tariff.h"

namespace gemello {

/// The machine's constant price and carbon intensity, but for what its file of prices has. Times in that file which are
/// no dates count from `origin`. Throws `Error`.
[[nodiscard]] Tariff read_tariff(const PowerSettings& power, Instant origin);

}  // namespace gemello

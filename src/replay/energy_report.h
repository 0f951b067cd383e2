#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "replay/summary.h"

namespace gemello {

/// The fields of `summary.json` on power and energy.
[[nodiscard]] nlohmann::ordered_json energy_json(const Machine& machine, const Summary& summary);
/// The same for a person to read.
[[nodiscard]] std::string energy_remarks(const Machine& machine, const Summary& summary);
/// The text of `power.csv`.
[[nodiscard]] std::string power_csv(const Machine& machine, const Summary& summary);

}  // namespace gemello

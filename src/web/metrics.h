#pragma once

#include <string>

#include "live/client.h"

namespace gemello {

/// The text of `/metrics`. The `slurm_` series have the names that Slurm's exporters have made usual. Throws `Error`.
[[nodiscard]] std::string metrics_text(Client& client);

[[nodiscard]] std::string metrics_of_stopped_twin();

}  // namespace gemello

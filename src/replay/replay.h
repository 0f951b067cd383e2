#pragma once

#include <string>
#include <vector>

#include "machine/load.h"

namespace gemello {

struct ReplayOptions {
    std::string trace;
    MachineChoice machine;  ///< With no name, an SWF trace runs on a flat machine of its own size.
    std::string policy;     ///< Empty is `easy` on a flat machine, else `slurm`.
    std::string out;
};

struct ReplayResult {
    std::string json;
    std::string table;
};

[[nodiscard]] const std::vector<std::string>& policy_names();

/// Writes `jobs.csv` and `summary.json` into `options.out`. If it throws, that folder is as it was.
[[nodiscard]] ReplayResult replay(const ReplayOptions& options);

}  // namespace gemello

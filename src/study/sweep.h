#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "replay/replay.h"
#include "trace/generate.h"

namespace gemello {

struct SweepOptions {
    /// Its overrides and its policy may have several values each. Without a trace, each seed generates a workload.
    ReplayOptions replay;
    WorkloadOptions workload{.load = 0};
    std::string seeds = "1";
    std::int64_t at_once = 0;  ///< 0 is one for each CPU, or as many as Slurm starts.
    std::string on = "local";
    std::int64_t most_tasks = 0;  ///< 0 is as many as an array may have.
    std::vector<std::string> sbatch_options;
};

/// Makes the runs that `options.replay.out` lacks, and writes the results there.
[[nodiscard]] ReplayResult sweep(const SweepOptions& options);

/// Makes the runs of one task of the job array that a sweep submitted. Returns the exit status.
[[nodiscard]] int run_sweep_task(const std::string& batch_file, const std::string& out);

}  // namespace gemello

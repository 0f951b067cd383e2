#pragma once

#include <string>
#include <vector>

#include "machine/load.h"

namespace gemello {

/// A machine, and the nodes that some of its jobs have or had.
struct JobNodes {
    Machine machine;
    std::vector<std::string> nodelists;  ///< In the order of the jobs.
};

/// Of the replay in the folder `run` or, if that is empty, of the enclosing twin. The machine is theirs with the
/// overrides of `choice`, unless that names one. Throws `Error`.
[[nodiscard]] JobNodes find_job_nodes(const MachineChoice& choice, const std::string& run,
                                      const std::vector<std::string>& jobs);

}  // namespace gemello

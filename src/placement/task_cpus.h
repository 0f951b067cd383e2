#pragma once

#include <vector>

#include "base/error.h"
#include "placement/node_topology.h"
#include "request/cpu_binding.h"
#include "request/distribution.h"

namespace gemello {

/// What bears on which CPUs a step's tasks get. A count of 0 sets no bound.
struct CpuTerms {
    CpuBinding binding;
    Distribution distribution;
    std::int32_t cpus_per_task = 1;
    std::int32_t threads_per_core = 0;
    std::int32_t tasks_per_core = 0;
    std::int32_t tasks_per_socket = 0;
};

/// The CPUs of a step's tasks on one node.
struct TaskCpus {
    std::vector<CpuList> of_task;
    CpuBinding told;  ///< What Slurm has made of the request, and tells the tasks.
    /// What Slurm has bound them to; unset if the user chose the CPUs, or each task may use all the step's.
    CpuBinding::Unit unit = CpuBinding::Unit::unset;
    bool by_default = false;  ///< No option has asked for a binding.
};

/// A binding that the step's CPUs do not allow, in Slurm's words.
class BindingRefused : public Error {
public:
    using Error::Error;
};

/// As Slurm's `task/affinity` shares out the CPUs that a step has on a node. Throws `BindingRefused`.
[[nodiscard]] TaskCpus bind_cpus(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks,
                                 const CpuTerms& terms);

}  // namespace gemello

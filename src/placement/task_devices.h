#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "placement/node_topology.h"
#include "request/gpu_binding.h"

namespace gemello {

/// The GPUs that one task sees.
struct TaskGpus {
    std::uint64_t devices = 0;
    std::vector<std::string> complaints;  ///< Slurm's, where it cannot bind as asked. The task runs all the same.
};

/// Shares out a step's `devices` on a node to tasks that have these CPUs. Unless the site `confines` tasks, all GPUs
/// are equally close to each, and maps and masks number all the node's GPUs rather than the step's.
[[nodiscard]] std::vector<TaskGpus> bind_gpus(const NodeTopology& node, std::uint64_t devices,
                                              std::span<const CpuList> tasks, const GpuBinding& binding, bool confines);

/// The adapter closest to the only GPU of the node's task number `local`, or else to its CPUs. Equally close ones are
/// shared out. Slurm assigns none: this is the one that an MPI library would do best to use.
[[nodiscard]] std::optional<std::int32_t> closest_nic(const NodeTopology& node, const CpuList& cpus, std::uint64_t gpus,
                                                      std::int32_t local);

}  // namespace gemello

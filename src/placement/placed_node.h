#pragma once

#include <string>
#include <vector>

#include "placement/task_cpus.h"
#include "placement/task_devices.h"

namespace gemello {

/// A step's tasks on one node, with what each gets.
struct PlacedNode {
    std::string name;
    NodeTopology topology;
    CpuList job_cpus;
    std::uint64_t step_gpus = 0;
    GpuBinding gpu_binding;
    std::vector<std::int32_t> ranks;  ///< The next two have an item for each.
    TaskCpus cpus;
    std::vector<TaskGpus> gpus;
};

}  // namespace gemello

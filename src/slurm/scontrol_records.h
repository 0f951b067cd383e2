#pragma once

#include <string>
#include <vector>

#include "slurm/cluster.h"
#include "slurm/job_view.h"

namespace gemello {

/// The lines that `scontrol show` prints of one thing.
using Record = std::vector<std::string>;

[[nodiscard]] Record job_record(const JobView& view);
[[nodiscard]] Record node_record(const ClusterView& cluster, NodeIndex node);
[[nodiscard]] Record partition_record(const Machine& machine, const Partition& partition);
[[nodiscard]] std::string configuration_text(const ClusterView& cluster);

}  // namespace gemello

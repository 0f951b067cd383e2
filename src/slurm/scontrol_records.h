#pragma once

#include <string>
#include <vector>

#include "slurm/cluster.h"
#include "slurm/job_view.h"

namespace gemello {

/// The lines that `scontrol show` prints of one thing.
using Record = std::vector<std::string>;

/// With `details`, it names the GPUs of the nodes of that machine.
[[nodiscard]] Record job_record(const JobView& view, const Machine* details);
[[nodiscard]] Record step_record(const JobView& view);
[[nodiscard]] Record node_record(const ClusterView& cluster, NodeIndex node, bool details);
[[nodiscard]] Record partition_record(const ClusterView& cluster, const Partition& partition);
[[nodiscard]] Record reservation_record(const ClusterView& cluster, const Reservation& reservation);
[[nodiscard]] std::string configuration_text(const ClusterView& cluster);

/// The host that Slurm's controller is said to run on.
inline constexpr std::string_view controller_host = "login";

/// `Linux 6.1.0 #1 SMP`: the host's, which every node has.
[[nodiscard]] std::string operating_system();

}  // namespace gemello

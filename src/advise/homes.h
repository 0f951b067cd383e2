#pragma once

#include "advise/examiner.h"

namespace gemello {

/// A partition and a QOS in which a job starts. An empty QOS is the default.
struct Home {
    PartitionId partition{};
    std::string qos;
    Trial trial;
};

/// One for each partition that suits the job and has any, with the job's own QOS or the default if it can. Those that
/// need no other QOS come first, and then the largest.
[[nodiscard]] std::vector<Home> homes_for(Examiner& examiner, const Trial& trial);

/// Whether it is no place for a job without GPUs, as the machine has another for those.
[[nodiscard]] bool is_kept_for_gpus(const Machine& machine, const Partition& partition);
[[nodiscard]] bool has_only_gpu_nodes(const Machine& machine, const Partition& partition);
[[nodiscard]] bool is_on_login_nodes(const Machine& machine, const Partition& partition);

}  // namespace gemello

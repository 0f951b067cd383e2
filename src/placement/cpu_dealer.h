#pragma once

#include "placement/task_cpus.h"

namespace gemello {

/// Gives each task its count of the `cpus`, which are whole cores, in the order of the distribution. Where the terms
/// leave too few, it starts again with all of them.
[[nodiscard]] std::vector<CpuList> deal_cpus(const NodeTopology& node, const CpuList& cpus, std::int32_t tasks,
                                             const CpuTerms& terms);

}  // namespace gemello

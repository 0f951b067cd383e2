#pragma once

#include <span>
#include <vector>

#include "slurm/squeue_fields.h"

namespace gemello {

using QueueRows = std::vector<QueueRow>;

/// The keys of `squeue --sort`, or the usual ones. Throws `SlurmError` for one that Slurm refuses.
[[nodiscard]] std::vector<SortKey> queue_order(const QueryOptions& options);

/// Among jobs that the keys do not tell apart, the latest to start comes first.
void sort_queue(QueueRows& rows, std::span<const Field<QueueRow>> fields, std::span<const SortKey> order);

}  // namespace gemello

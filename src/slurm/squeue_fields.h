#pragma once

#include <span>
#include <string_view>

#include "slurm/columns.h"
#include "slurm/job_view.h"

namespace gemello {

/// A line of `squeue`.
struct QueueRow : JobView {
    std::string_view shown_partition;  ///< With `--priority`, one of the job's.
    std::string_view cluster;          ///< Only if a column needs it.
    bool convert_units = true;
    std::int64_t tier = 0;  ///< Of `shown_partition`; only with `--priority`.
};

[[nodiscard]] std::span<const Field<QueueRow>> job_fields();
[[nodiscard]] std::span<const Field<QueueRow>> step_fields();

/// `7.0` or `7_3.batch`. Unlike `sacct`, the queue names a heterogeneous job's steps by their component's own id.
[[nodiscard]] std::string queue_step_id(const JobView& view);

/// Once a job has started, Slurm counts its tasks by the nodes that it got.
[[nodiscard]] std::int64_t job_tasks(const JobView& view);

/// Never below 0; `forever` without a limit.
[[nodiscard]] Seconds time_left(const JobView& view);

}  // namespace gemello

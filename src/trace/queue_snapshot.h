#pragma once

#include <filesystem>
#include <vector>

#include "request/job_request.h"

namespace gemello {

/// A row of `squeue`.
struct QueuedJob {
    JobRequest request;  ///< A running job's time limit is what it has left.
    bool running = false;
    bool blocked = false;    ///< It waits for a release, another job or a date, and not for nodes.
    std::int64_t count = 1;  ///< The tasks of an array that may run at once.
    double priority = 0;
    std::string nodes;  ///< Those that it runs on, if the row says.
};

inline constexpr std::int64_t max_queued_jobs = 200'000;

/// Reads what `squeue` prints with its header, in columns or with a delimiter. Throws `Error`.
[[nodiscard]] std::vector<QueuedJob> read_queue_snapshot(const std::filesystem::path& path);

}  // namespace gemello

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "request/job_request.h"

namespace gemello {

/// A job's place in the replay's table of those in flight. A later job takes it over.
using JobTag = std::uint32_t;

/// What the replay's files say of a job and its latest run, but for what the controller gave it.
struct ReplayedJob {
    std::vector<char> columns;  ///< Starts with its first fields of `jobs.csv`, in `columns_size` bytes.
    std::uint32_t columns_size = 0;
    std::int32_t restarts = 0;
    Instant submit;
    Instant eligible;
    Instant start;
    Instant end;
    Seconds suspended{0};
    double joules = 0;  ///< Of all its runs.
    Instant recorded_eligible;
    Instant recorded_start = never;
    JobState state = JobState::completed;
    bool in_progress = false;  ///< The replay took its start from the trace.

    /// As `jobs.csv` has it, which is as the trace has it for any id of Slurm's.
    [[nodiscard]] std::string_view id() const {
        const std::string_view all(columns.data(), columns_size);
        return all.substr(0, all.find(','));
    }
};

}  // namespace gemello

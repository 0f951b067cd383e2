#pragma once

#include <array>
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
    std::vector<char> names;  ///< Starts with its id, user and account, which end where `name_ends` says.
    std::array<std::uint32_t, 3> name_ends{};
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

    [[nodiscard]] std::string_view id() const { return {names.data(), name_ends[0]}; }
    [[nodiscard]] std::string_view user() const { return {names.data() + name_ends[0], name_ends[1] - name_ends[0]}; }
    [[nodiscard]] std::string_view account() const {
        return {names.data() + name_ends[1], name_ends[2] - name_ends[1]};
    }
};

}  // namespace gemello

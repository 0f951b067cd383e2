#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "sched/controller.h"

namespace gemello {

/// Sums over jobs that ran.
struct Tally {
    std::int64_t jobs = 0;
    double wait_s = 0;
    double bounded_slowdown = 0;
    double cpu_s = 0;
    double gpu_s = 0;
    Seconds max_wait{0};

    void add(Seconds wait, Seconds run, const Resources& held) {
        const auto seconds = static_cast<double>(run.count());
        ++jobs;
        wait_s += static_cast<double>(wait.count());
        bounded_slowdown += std::max(1.0, static_cast<double>((wait + run).count()) / std::max(seconds, 10.0));
        cpu_s += seconds * static_cast<double>(held[Tres::cpu]);
        gpu_s += seconds * static_cast<double>(held[Tres::gpu]);
        max_wait = std::max(max_wait, wait);
    }
};

/// The jobs that did not run for one reason.
struct Skipped {
    std::int64_t jobs = 0;
    std::string example;  ///< The line of one of them, and what the machine said to it.
};

/// What came of a replay.
struct Summary {
    std::string policy;
    IdVector<PartitionId, Tally> partitions;
    std::map<std::string, Skipped> skipped;
    Instant first_submit = never;
    Instant last_end;

    [[nodiscard]] Tally all() const;
};

/// The text of `summary.json`.
[[nodiscard]] std::string summary_json(const Machine& machine, const Summary& summary);
/// The same for a person to read.
[[nodiscard]] std::string summary_table(const Machine& machine, const Summary& summary);

}  // namespace gemello

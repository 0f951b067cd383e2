#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "machine/machine.h"

namespace gemello {

/// What to generate. A count of 0 was not given.
struct WorkloadOptions {
    std::int64_t days = 0;  ///< 30, unless `jobs` is given.
    std::int64_t jobs = 0;
    double load = 0.85;  ///< The work offered, as a share of the CPUs that the default account may use.
    std::int64_t seed = 1;
    std::int64_t users = 0;  ///< By default in step with the machine.
};

/// What was generated.
struct WorkloadSummary {
    std::string machine;
    std::int64_t seed = 0;
    std::int64_t jobs = 0;
    std::int64_t users = 0;
    Seconds span{};   ///< In which the jobs are submitted.
    double load = 0;  ///< As it came out.

    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string sentence() const;
};

/// Hands `write` a workload that the machine admits, in pieces, as `sacct --parsable2` would print it. The same
/// machine and options give the same bytes on any platform.
WorkloadSummary generate_workload(const Machine& machine, const WorkloadOptions& options,
                                  const std::function<void(std::string_view)>& write);

}  // namespace gemello

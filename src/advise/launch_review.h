#pragma once

#include "advise/launches.h"
#include "advise/review.h"

namespace gemello {

/// What a script starts, beside what its job holds.
struct LaunchReview {
    Review& review;
    const ShellScript& shell;
    const Trial& trial;
    std::vector<Launch> launches;
    std::int64_t nodes = 0;
    std::int64_t cpus = 0;
    std::int64_t gpus = 0;  ///< Those that it has asked for, and not those that come with whole nodes.

    Finding& add(Fault fault, Span span, std::string message, std::string fix) const {
        return review.findings.add(fault, span, std::move(message), std::move(fix));
    }
};

/// What a `torchrun` is told. A count that cannot be told is missing.
struct Torchrun {
    Span span;
    std::optional<std::int64_t> workers;  ///< On each node.
    Span workers_span;
    std::optional<std::int64_t> least_nodes;
    std::optional<std::int64_t> most_nodes;
    Span nodes_span;
    bool standalone = false;
};

/// Also one in `bash -c '...'`.
[[nodiscard]] std::optional<Torchrun> torchrun_of(const ShellScript& shell, const Launch& launch);
/// One that is `alone` is the script's only one, and so should use the whole job.
void check_torchrun(const LaunchReview& job, const Launch& launch, const Torchrun& run, bool alone);

/// Nodes, tasks and GPUs that no launch uses.
void check_usage(const LaunchReview& job);

}  // namespace gemello

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "fabric/network.h"
#include "storage/pools.h"

namespace gemello {

/// Tasks that all read or write as much, and keep in step.
struct IoJob {
    NodeSet nodes;
    std::int64_t tasks_per_node = 1;
    bool read = false;
    double bytes_per_task = 0;
    std::int64_t files_per_task = 1;  ///< 0 is one file that all share.
    std::int32_t stripe_count = 1;    ///< -1 is all the pool's targets.
    std::int64_t stripe_bytes = 1 << 20;

    [[nodiscard]] double tasks() const { return static_cast<double>(nodes.size() * tasks_per_node); }
};

struct IoResult {
    /// What the job could move in a second if it were alone, and only parts of this kind held it back.
    struct Ceiling {
        std::string_view parts;
        double rate = 0;
    };

    double seconds = 0;
    std::vector<Ceiling> ceilings;
};

/// Times a job while others use the pool all along. Tasks, clients, links, servers, targets and the metadata service
/// are resources of one `FlowSolver`. Throws `Error` if the pool's servers cannot be reached.
[[nodiscard]] IoResult simulate_io(const Network& network, const StoragePool& pool, const IoJob& job,
                                   std::span<const IoJob> others = {});

}  // namespace gemello

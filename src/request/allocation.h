#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "machine/node_set.h"
#include "machine/resources.h"

namespace gemello {

/// What a job holds on each of some consecutive nodes of one type.
struct Share {
    NodeRange nodes;
    std::int32_t tasks = 0;
    std::int32_t cpus = 0;  ///< Whole cores' worth.
    std::int64_t memory_mib = 0;
    std::uint64_t gpu_devices = 0;  ///< Bit N is the node's GPU N.

    [[nodiscard]] std::int32_t gpus() const { return std::popcount(gpu_devices); }
    bool operator==(const Share&) const = default;
};

/// What a running job holds.
struct Allocation {
    std::vector<Share> shares;  ///< In the order of their nodes.
    Resources total;

    [[nodiscard]] NodeSet nodes() const {
        NodeSet all;
        for (const Share& share : shares) all.add(share.nodes);
        return all;
    }
};

}  // namespace gemello

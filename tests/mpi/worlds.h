#pragma once

#include <vector>

#include "live/pmix_records.h"

namespace gemello::testing {

/// From the node of each rank.
inline MpiWorld world_of(const std::vector<std::int32_t>& nodes) {
    MpiWorld world{"7.0", {}};
    for (std::int32_t rank = 0; rank < std::ssize(nodes); ++rank) {
        if (nodes[rank] >= std::ssize(world.nodes)) world.nodes.resize(nodes[rank] + 1);
        world.nodes[nodes[rank]].ranks.push_back(rank);
    }
    return world;
}

}  // namespace gemello::testing

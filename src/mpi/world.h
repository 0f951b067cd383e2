#pragma once

#include <string>
#include <vector>

#include "live/pmix_records.h"

namespace gemello {

/// For each rank, the position of its node.
[[nodiscard]] std::vector<std::int32_t> nodes_of_ranks(const MpiWorld& world);

/// The same in MPICH's notation, where `(0,2,4)` gives four ranks in turn to each of two nodes from node 0:
/// `(vector,(0,2,4),(2,1,3))`.
[[nodiscard]] std::string process_mapping(const MpiWorld& world);

}  // namespace gemello

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"
#include "machine/machine.h"

namespace gemello {

/// Nodes that only the jobs which name a reservation may use, for a time.
struct ReservedNodes {
    std::string name;
    NodeSet nodes;
    Instant start;
    Instant end;
    bool maintenance = false;
    std::vector<std::string> users;  ///< An empty list admits all. A name after `-` is kept out.
    std::vector<std::string> accounts;
};

/// What operators have taken away from the machine.
struct Availability {
    NodeSet unavailable;  ///< Down or draining.
    std::vector<ReservedNodes> reservations;
    std::vector<PartitionId> stopped;  ///< They start no job.
    std::vector<PartitionId> closed;   ///< They take no job.
};

}  // namespace gemello

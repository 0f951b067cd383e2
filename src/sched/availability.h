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
    Seconds every{0};  ///< It comes again after so long; 0 for once.
};

/// Moves a reservation to its next time, if it has ended and recurs.
template <class Reserved>
void roll_on(Reserved& reserved, Instant now) {
    if (reserved.every == Seconds(0) || reserved.end > now) return;
    const Seconds shift = ((now - reserved.end) / reserved.every + 1) * reserved.every;
    reserved.start += shift;
    reserved.end += shift;
}

/// What operators have taken away from the machine.
struct Availability {
    NodeSet unavailable;  ///< Down or draining.
    std::vector<ReservedNodes> reservations;
    std::vector<PartitionId> stopped;  ///< They start no job.
    std::vector<PartitionId> closed;   ///< They take no job.
};

/// As the machine file has it, for a replay or a twin that begins at `start`.
[[nodiscard]] Availability planned_availability(const Machine& machine, Instant start);

}  // namespace gemello

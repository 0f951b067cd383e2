#pragma once

#include <optional>
#include <span>
#include <vector>

#include "fabric/router.h"

namespace gemello {

struct Flow {
    Endpoint from;
    Endpoint to;
    double bytes = 0;
    double start_s = 0;
};

/// A pattern among nodes. A permutation is among their ports.
struct Exchange {
    Pattern pattern = Pattern::all_to_all;
    NodeSet nodes;
    double bytes = 0;  ///< Of each message or, in an allreduce, of the whole vector.
    std::uint64_t seed = 1;
};

/// What is to be timed, and what goes on beside it for as long as it lasts.
struct Traffic {
    std::vector<Flow> flows;
    std::optional<Exchange> exchange;
    std::vector<Exchange> neighbours;
};

/// A link that is among the busiest with the timed traffic, and how many others are known to be just as busy.
struct HotLink {
    LinkId link = 0;
    std::int32_t alike = 1;  ///< With itself.
    double bytes = 0;
    double busy_s = 0;
};

struct TrafficResult {
    double makespan_s = 0;
    double bytes = 0;
    std::int64_t flow_count = 0;
    std::vector<double> finishes_s;  ///< Of `Traffic::flows`.
    std::vector<HotLink> hottest;
    std::vector<double> link_bytes;  ///< What each link carries of the timed traffic.
};

/// A flow is done when its last byte has arrived. All pairs of an all-to-all keep in step.
[[nodiscard]] TrafficResult simulate_traffic(const Network& network, const Traffic& traffic, std::size_t hottest = 0);

[[nodiscard]] std::vector<Device> devices_of(const Network& network, const NodeSet& nodes);

}  // namespace gemello

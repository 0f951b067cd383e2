#pragma once

#include <string>
#include <vector>

#include "base/json_object.h"
#include "fabric/network.h"

// What the subcommands of `fabric` print, as text or as JSON. All throw `Error`.

namespace gemello {

[[nodiscard]] std::string fabric_summary(const Network& network, bool json);
[[nodiscard]] std::string distance_report(const Machine& machine, const std::string& a, const std::string& b,
                                          bool json);
[[nodiscard]] std::string route_report(const Network& network, const std::string& a, const std::string& b, bool json);

/// As the command line has it.
struct TrafficOptions {
    std::string flows;
    std::string out;
    std::string pattern;
    std::string nodes;
    std::string node_type;
    std::string bytes;
    std::vector<std::string> cells;
    std::vector<std::string> neighbours;
    std::string neighbour_pattern = "alltoall";
    std::int64_t seed = 1;
    std::int64_t hottest = 5;
};

/// It adds what `--html` shows to any `page`.
[[nodiscard]] std::string traffic_report(const Network& network, const TrafficOptions& options, bool json,
                                         JsonObject* page = nullptr);

}  // namespace gemello

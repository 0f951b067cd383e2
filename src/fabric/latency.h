#pragma once

#include <span>
#include <string>
#include <vector>

#include "fabric/network.h"

namespace gemello {

/// The time that an empty message takes along a path, by its parts. A figure that the machine file lacks is assumed.
struct PathLatency {
    struct Hop {
        LinkId link = 0;
        double metres = 0;
        double cable_ns = 0;
        std::int32_t chips = 0;  ///< That it crosses in the switch at the link's head; 0 in a host.
        double head_ns = 0;      ///< In that switch, or in the host's adapter.
    };

    double sender_ns = 0;
    std::vector<Hop> hops;

    [[nodiscard]] double adapters_ns() const { return hops.empty() ? 0 : sender_ns + hops.back().head_ns; }
    [[nodiscard]] double switches_ns() const;
    [[nodiscard]] double cables_ns() const;
    [[nodiscard]] double seconds() const { return (adapters_ns() + switches_ns() + cables_ns()) / 1e9; }
};

[[nodiscard]] PathLatency latency_of(const Network& network, std::span<const LinkId> path);

/// A sentence on the figures that were assumed for this path, or nothing.
[[nodiscard]] std::string assumed_latencies(const Network& network, std::span<const LinkId> path);

}  // namespace gemello

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "machine/machine.h"

namespace gemello {

/// How much of each band of nodes some runs hold, at instants that are evenly spaced. The spacing doubles whenever
/// there would be too many, so a run that lies between two instants costs nothing.
class OccupancySamples {
public:
    /// Of the nodes before `end`.
    OccupancySamples(const Machine& machine, NodeIndex end, std::int64_t start_s, std::int64_t most_instants);

    /// The instants from `first` up to, and without, `end`.
    struct Stay {
        std::int64_t first = 0;
        std::int64_t end = 0;

        [[nodiscard]] bool empty() const { return first == end; }
    };

    /// Those of a run. It holds until the next call.
    [[nodiscard]] Stay stay(std::int64_t start_s, std::int64_t end_s) {
        while (instants_before(end_s) > most_instants_) halve();
        return {instants_before(start_s), instants_before(end_s)};
    }

    /// `cpus` of each of the nodes.
    void add(Stay stay, NodeRange nodes, std::int32_t cpus);

    [[nodiscard]] std::string json() const;

private:
    [[nodiscard]] std::int64_t instants_before(std::int64_t time_s) const {
        return (std::max<std::int64_t>(time_s - start_s_, 0) + (std::int64_t{1} << doublings_) - 1) >> doublings_;
    }
    void halve();

    std::int64_t start_s_;
    std::int64_t most_instants_;
    NodeCount band_;
    std::vector<std::int64_t> capacities_;  ///< The CPUs of each band.
    std::size_t stride_;
    int doublings_ = 0;
    std::int64_t instants_ = 0;
    /// For each instant and band, how the CPUs held differ from those of the instant and of the band before. Only the
    /// sums need to fit the type.
    std::vector<std::uint32_t> steps_;
};

}  // namespace gemello

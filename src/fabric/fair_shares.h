#pragma once

#include <span>
#include <vector>

#include "base/min_heap.h"
#include "fabric/flow_solver.h"

namespace gemello {

/// The max-min fair rates of lanes, kept up as flows come and go.
///
/// `settle` is progressive filling over the open lanes alone, while the others keep their rates. A lane is opened if
/// its count changes, if an open lane crosses its bottleneck, or if a resource of it fills up at a rate below its own.
class FairShares {
public:
    /// A lane's demands lie between two of `lane_ends`.
    FairShares(std::span<const double> capacities, std::span<const Demand> demands,
               std::span<const std::size_t> lane_ends);

    /// Adds flows to a lane, or takes them away.
    void change(std::int32_t lane, std::int32_t flows);
    /// Returns the lanes with flows whose rate has changed.
    std::span<const std::int32_t> settle();
    /// Of each of its flows.
    [[nodiscard]] double rate(std::int32_t lane) const { return lanes_[lane].rate; }

private:
    static constexpr std::int32_t is_open = -1;
    static constexpr std::int32_t is_idle = -2;

    struct Lane {
        double rate = 0;
        std::int32_t flows = 0;
        std::int32_t bottleneck = is_idle;
        std::uint32_t first = 0;  ///< These two bound its demands.
        std::uint32_t end = 0;
    };

    struct Resource {
        double spare = 0;        ///< What the lanes that are not open leave.
        double open_weight = 0;  ///< Of the flows of those that are.
        double weight = 0;       ///< Of all its flows.
        std::int32_t open_lanes = 0;
        std::uint32_t first = 0;  ///< These two bound its part of `crossing_`.
        std::uint32_t end = 0;
        bool is_bottleneck = false;
        bool touched = false;

        [[nodiscard]] double share() const { return spare / open_weight; }
    };

    struct Level {
        double at = 0;
        std::int32_t resource = 0;
    };

    void open(std::int32_t lane);
    void open_dependants();
    void open_all();
    void queue(std::int32_t resource);
    void raise_horizon();
    /// Returns whether there were any.
    bool open_faster(const Resource& resource, double share);
    void fix(std::int32_t resource, double share);
    void enlist(std::int32_t lane);
    void strike_off(Lane& lane);

    std::span<const double> capacities_;
    std::span<const Demand> demands_;
    std::vector<Lane> lanes_;
    std::vector<Resource> resources_;
    std::vector<std::int32_t> crossing_;    ///< The lanes with flows on each resource.
    std::vector<std::uint32_t> demand_at_;  ///< The demand behind each of those.
    std::vector<std::uint32_t> place_of_;   ///< The reverse.
    std::vector<std::int32_t> picked_;
    std::vector<std::int32_t> settled_;
    std::vector<std::int32_t> touched_;
    std::vector<std::int32_t> used_;  ///< The resources that any lane has.
    /// Resources with open lanes, by a share that may have risen since. Most never fill up, and wait unsorted.
    MinHeap<Level> near_;
    std::vector<std::int32_t> far_;
    double horizon_ = 0;  ///< No share in `far_` is lower.
    double least_far_ = 0;
    std::size_t active_ = 0;
    std::size_t still_open_ = 0;
};

}  // namespace gemello

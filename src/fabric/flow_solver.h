#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace gemello {

/// A flow of rate r takes `weight` × r of a resource's capacity.
struct Demand {
    std::int32_t resource = 0;
    double weight = 1;
};

/// Flows that share resources max-min fairly. It knows nothing of networks or disks.
///
/// Rates are max-min fair if each flow has a bottleneck: a resource that is full, and on which no flow is faster. With
/// flows x and y on a resource of 10, and y and z on one of 4, y and z get 2 each, and x gets the 8 that are left.
/// Whenever a flow starts or ends, only those are solved again whose bottleneck that can have moved.
class FlowSolver {
public:
    /// A flow of this size never ends, and only gets in the others' way.
    static constexpr double endless = std::numeric_limits<double>::infinity();

    /// Flows on one lane have the same demands, and so the same rate.
    enum class LaneId : std::int32_t {};

    /// Capacities and weights are positive. A lane has a resource at most once.
    explicit FlowSolver(std::vector<double> capacities) : capacities_(std::move(capacities)) {}
    LaneId add_lane(std::span<const Demand> demands);
    void add_flow(LaneId lane, double size, double start = 0);

    /// When each flow ends, in the order in which they were added. One that demands nothing ends as it starts.
    [[nodiscard]] std::vector<double> solve() const;

private:
    class Sharing;

    struct Load {
        LaneId lane{};
        double size = 0;
        double start = 0;
    };

    std::vector<double> capacities_;
    std::vector<Demand> demands_;
    std::vector<std::size_t> lane_ends_{0};  ///< A lane's demands lie between two of these.
    std::vector<Load> flows_;
};

}  // namespace gemello

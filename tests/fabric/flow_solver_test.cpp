#include "fabric/flow_solver.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/pick.h"

namespace gemello {
namespace {

using testing::one_in;
using testing::pick;

struct PlainFlow {
    std::vector<Demand> demands;
    double left = 0;
    double start = 0;
};

/// Progressive filling as the textbook has it: all rates rise together, and those on a full resource stop.
std::vector<double> plain_rates(std::vector<double> spare, const std::vector<PlainFlow>& flows,
                                std::vector<std::size_t> rising) {
    std::vector<double> rates(flows.size());
    while (!rising.empty()) {
        std::vector<double> weights(spare.size());
        for (const std::size_t flow : rising) {
            for (const Demand& demand : flows[flow].demands) weights[demand.resource] += demand.weight;
        }
        double rise = FlowSolver::endless;
        std::size_t full = 0;
        for (std::size_t at = 0; at < spare.size(); ++at) {
            if (weights[at] == 0 || spare[at] / weights[at] >= rise) continue;
            rise = spare[at] / weights[at];
            full = at;
        }
        for (std::size_t at = 0; at < spare.size(); ++at) spare[at] -= rise * weights[at];
        for (const std::size_t flow : rising) rates[flow] += rise;
        std::erase_if(rising, [&](std::size_t flow) {
            return std::ranges::count(flows[flow].demands, static_cast<int>(full), &Demand::resource) > 0;
        });
    }
    return rates;
}

/// Solves all again at each start and end.
std::vector<double> plain_ends(const std::vector<double>& capacities, std::vector<PlainFlow> flows) {
    std::vector<double> ends(flows.size(), FlowSolver::endless);
    for (double now = 0;;) {
        std::vector<std::size_t> active;
        double next = FlowSolver::endless;
        for (std::size_t at = 0; at < flows.size(); ++at) {
            if (flows[at].start > now) next = std::min(next, flows[at].start);
            if (flows[at].start > now || ends[at] != FlowSolver::endless) continue;
            flows[at].left <= 1e-9 ? void(ends[at] = now) : active.push_back(at);
        }
        const std::vector<double> rates = plain_rates(capacities, flows, active);
        for (const std::size_t at : active) next = std::min(next, now + flows[at].left / rates[at]);
        if (next == FlowSolver::endless) return ends;
        for (const std::size_t at : active) flows[at].left -= rates[at] * (next - now);
        now = next;
    }
}

RC_GTEST_PROP(FlowSolver, EqualsPlainProgressiveFilling, ()) {
    // Few distinct numbers make many ties, and many make none.
    const int variety = one_in(2) ? 2 : 100;
    std::vector<double> capacities(pick(1, 30));
    for (double& capacity : capacities) capacity = pick(1, variety);
    FlowSolver solver(capacities);
    std::vector<PlainFlow> flows;
    const bool staggered = one_in(2);
    for (int lanes = pick(1, 40); lanes > 0; --lanes) {
        std::vector<Demand> demands;
        for (int uses = pick(1, 4); uses > 0; --uses) {
            const int resource = pick(0, static_cast<int>(capacities.size()) - 1);
            if (std::ranges::count(demands, resource, &Demand::resource) == 0)
                demands.push_back({resource, one_in(2) ? 1 : 1.0 / pick(1, variety)});
        }
        const FlowSolver::LaneId lane = solver.add_lane(demands);
        for (int count = one_in(4) ? pick(0, 3) : 1; count > 0; --count) {
            flows.push_back(
                {demands, one_in(20) ? FlowSolver::endless : pick(0, variety), staggered ? pick(0, variety) / 8.0 : 0});
            solver.add_flow(lane, flows.back().left, flows.back().start);
        }
    }
    const std::vector<double> fast = solver.solve();
    const std::vector<double> plain = plain_ends(capacities, flows);
    for (std::size_t at = 0; at < flows.size(); ++at)
        RC_ASSERT(fast[at] == plain[at] || std::abs(fast[at] - plain[at]) < 1e-7 * (1 + fast[at]));
}

TEST(FlowSolver, AFlowGetsWhatThoseWithAnotherBottleneckLeave) {
    FlowSolver solver({10, 4});
    solver.add_flow(solver.add_lane(std::vector<Demand>{{0}}), 8);
    solver.add_flow(solver.add_lane(std::vector<Demand>{{0}, {1}}), 4);
    solver.add_flow(solver.add_lane(std::vector<Demand>{{1}}), 8);
    EXPECT_THAT(solver.solve(), ::testing::ElementsAre(1, 2, 3));
}

TEST(FlowSolver, AFlowThatDemandsNothingEndsAsItStarts) {
    FlowSolver solver({});
    solver.add_flow(solver.add_lane({}), 100, 7);
    EXPECT_THAT(solver.solve(), ::testing::ElementsAre(7));
    EXPECT_TRUE(FlowSolver({1}).solve().empty());
}

}  // namespace
}  // namespace gemello

#include <gtest/gtest.h>

#include "base/units.h"
#include "request/asking.h"
#include "support/small_machine.h"

namespace gemello::testing {
namespace {

TEST(LargeCounts, RoundUpWithoutOverflow) {
    EXPECT_EQ(divide_rounding_up(INT32_MAX, 2), 1 << 30);
    EXPECT_EQ(divide_rounding_up(INT32_MAX, INT32_MAX), 1);
    EXPECT_EQ(divide_rounding_up(0, INT32_MAX), 0);
}

TEST(LargeCounts, TheEstimateOfNodesStopsAtTheLargest) {
    const Machine machine = small_machine();
    const Geometry widest{.min_nodes = INT32_MAX, .max_nodes = INT32_MAX, .tasks = INT32_MAX, .cpus_per_task = 3};
    EXPECT_EQ(complete_request(machine, machine.partitions[all_partition], widest, 0).nodes, INT32_MAX);
}

}  // namespace
}  // namespace gemello::testing

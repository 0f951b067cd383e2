#include "storage/interference.h"

#include <gtest/gtest.h>

#include "support/cabled_machine.h"

namespace gemello {
namespace {

TEST(Interference, AJobsShareOfItsNodesIsAtMostAllOfThem) {
    const Machine machine = testing::cabled_machine(2, "");
    for (const auto& [cpus, share] : {std::pair(2, 0.25), {8, 1.0}, {12, 1.0}}) {
        Resources held;
        held[Tres::cpu] = cpus;
        EXPECT_EQ(share_of_nodes(machine, held, NodeSet({0, 2})), share) << cpus;
    }
}

}  // namespace
}  // namespace gemello

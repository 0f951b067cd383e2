#include "web/room.h"

#include <gtest/gtest.h>

#include "machine/built_in.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

TEST(Room, EveryNodeOfABuiltInMachineStandsInOneRack) {
    for (const BuiltInMachine& each : built_in_machines()) {
        const Machine machine = load_machine({std::string(each.name)});
        NodeSet all;
        NodeCount places = 0;
        for (const RoomGroup& group : room_groups(machine)) {
            for (const RoomGroup::Rack& rack : group.racks) {
                all.add_all(rack.nodes);
                places += rack.nodes.size();
            }
        }
        EXPECT_EQ(all, known_nodes(machine)) << each.name;
        EXPECT_EQ(places, all.size()) << each.name;
    }
}

TEST(Room, ABoosterCellHasSixRacksOfThirtyNodes) {
    const RoomGroup cell = room_groups(load_machine({"leonardo"})).front();
    EXPECT_EQ(cell.name, "cell 1");
    ASSERT_EQ(cell.racks.size(), 6U);
    EXPECT_EQ(cell.racks.back().nodes, NodeSet({150, 180}));
}

TEST(Room, WithoutAFabricNodesStandByTheirType) {
    const std::vector<RoomGroup> groups = room_groups(testing::cabled_machine(5, ""));
    ASSERT_EQ(groups.size(), 1U);
    EXPECT_EQ(groups[0].name, "plain");
    EXPECT_EQ(groups[0].racks.at(0).nodes.size(), 5);
}

}  // namespace
}  // namespace gemello

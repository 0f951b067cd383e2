#include "fabric/shape.h"

#include <gmock/gmock.h>

#include <map>
#include <set>
#include <utility>

#include "fabric/latency.h"
#include "fabric/router.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

using testing::cabled_machine;
using testing::error_from;
using ::testing::HasSubstr;
using testing::tapered_tree;

TEST(Shape, AThreeLevelFatTreeHasTheTextbooksCounts) {
    const Machine machine = cabled_machine(128, R"([fabric]
link_gbit_s = 8
leaf_ports = 8
spine_ports = 8
cells.pod = { count = 8, leaves = 4, nodes_per_leaf = 4, spines = 4 }
)");
    const FabricShape shape = shape_of(Network(machine));
    EXPECT_EQ(machine.fabric.switches(), 80);
    EXPECT_EQ(shape.links(), 3 * 128);
    EXPECT_EQ(shape.diameter, 6);
    EXPECT_EQ(shape.oversubscription, 1);
    EXPECT_DOUBLE_EQ(shape.bisection_gbit_s, 64 * 8);
}

TEST(Shape, ABalancedDragonflyHasOneCableForEachPairOfGroups) {
    const Machine machine = cabled_machine(72, R"([fabric]
topology = "dragonfly"
link_gbit_s = 8
leaf_ports = 7
cells.group = { count = 9, leaves = 4, nodes_per_leaf = 2 }
)");
    const FabricShape shape = shape_of(Network(machine));
    EXPECT_EQ(shape.global_links, 9 * 8 / 2);
    EXPECT_EQ(shape.local_links, 9 * 6);
    EXPECT_EQ(shape.diameter, 5);
}

TEST(Shape, ATaperHalvesTheBisectionAndAFailedSpineHalvesItAgain) {
    const Machine machine = cabled_machine(16, tapered_tree);
    const FabricShape whole = shape_of(Network(machine));
    EXPECT_EQ(whole.oversubscription, 2);
    EXPECT_DOUBLE_EQ(whole.bisection_gbit_s, 4 * 8);
    const FabricShape broken = shape_of(Network(machine, std::vector<std::string>{"spine1"}));
    EXPECT_EQ(broken.failed_links, 4);
    EXPECT_DOUBLE_EQ(broken.bisection_gbit_s, 2 * 8);
    EXPECT_TRUE(broken.connected);
    EXPECT_FALSE(shape_of(Network(machine, std::vector<std::string>{"spine1", "leaf2/spine2"})).connected);
}

TEST(Shape, EachPairOfLeonardosCellsHasEighteenCablesEachOnItsOwnSpine) {
    const Machine machine = load_machine({"leonardo"});
    const Network network(machine);
    std::map<std::pair<int, int>, std::set<Device>> spines;
    for (LinkId link = 0; link < network.links(); ++link) {
        if (network.leaves_cell(link)) {
            EXPECT_TRUE((spines[{network.cell(network.tail(link)), network.cell(network.head(link))}]
                             .insert(network.tail(link))
                             .second));
        }
    }
    EXPECT_EQ(spines.size(), 23 * 22);
    for (const auto& pair : spines) EXPECT_EQ(pair.second.size(), 18);
}

TEST(Shape, NoPortOfABuiltInMachineHasTwoCablesOrIsBeyondItsSwitch) {
    for (const char* name : {"leonardo", "ranger", "lonestar", "ascend", "wilson"}) {
        const Machine machine = load_machine({name});
        const Network network(machine);
        for (Device at = 0; at < network.switches(); ++at) {
            int last = 0;
            double gbit_s = 0;
            for (const LinkId link : network.links_from(at)) {
                ASSERT_GT(network.port(link), std::exchange(last, network.port(link))) << network.name(at);
                gbit_s += network.gbit_s(link);
            }
            ASSERT_LE(last, network.ports(at));
            ASSERT_LE(gbit_s, machine.fabric.switch_at(at).ports * machine.fabric.link_gbit_s) << network.name(at);
        }
    }
}

TEST(Shape, ASwitchWithTooFewPortsIsRefused) {
    const auto with = [](const char* assignment) {
        return error_from([&] { cabled_machine(16, tapered_tree, 1, {assignment}); });
    };
    EXPECT_EQ(with("fabric.leaf_ports=6"), "no error");
    EXPECT_THAT(with("fabric.leaf_ports=5"),
                HasSubstr("leaf1 has 5 ports, but needs 6: 4 for hosts and 2 for other switches"));
    EXPECT_THAT(with("fabric.spine_ports=3"), HasSubstr("spine1 has 3 ports, but needs 4"));
    EXPECT_THAT(with("fabric.topology=dragonfly"), HasSubstr("a dragonfly has none"));
}

TEST(Shape, AListedFabricIsCheckedPortByPort) {
    const auto with = [](const std::string& cables) {
        return error_from([&] {
            cabled_machine(2,
                           "[fabric]\nlink_gbit_s = 8\n[fabric.switches.one]\nports = 2\ncables = [" + cables + "]\n");
        });
    };
    EXPECT_EQ(with(R"("1 n1:1", "2 n2:1 4")"), "no error");
    EXPECT_THAT(with(R"("3 n1:1")"),
                HasSubstr("cabled.toml:9: fabric.switches.one.cables: \"3 n1:1\": one has no such port"));
    EXPECT_THAT(with(R"("1 n1:1", "1 n2:1")"), HasSubstr("port 1 of one has another cable"));
    EXPECT_THAT(with(R"("1 n3:1")"), HasSubstr("unknown node or switch \"n3\""));
}

TEST(Shape, AFailedPartThatIsUnknownIsBlamedOnItsLine) {
    const Machine machine = cabled_machine(16, tapered_tree + "failed = [\"leaf1:7\"]\n");
    EXPECT_EQ(error_from([&] { static_cast<void>(Network(machine)); }),
              "cabled.toml:8: fabric.failed: leaf1 has no cable in port 7");
}

TEST(Latency, IsTheSumOfAdaptersSwitchesAndCables) {
    const auto nanoseconds = [](const char* name, const char* from, const char* to) {
        const Machine machine = load_machine({name});
        const Network network(machine);
        return 1e9 *
               latency_of(network,
                          Router(network, {}, true).path(endpoint_named(network, from), endpoint_named(network, to)))
                   .seconds();
    };
    EXPECT_DOUBLE_EQ(nanoseconds("leonardo", "lrdn0001", "lrdn0002"), 1200 + 90 + 5 * 2);
    EXPECT_DOUBLE_EQ(nanoseconds("leonardo", "lrdn0001", "lrdn0011"), 1200 + 3 * 90 + 5 * 12);
    EXPECT_DOUBLE_EQ(nanoseconds("leonardo", "lrdn0001", "lrdn4992"), 1200 + 4 * 90 + 5 * 32);
    // In a Magnum, a message crosses one chip, three or five.
    const double near = nanoseconds("ranger", "r0001", "r0013");
    EXPECT_DOUBLE_EQ(nanoseconds("ranger", "r0001", "r0100"), near + 2 * 140);
    EXPECT_DOUBLE_EQ(nanoseconds("ranger", "r0001", "r3936"), near + 4 * 140);
}

}  // namespace
}  // namespace gemello

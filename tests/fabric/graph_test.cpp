#include "fabric/graph.h"

#include <gmock/gmock.h>

#include "fabric/traffic.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

std::vector<double> bytes_of_one_flow(const Network& network) {
    return simulate_traffic(network, {{{{network.node(0)}, {network.node(4)}, 1000}}}).link_bytes;
}

TEST(FabricGraph, AnAdaptiveFlowShowsOnEveryPathThatItTakes) {
    const Machine machine = testing::cabled_machine(16, testing::tapered_tree);
    const Network network(machine);
    const FabricGraph graph(network);
    const std::vector<double> bytes = bytes_of_one_flow(network);
    EXPECT_THAT(graph.of_edges(bytes), UnorderedElementsAre(500, 500, 500, 500, 0, 0, 0, 0));
    EXPECT_THAT(graph.of_switches(bytes, true), ElementsAre(DoubleEq(1000), DoubleEq(1000), 0, 0, 0, 0));
    EXPECT_THAT(graph.of_switches(bytes, false), ElementsAre(500, 500, 0, 0, 500, 500));
}

TEST(FabricGraph, AStaticFlowShowsOnOnePath) {
    const Machine machine = testing::cabled_machine(16, testing::tapered_tree, 1, {"fabric.routing=static"});
    const Network network(machine);
    EXPECT_THAT(FabricGraph(network).of_edges(bytes_of_one_flow(network)),
                UnorderedElementsAre(1000, 1000, 0, 0, 0, 0, 0, 0));
}

TEST(FabricGraph, AFailedSwitchHasNoEdges) {
    const Machine machine = testing::cabled_machine(16, testing::tapered_tree);
    const Network network(machine, std::array{machine.fabric.spines.front().name});
    EXPECT_THAT(FabricGraph(network).of_edges(bytes_of_one_flow(network)), UnorderedElementsAre(1000, 1000, 0, 0));
}

}  // namespace
}  // namespace gemello

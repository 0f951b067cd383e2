#include "fabric/traffic.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "fabric/flow_file.h"
#include "fabric/patterns.h"
#include "support/cabled_machine.h"
#include "support/pick.h"
#include "text_file.h"

namespace gemello {
namespace {

class TaperedTree : public ::testing::Test {
protected:
    [[nodiscard]] Exchange among(Pattern pattern, const char* nodes) const {
        return {pattern, machine.nodes.parse(nodes), 1e9};
    }
    [[nodiscard]] double seconds(const Exchange& exchange, std::vector<Exchange> neighbours = {}) const {
        return simulate_traffic(network, {{}, exchange, std::move(neighbours)}).makespan_s;
    }
    [[nodiscard]] std::string read(std::string_view text) const {
        std::string flows;
        const std::string error = TextFile(text).error_of([&](const std::string& path) {
            for (const Flow& flow : read_flows(network, path))
                flows += endpoint_name(network, flow.from) + '>' + endpoint_name(network, flow.to) + ' ' +
                         std::to_string(std::llround(flow.bytes)) + '@' +
                         std::to_string(std::llround(flow.start_s * 1000)) + ' ';
            return 0;
        });
        return error == "no error" ? flows : error;
    }

    const Machine machine = testing::cabled_machine(16, testing::tapered_tree);
    const Network network{machine};
};

TEST_F(TaperedTree, APatternOnOneLeafTakesWhatItsBusiestNodeSends) {
    EXPECT_NEAR(seconds(among(Pattern::permutation, "n[1-4]")), 1, 1e-4);
    EXPECT_NEAR(seconds(among(Pattern::halo, "n[1-4]")), 6, 1e-4);
    EXPECT_NEAR(seconds(among(Pattern::ring, "n[1-4]")), 2 * 3 / 4.0, 1e-4);
    EXPECT_NEAR(seconds(among(Pattern::tree, "n[1-4]")), 2, 1e-4);
    EXPECT_NEAR(seconds(among(Pattern::all_to_all, "n[1-4]")), 3, 1e-4);
    EXPECT_EQ(seconds(among(Pattern::all_to_all, "n1")), 0);
}

TEST_F(TaperedTree, AnAllToAllAcrossLeavesIsHeldByTheUplinks) {
    const TrafficResult result = simulate_traffic(network, {{}, among(Pattern::all_to_all, "n[1-16]")}, 1);
    EXPECT_NEAR(result.makespan_s, 4 * 12 / 2.0, 1e-4);
    EXPECT_EQ(result.flow_count, 16 * 15);
    EXPECT_TRUE(network.joins_switches(result.hottest.at(0).link));
    EXPECT_EQ(result.hottest.at(0).alike, 2);
    EXPECT_DOUBLE_EQ(result.hottest.at(0).bytes, 24e9);
}

TEST_F(TaperedTree, ANeighbourCostsOnlyWhereItSharesAFullLink) {
    const Exchange own = among(Pattern::all_to_all, "n[1,5]");
    EXPECT_NEAR(seconds(own, {among(Pattern::all_to_all, "n[9-16]")}), 1, 1e-4);
    // The uplinks of 2 GB/s carry one flow of the job, and three fifths of each of three others'.
    EXPECT_NEAR(seconds(own, {among(Pattern::all_to_all, "n[2-4,6-8]")}), (1 + 3 * 0.6) / 2, 1e-4);
}

TEST_F(TaperedTree, AnEmptyAllreducePaysTheLatencyOfEachStep) {
    const auto empty = [&](Pattern pattern) { return seconds({pattern, machine.nodes.parse("n[1-4]"), 0}); };
    EXPECT_GT(empty(Pattern::halo), 0);
    EXPECT_DOUBLE_EQ(empty(Pattern::ring), 6 * empty(Pattern::halo));
    EXPECT_DOUBLE_EQ(empty(Pattern::tree), 4 * empty(Pattern::halo));
}

TEST_F(TaperedTree, FlowsAreReadAsPeopleSaveThem) {
    for (const char* text :
         {"source,destination,bytes,start_s\nn1,n2,1000000,0\nn3,n4:1,2048,0.5\n",
          "\xef\xbb\xbfMy \"best "
          "flows\r\n\r\nBytes;Start_s;SOURCE;Destination;note\r\n1.000.000;;N1;N2;x\r\n;;;;\r\n2K;0,5;n3;n4:1\r\n",
          "source destination  bytes start_s\n# two\nn1  n2  1e6\nsource destination bytes start_s\n n3 n4:1 2KiB .5",
          "\"source\", \"destination\", \"bytes\", \"start_s\",\nn1, n2, \"1,000,000\",\nn3, n4:1, \"2,048\", "
          "\"0,5\",\n"}) {
        EXPECT_EQ(read(text), "n1>n2 1000000@0 n3>n4:1 2048@500 ") << text;
    }
}

TEST_F(TaperedTree, ABadFlowIsRefusedAtItsLine) {
    const std::string head = "source,destination,bytes,start_s\nn1,n2,1\n";
    EXPECT_EQ(read(head + "n1,n17,1"), ":3: unknown node or switch \"n17\"");
    EXPECT_EQ(read(head + "n1,leaf1,1"), ":3: leaf1 is a switch, not a node");
    EXPECT_EQ(read(head + "n1,n2:2,1"), ":3: n2 has no working port \"2\"");
    EXPECT_EQ(read(head + "n1,n2"), ":3: it has no bytes");
    EXPECT_EQ(read(head + "n1,n2,-1"), ":3: \"-1\" is not a number of bytes");
    EXPECT_EQ(read(head + "n1,n2,nan"), ":3: \"nan\" is not a number of bytes");
    EXPECT_EQ(read(head + "n1,n2,1,000,000"), ":3: it has 5 cells, but the header 4");
    EXPECT_THAT(read(head + "n1,n2,1.000"), ::testing::HasSubstr("may part thousands or decimals"));
    EXPECT_THAT(read(head + "n1,n2,1,inf"), ::testing::HasSubstr("is not a number of seconds"));
    EXPECT_EQ(read("source,destination,bytes,start_ms\n"),
              ":1: name the column \"start_ms\" start_s, if it is in seconds");
    EXPECT_EQ(read("n1,n2,1\n"), ": no header names the columns source, destination and bytes");
}

RC_GTEST_PROP(Patterns, EachRankGetsAsMuchAsItSendsAndNothingFromItself, ()) {
    const int ranks = testing::pick(2, 200);
    std::vector<double> sent(ranks);
    std::vector<double> taken(ranks);
    for_each_exchange(static_cast<Pattern>(testing::pick(0, 3)), ranks, testing::pick(0, 1000),
                      [&](int from, int to, double share) {
                          RC_ASSERT(from != to);
                          sent.at(from) += share;
                          taken.at(to) += share;
                      });
    RC_ASSERT(sent == taken);
    RC_ASSERT(std::ranges::count(sent, 0) == 0);
}

}  // namespace
}  // namespace gemello

#include "mpi/pmix_exchange.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "mpi/worlds.h"

namespace gemello::testing {
namespace {

using Kind = PmixMessage::Kind;

/// Each as `NODE#TICKET:DATA`.
std::string delivered(PmixExchange& hub, const PmixMessage& message) {
    std::string text;
    for (const auto& [node, passed] : hub.receive(message))
        text += fmt::format("{}#{}:{} ", node, passed.ticket, passed.data);
    return text;
}

TEST(PmixExchange, AFenceGivesEachNodeTheDataOfAll) {
    PmixExchange hub(world_of({0, 1, 2}));
    EXPECT_EQ(delivered(hub, {Kind::fence, 2, 5, {}, 0, "c"}), "");
    EXPECT_EQ(delivered(hub, {Kind::fence, 0, 6, {}, 0, "a"}), "");
    EXPECT_EQ(delivered(hub, {Kind::fence, 1, 7, {}, 0, "b"}), "0#6:abc 1#7:abc 2#5:abc ");
}

TEST(PmixExchange, AFenceOfSomeRanksWaitsOnlyForTheirNodesAndKeepsItsTurn) {
    PmixExchange hub(world_of({0, 1, 2}));
    EXPECT_EQ(delivered(hub, {Kind::fence, 1, 1, {}, 0, "of all"}), "");
    EXPECT_EQ(delivered(hub, {Kind::fence, 0, 1, {0, 2}, 0, "a"}), "");
    EXPECT_EQ(delivered(hub, {Kind::fence, 0, 2, {0, 2}, 0, "A"}), "");
    EXPECT_EQ(delivered(hub, {Kind::fence, 2, 1, {2, 0}, 0, "c"}), "0#1:ac 2#1:ac ");
    EXPECT_EQ(delivered(hub, {Kind::fence, 2, 2, {0, 2}, 0, "C"}), "0#2:AC 2#2:AC ");
}

TEST(PmixExchange, AFetchGoesToItsRanksNodeAndTheAnswerComesBack) {
    PmixExchange hub(world_of({0, 1, 0, 1}));
    EXPECT_EQ(delivered(hub, {Kind::fetch, 0, 4, {3}, 0, ""}), "1#4: ");
    EXPECT_EQ(delivered(hub, {Kind::answer, 0, 4, {}, 0, "address"}), "0#4:address ");
}

}  // namespace
}  // namespace gemello::testing

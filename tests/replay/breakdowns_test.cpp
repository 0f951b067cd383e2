#include "replay/breakdowns.h"

#include <gtest/gtest.h>

#include "machine/load.h"
#include "replay/wait_histogram.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

Machine hundred_nodes(std::vector<std::string> overrides) {
    MachineSource source = flat_machine(100);
    source.overrides = std::move(overrides);
    return parse_machine(source);
}

TEST(Breakdowns, NodesFailAsOftenAsTheirMeanTimeSays) {
    const Machine machine = hundred_nodes({"failures.node_mtbf=9h", "failures.repair_time=1h"});
    Breakdowns breakdowns(machine, Instant(), Instant());
    breakdowns.calm_from(Instant(1000h));
    NodeCount failed = 0;
    NodeCount repaired = 0;
    while (breakdowns.next() != never) {
        const Breakdowns::Change change = breakdowns.take();
        failed += change.gone.size();
        repaired += change.repaired.size();
    }
    EXPECT_NEAR(failed, 10'000, 300);
    EXPECT_EQ(repaired, failed);
}

TEST(Breakdowns, ANodeInTwoOutagesIsBackWhenBothAreOver) {
    const Machine machine = hundred_nodes({R"(failures.outages.a={nodes = "p[1-2]", start = "1h", duration = "2h"})",
                                           R"(failures.outages.b={nodes = "p[2-3]", start = "2h", duration = "2h"})"});
    Breakdowns breakdowns(machine, Instant(), Instant());
    std::string changes;
    while (breakdowns.next() != never) {
        const Breakdowns::Change change = breakdowns.take();
        changes += '-' + machine.nodes.hostlist(change.gone) + '+' + machine.nodes.hostlist(change.repaired) + ' ';
    }
    EXPECT_EQ(changes, "-p[1-2]+ -p3+ -+p1 -+p[2-3] ");
}

TEST(WaitHistogram, GivesQuantilesWithinAFifthOfAPercent) {
    WaitHistogram few;
    for (const int seconds : {0, 10, 1'000'001, 40}) few.add(Seconds(seconds));
    EXPECT_EQ(few.quantile(0.5), 25);
    EXPECT_EQ(few.quantile(1), 1'000'001);
    WaitHistogram many;
    for (int seconds = 0; seconds <= 1'000'000; seconds += 10) many.add(Seconds(seconds));
    EXPECT_EQ(many.mean(), 500'000);
    EXPECT_NEAR(many.quantile(0.95), 950'000, 1'900);
}

}  // namespace
}  // namespace gemello

#include "power/meter.h"

#include <gmock/gmock.h>

#include "support/cabled_machine.h"
#include "support/powered_machine.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using testing::powered_machine;

Allocation holding(NodeRange nodes, int cpus, int gpus = 0) {
    Allocation allocation{{{nodes, 1, cpus, 0, (std::uint64_t{1} << gpus) - 1}}};
    allocation.total[Tres::node] = nodes.size();
    allocation.total[Tres::cpu] = std::int64_t{cpus} * nodes.size();
    allocation.total[Tres::gpu] = std::int64_t{gpus} * nodes.size();
    return allocation;
}

TEST(PowerMeter, AJobPaysForItsPartsAndItsShareOfTheIdleNode) {
    const Machine machine = powered_machine();
    PowerMeter meter(machine, Instant(), Instant());
    const auto half = meter.open(holding({4, 5}, 1, 1), {});
    const auto whole = meter.open(holding({0, 2}, 2), {});
    meter.advance(Instant(10s));
    EXPECT_EQ(to_watts(meter.reading().power), 800 + 300 + 400);
    EXPECT_DOUBLE_EQ(meter.close(half), 10 * (100 + 300));
    EXPECT_DOUBLE_EQ(meter.close(whole), 10 * (200 + 400));
}

TEST(PowerMeter, TheCeilingIsTheHighestThatKeepsTheCapAndRisesAgain) {
    const Machine machine = powered_machine({"power.cap=1056.5W"});
    PowerMeter meter(machine, Instant(), Instant());
    const auto first = meter.open(holding({0, 1}, 2), {});
    const auto second = meter.open(holding({1, 4}, 2), {});
    meter.advance(Instant(30s));
    // Half the clock leaves 0.5 * 0.8 * 0.8 of the 800 W, and takes 1.5 times as long.
    EXPECT_EQ(meter.reading().ceiling, 50);
    EXPECT_NEAR(meter.work(first.pace), 20, 1e-9);
    meter.close(second);
    meter.advance(Instant(40s));
    EXPECT_NEAR(meter.work(first.pace), 30, 1e-9);
    EXPECT_NEAR(meter.close(first), 30 * (100 + 64) + 10 * 300, 1e-6);
}

TEST(PowerMeter, ANodeSleepsOnlyAfterItsLastJobAndWakesForTheNext) {
    const Machine machine = powered_machine({"power.suspend_after=100s"});
    PowerMeter meter(machine, Instant(), Instant());
    const Allocation core = holding({0, 1}, 1);
    EXPECT_EQ(meter.occupy(core) + meter.occupy(core), 0);
    meter.advance(Instant(50s));
    meter.vacate(core);
    meter.advance(Instant(200s));
    EXPECT_EQ(machine.nodes.hostlist(meter.suspended_nodes()), "c[2-4],g[1-2]");
    meter.vacate(core);
    meter.advance(Instant(299s));
    EXPECT_EQ(meter.reading().suspended_nodes, 5);
    meter.advance(Instant(301s));
    EXPECT_EQ(to_watts(meter.reading().power), 60);
    EXPECT_EQ(meter.occupy(holding({0, 2}, 2)), 2);
}

TEST(PowerLog, LongerSpansKeepTheEnergyThePeakAndTheCost) {
    PowerLog log({{{Instant(8h), 3, 0}, {Instant(20h), 1, 0}}, true}, Instant());
    log.add({1'000'000}, Instant(8h + 1s));
    log.add({5'000'000}, Instant(8h + 2s));
    log.add({1'000'000}, Instant(2400h));
    EXPECT_EQ(log.spans().size(), 9600);
    EXPECT_EQ(log.total().peak, 5'000'000);
    EXPECT_NEAR(log.total().joules, 1000 * 2400 * 3600.0 + 4000, 1e-3);
    EXPECT_NEAR(log.total().cost, 100 * 12 * (3 + 1) + 3 * 4 / 3600.0, 1e-6);
}

TEST(Clocks, SlurmsSpellingsGiveTheNearestStep) {
    const Hardware node = powered_machine().node_types[NodeTypeId{1}].hardware;
    const auto cpu = [&](const char* text) { return clocks_for(node, {parse_cpu_clock(text).value(), 0}, true).cpu; };
    const auto gpu = [&](const char* text) { return clocks_for(node, {0, parse_gpu_clock(text).value()}, true).gpu; };
    EXPECT_THAT((std::array{cpu("low"), cpu("Medium"), cpu("highm1"), cpu("1500000"), cpu("1.2 GHz"), cpu("9000000"),
                            cpu("1"), cpu("low-1800000:OnDemand"), cpu("performance")}),
                ::testing::ElementsAre(50, 75, 95, 75, 60, 100, 50, 90, 100));
    EXPECT_THAT((std::array{gpu("low"), gpu("800"), gpu("verbose,memory=low,700"), gpu("memory=low")}),
                ::testing::ElementsAre(25, 80, 70, 100));
}

TEST(PowerSettings, ACapIsReadAsPeopleWriteItAndMustLeaveRoomForJobs) {
    for (const char* cap : {"2kW", "2 kw", "0.002MW", "2000", "2e3W"})
        EXPECT_EQ(powered_machine({std::string("power.cap=") + cap}).power.cap_w, 2000) << cap;
    const auto fault = [](const char* assignment) {
        return testing::error_from([&] { powered_machine({assignment}); });
    };
    EXPECT_THAT(fault("power.cap=6"), ::testing::HasSubstr("the idle machine draws 800 W"));
    EXPECT_THAT(fault("power.cap=6MWh"), ::testing::HasSubstr("is not a power"));
    EXPECT_THAT(fault("power.cpu_freq=1.8"), ::testing::HasSubstr("a bare number is in kHz"));
    EXPECT_THAT(fault("power.pue=0.1"), ::testing::HasSubstr("must be 1 or more"));
}

}  // namespace
}  // namespace gemello

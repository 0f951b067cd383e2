#include "sched/controller_fixture.h"

namespace gemello::testing {
namespace {

class PreemptionTest : public ControllerTest {
protected:
    PreemptionTest() {
        settings.interactive = false;
        machine.preemption = {PreemptBy::qos, PreemptMode::requeue};
        machine.qos[high_qos].preempts = {normal_qos};
    }

    Ids told(Interruption::Kind kind) {
        Ids ids;
        for (const Interruption& each : controller().interruptions()) {
            if (each.kind == kind) ids.push_back(each.job);
        }
        return ids;
    }
};

TEST_F(PreemptionTest, OnlyTheJobsThatAreNeededGoAndTheyComeBackLater) {
    const Ids ids{submit_wide(1), submit_wide(1), submit_wide(4)};
    start();
    const JobId urgent = submit_wide(4, 100s, "u", "high");
    EXPECT_EQ(start(), Ids{});
    ASSERT_EQ(told(Interruption::Kind::requeue), Ids{ids[2]});
    ASSERT_TRUE(controller().requeue(ids[2]));
    EXPECT_EQ(start(), Ids{urgent});
    EXPECT_EQ(reason(ids[2]), "BeginTime");
    finish(urgent);
    EXPECT_EQ(start_at(120), Ids{});
    EXPECT_EQ(start_at(121), Ids{ids[2]});
}

TEST_F(PreemptionTest, AJobIsExemptForAWhileThenHasItsGraceTimeAndIsToldOnce) {
    machine.qos[normal_qos].grace_time = 30s;
    machine.preemption.exempt_time = 45s;
    machine.scheduling.requeue = false;
    const JobId victim = submit_wide(6, 1h);
    start();
    submit_wide(1, 100s, "u", "high");
    start();
    start_at(30);
    EXPECT_TRUE(controller().interruptions().empty());
    EXPECT_EQ(controller().next_wake(), at(45));
    start_at(45);
    ASSERT_EQ(told(Interruption::Kind::cancel), Ids{victim});
    EXPECT_EQ(controller().interruptions()[0].deadline, at(75));
    start_at(60);
    EXPECT_TRUE(controller().interruptions().empty());
}

TEST_F(PreemptionTest, ASuspendedJobKeepsItsNodesFromItsPeersAndResumes) {
    machine.preemption.mode = PreemptMode::suspend;
    const JobId victim = submit_wide(6, 1h);
    start();
    const JobId urgent = submit_wide(1, 100s, "u", "high");
    const JobId peer = submit_wide(1);
    EXPECT_EQ(start(), Ids{urgent});
    EXPECT_EQ(told(Interruption::Kind::suspend), Ids{victim});
    EXPECT_EQ(start_at(50), Ids{});
    finish(urgent);
    EXPECT_EQ(start(), Ids{});
    EXPECT_EQ(told(Interruption::Kind::resume), Ids{victim});
    finish(victim);
    EXPECT_EQ(start(), Ids{peer});
}

}  // namespace
}  // namespace gemello::testing

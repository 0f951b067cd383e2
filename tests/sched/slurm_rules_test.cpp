#include "sched/controller_fixture.h"

namespace gemello::testing {
namespace {

using Allow = Allowance::Kind;

class RulesTest : public ControllerTest {
protected:
    Limits& normal() { return machine.qos[normal_qos].limits; }
};

TEST_F(RulesTest, AHigherTierGoesFirstWhateverThePriorities) {
    machine.priority.weight_qos = 1000;
    machine.partitions.add({.name = "first", .nodes = NodeSet({12, 18}), .priority_tier = 2});
    const JobId important = submit_wide(6, 100s, "u", "high");
    const JobId tiered = submit({.partition = "first", .geometry = {.min_nodes = 6, .max_nodes = 6}});
    EXPECT_EQ(start(), Ids{tiered});
    finish(tiered);
    EXPECT_EQ(start(), Ids{important});
}

TEST_F(RulesTest, OfEqualJobsTheFirstSubmittedGoesFirstEvenAfterAHold) {
    machine.priority.weight_age = 10;
    const Ids ids{submit_wide(6), submit_wide(6), submit_wide(6)};
    start();
    controller().set_held(ids[1], true);
    start_at(5);
    controller().set_held(ids[1], false);
    finish(ids[0]);
    EXPECT_EQ(start(), Ids{ids[1]});
}

TEST_F(RulesTest, APriorityThatMayOnlyRiseKeepsItsPeak) {
    machine.priority = {.weight_fair_share = 1000, .period = 10s, .increase_only = true};
    const Ids ids{submit_wide(6), submit_wide(6)};
    start();
    const std::int64_t peak = controller().priority(ids[1]);
    start_at(20);
    EXPECT_EQ(controller().priority(ids[1]), peak);
    EXPECT_LT(controller().priority(submit_wide(6)), peak);
}

TEST_F(RulesTest, OnlySoManyJobsAgeAtOnce) {
    machine.priority = {.weight_age = 1000, .max_age = 1000s, .period = 10s};
    normal().per_user.accruing_jobs = 1;
    const Ids ids{submit_wide(6, 500s), submit_wide(6), submit_wide(6)};
    start();
    start_at(100);
    EXPECT_EQ(controller().priority(ids[1]), 100);
    EXPECT_EQ(controller().priority(ids[2]), 1);
    finish(ids[1], JobState::cancelled);
    start_at(150);
    EXPECT_EQ(controller().priority(ids[2]), 50);
}

TEST_F(RulesTest, AJobWithoutItsLicencesHoldsUpNoOther) {
    machine.licenses = {{"solver", 3}};
    const Ids ids{submit({.licenses = "solver:2"}), submit({.licenses = "solver:2"}), submit({.licenses = "solver"})};
    EXPECT_EQ(start(), (Ids{ids[0], ids[2]}));
    EXPECT_EQ(reason(ids[1]), "Licenses");
    finish(ids[0]);
    EXPECT_EQ(start(), Ids{ids[1]});
    for (const char* wrong : {"solver:4", "other", "solver:x"})
        EXPECT_EQ(std::get<Refusal>(controller().submit({.user = "u", .licenses = wrong})).code,
                  Refusal::Code::invalid_license);
}

TEST_F(RulesTest, RunMinutesComeBackAsTheJobsRun) {
    normal().allowances = {{Allow::group_run_minutes, "node", 30}};
    const Ids ids{submit_wide(1, 20min), submit_wide(1, 20min)};
    EXPECT_EQ(start(), Ids{ids[0]});
    EXPECT_EQ(reason(ids[1]), "QOSGrpNodeRunMinutes");
    EXPECT_EQ(controller().next_wake(), at(300));
    EXPECT_EQ(start_at(300), Ids{});
    EXPECT_EQ(start_at(600), Ids{ids[1]});
}

TEST_F(RulesTest, SpentMinutesEndAJobUnlessLimitsAreSafe) {
    machine.priority.decay_half_life = 0s;
    machine.accounting.accounts[0].limits.allowances = {{Allow::group_minutes, "cpu", 30}};
    const JobId id = submit_wide(1, 60min);
    EXPECT_EQ(start(), Ids{id});
    start_at(300);
    EXPECT_TRUE(controller().interruptions().empty());
    start_at(600);
    ASSERT_EQ(controller().interruptions().size(), 1);
    EXPECT_EQ(controller().interruptions()[0].kind, Interruption::Kind::spent);
    finish(id, JobState::timeout);
    EXPECT_EQ(reason(submit()), "AssocGrpCPUMinutesLimit");
    start();
    EXPECT_EQ(controller().next_wake(), never);
}

TEST_F(RulesTest, SafeLimitsStartOnlyAJobThatTheMinutesHoldAndDecayLiftsThem) {
    machine.accounting.safe_limits = true;
    machine.priority.decay_half_life = 1h;
    normal().allowances = {{Allow::group_minutes, "node", 100}};
    const Ids ids{submit_wide(1, 60min), submit_wide(1, 80min)};
    EXPECT_EQ(start(), Ids{ids[0]});
    EXPECT_EQ(start_at(3600), Ids{});
    finish(ids[0]);
    // 43.3 minutes are left of the hour, and must fall below 21.
    Instant now = at(3600);
    while (start().empty()) controller().advance(now = controller().next_wake());
    EXPECT_EQ(now, at(7500));
}

TEST_F(RulesTest, BillingIsALimitLikeAnyOther) {
    machine.partitions[far_partition].billing.weights[Tres::cpu] = 10;
    normal().allowances = {{Allow::per_user, "billing", 100}, {Allow::max_per_job, "billing", 80}};
    const Ids ids{submit_wide(3), submit_wide(2), submit_wide(1), submit_wide(1, 100s, "other")};
    EXPECT_EQ(start(), (Ids{ids[1], ids[3]}));
    EXPECT_EQ(reason(ids[0]), "QOSMaxBillingPerJob");
    EXPECT_EQ(reason(ids[2]), "QOSMaxBillingPerUser");
}

TEST_F(RulesTest, AUsersAssociationForAPartitionHasItsOwnLimits) {
    machine.accounting.memberships = {{"u", "project"}, {.user = "u", .account = "project", .partition = "far"}};
    machine.accounting.memberships[1].limits.per_user.running_jobs = 1;
    const Ids ids{submit_wide(1), submit_wide(1), submit(), submit()};
    EXPECT_EQ(start(), (Ids{ids[0], ids[2], ids[3]}));
}

TEST_F(RulesTest, LighterNodesAreTakenFirst) {
    machine.node_types.front().slurm.weight = 5;
    const JobId id = submit({.geometry = {.min_nodes = 5, .max_nodes = 5}});
    start();
    EXPECT_EQ(nodes_of(id), "c1,g[1-4]");
}

TEST_F(RulesTest, AJobWaitsForItsSwitchesOnlySoLong) {
    machine.scheduling.topology = true;
    machine.switches = {{"rest", NodeSet({0, 12})},
                        {"a", NodeSet({12, 15})},
                        {"b", NodeSet({15, 18})},
                        {"top", NodeSet({0, 18}), {0, 1, 2}, 1}};
    const Ids ids{submit_wide(2, 1h), submit_wide(2, 1h)};
    start();
    EXPECT_EQ(nodes_of(ids[1]), "f[4-5]");
    const JobId picky =
        submit({.partition = "far", .geometry = {.min_nodes = 2, .max_nodes = 2}, .switches = 1, .switch_wait = 120s});
    EXPECT_EQ(start(), Ids{});
    EXPECT_EQ(start_at(119), Ids{});
    EXPECT_EQ(controller().next_wake(), at(120));
    EXPECT_EQ(start_at(120), Ids{picky});
}

TEST_F(RulesTest, NoJobSpansSwitchesThatNothingJoins) {
    machine.scheduling.topology = true;
    machine.switches = {{"a", NodeSet({12, 15})}, {"b", NodeSet({15, 18})}};
    const Ids ids{submit_wide(2), submit_wide(2), submit_wide(2)};
    EXPECT_EQ(start(), (Ids{ids[0], ids[1]}));
    EXPECT_TRUE(std::holds_alternative<Refusal>(
        controller().submit({.user = "u", .partition = "far", .geometry = {.min_nodes = 4, .max_nodes = 4}})));
}

TEST_F(RulesTest, BackfillKeepsTheVeryNodesThatItReserved) {
    const JobId low = submit_wide(2, 1h);
    submit_wide(4, 1h);
    start();
    finish(low);
    submit_wide(5, 1h);
    const JobId long_one = submit_wide(1, 2h);
    EXPECT_EQ(start_at(60), Ids{});
    EXPECT_EQ(reason(long_one), "Priority");
}

TEST_F(RulesTest, AReplayKeepsJobsOutOfEachRecurrenceOfAReservation) {
    settings.interactive = false;
    machine.reservations = {{"daily", NodeSet({12, 18}), {.after = 10h}, 2h, 24h}};
    const JobId own = submit({.partition = "far", .reservation = "daily", .time_limit = 5h});
    const JobId too_long = submit_wide(1, 11h);
    EXPECT_EQ(start(), Ids{});
    EXPECT_EQ(start_at(36'000), Ids{own});
    EXPECT_EQ(runs[own].time_limit, 2h);
    EXPECT_EQ(start_at(43'200), Ids{too_long});
    start_at(86'400);
    const JobId next_day = submit_wide(1, 11h);
    EXPECT_EQ(start(), Ids{});
    EXPECT_EQ(start_at(86'400 + 43'200), Ids{next_day});
}

TEST_F(RulesTest, FailedNodesRunNothingUntilTheyAreRepaired) {
    for (const PolicyKind policy : {PolicyKind::slurm, PolicyKind::fcfs, PolicyKind::easy, PolicyKind::conservative}) {
        Controller own(machine, {.policy = policy, .interactive = false}, at(0));
        own.fail_nodes(NodeSet({12, 13}));
        ASSERT_TRUE(std::holds_alternative<Submitted>(
            own.submit({.user = "u", .partition = "far", .geometry = {.min_nodes = 6, .max_nodes = 6}})));
        EXPECT_TRUE(own.schedule().empty());
        own.repair_nodes(NodeSet({12, 13}));
        EXPECT_EQ(own.schedule().size(), 1);
    }
}

}  // namespace
}  // namespace gemello::testing

#include "sched/controller_fixture.h"
#include "sched/fair_share.h"

namespace gemello::testing {
namespace {

TEST_F(ControllerTest, JobsShareANodeUntilOneResourceRunsOut) {
    const JobRequest one_gpu{.geometry = {.gpus_per_node = 1}};
    const Ids ids{submit(one_gpu), submit(one_gpu), submit(one_gpu)};
    ASSERT_EQ(start(), ids);
    EXPECT_EQ(runs[ids[0]].allocation.shares, (std::vector<Share>{{{8, 9}, 1, 1, 1000, 0b01}}));
    EXPECT_EQ(runs[ids[1]].allocation.shares, (std::vector<Share>{{{8, 9}, 1, 1, 1000, 0b10}}));
    EXPECT_EQ(runs[ids[2]].allocation.shares, (std::vector<Share>{{{9, 10}, 1, 1, 1000, 0b01}}));
}

TEST_F(ControllerTest, TasksFillNodesInOrder) {
    const JobId id = submit({.geometry = {.min_nodes = 3, .max_nodes = 3, .tasks = 12}});
    start();
    std::vector<int> tasks;
    for (const Share& share : runs[id].allocation.shares) tasks.push_back(share.tasks);
    EXPECT_EQ(tasks, (std::vector{8, 3, 1}));
}

TEST_F(ControllerTest, AnIdleControllerAsksForNoWakeUp) {
    const JobId id = submit();
    start();
    finish(id);
    start();
    EXPECT_EQ(controller().next_wake(), never);
}

TEST_F(ControllerTest, AJobAtItsLimitIsReportedOnceAndKeepsItsNodes) {
    const JobId first = submit_wide(6, 50s);
    start();
    EXPECT_EQ(controller().next_wake(), at(50));
    const JobId second = submit_wide(1);
    EXPECT_TRUE(std::ranges::equal(controller().advance(at(50)), Ids{first}));
    EXPECT_EQ(start(), Ids{});
    EXPECT_TRUE(controller().advance(at(60)).empty());
    finish(first, JobState::timeout);
    EXPECT_EQ(start(), Ids{second});
}

TEST_F(ControllerTest, OnlyAJobThatEndsInTimeIsBackfilled) {
    machine.scheduling.backfill_resolution = 1s;
    const JobId running = submit_wide(4);
    const JobId head = submit_wide(6);
    const JobId too_long = submit_wide(2, 100s);
    const JobId short_enough = submit_wide(2, 99s);
    EXPECT_EQ(start(), (Ids{running, short_enough}));
    EXPECT_EQ(reason(head), "Resources");
    EXPECT_EQ(reason(too_long), "Priority");
}

TEST_F(ControllerTest, BackfillWaitsForItsInterval) {
    submit_wide(4);
    submit_wide(6);
    start();
    controller().advance(at(10));
    const JobId small = submit_wide(1, 10s);
    EXPECT_EQ(start(), Ids{});
    ASSERT_EQ(controller().next_wake(), at(30));
    controller().advance(at(30));
    EXPECT_EQ(start(), Ids{small});
}

TEST_F(ControllerTest, PriorityAddsUpQosAgeAndFairShare) {
    machine.priority = {.weight_age = 1000, .weight_fair_share = 100, .weight_qos = 10000, .max_age = 6000s};
    submit_wide(6, 1h, "heavy");
    const JobId heavy = submit_wide(6, 1h, "heavy");
    const JobId light = submit_wide(6, 1h, "light");
    start();
    controller().advance(at(600));
    const JobId urgent = submit_wide(6, 1h, "heavy", "high");
    EXPECT_EQ(controller().priority(heavy), 100 + 33);
    EXPECT_EQ(controller().priority(light), 100 + 66);
    EXPECT_EQ(controller().priority(urgent), 10000 + 33);
    finish(runs.begin()->first);
    EXPECT_EQ(start(), Ids{urgent});
    finish(urgent);
    EXPECT_EQ(start(), Ids{light});
}

TEST_F(ControllerTest, ALimitHoldsBackOneUserAndLetsOthersPass) {
    machine.qos[normal_qos].limits.per_user.tres[Tres::node] = 2;
    const Ids ids{submit_wide(2), submit_wide(1), submit_wide(1, 100s, "other")};
    EXPECT_EQ(start(), (Ids{ids[0], ids[2]}));
    EXPECT_EQ(reason(ids[1]), "QOSMaxNodePerUserLimit");
    finish(ids[0]);
    EXPECT_EQ(start(), Ids{ids[1]});
}

TEST_F(ControllerTest, ANodeCountsOnceTowardsALimitHoweverManyJobsShareIt) {
    machine.qos[normal_qos].limits.per_user.tres[Tres::node] = 1;
    const JobRequest half{.geometry = {.cpus_per_task = 4, .constraint = "plain"}};
    const Ids ids{submit(half), submit(half), submit(half)};
    EXPECT_EQ(start(), (Ids{ids[0], ids[1]}));
    EXPECT_EQ(reason(ids[2]), "QOSMaxNodePerUserLimit");
}

TEST_F(ControllerTest, EachTaskOfAnArrayCountsTowardsTheSubmitLimit) {
    machine.qos[normal_qos].limits.per_user.submitted_jobs = 3;
    const JobId id = submit();
    const JobRequest array{.user = "u", .array = {{0, 1, 2}}};
    EXPECT_EQ(std::get<Refusal>(controller().submit(array)).detail, "QOSMaxSubmitJobPerUserLimit");
    finish(id, JobState::cancelled);
    EXPECT_EQ(std::get<Submitted>(controller().submit(array)).count, 3);
}

TEST_F(ControllerTest, JobsPastTheHostsCapWait) {
    settings.max_running_jobs = 1;
    const Ids ids{submit(), submit()};
    EXPECT_EQ(start(), Ids{ids[0]});
    EXPECT_EQ(reason(ids[1]), "HostJobLimit");
}

TEST_F(ControllerTest, HeldAndEarlyJobsStayOutOfTheQueue) {
    const JobId early = submit({.begin = at(20)});
    const JobId held = submit();
    controller().set_held(held, true);
    EXPECT_EQ(start(), Ids{});
    EXPECT_EQ(reason(early), "BeginTime");
    EXPECT_EQ(reason(held), "JobHeldUser");
    EXPECT_EQ(controller().priority(held), 0);
    controller().advance(controller().next_wake());
    EXPECT_EQ(start(), Ids{early});
    EXPECT_EQ(runs[early].start, at(20));
    controller().set_held(held, false);
    EXPECT_EQ(start(), Ids{held});
}

TEST_F(ControllerTest, DependenciesFollowTheOutcome) {
    const JobId first = submit();
    const JobId started = submit({.dependencies = {{Kind::after, first}}});
    const JobId ok = submit({.dependencies = {{Kind::after_ok, first}}});
    const JobId not_ok = submit({.dependencies = {{Kind::after_not_ok, first}}});
    const JobId either =
        submit({.dependencies = {{Kind::after_ok, first}, {Kind::after_any, first}}, .any_dependency = true});
    EXPECT_EQ(start(), (Ids{first, started}));
    EXPECT_EQ(reason(ok), "Dependency");
    finish(first, JobState::failed);
    EXPECT_EQ(start(), (Ids{not_ok, either}));
    EXPECT_EQ(reason(ok), "DependencyNeverSatisfied");
    EXPECT_EQ(controller().open_dependencies(ok), "afterok:1(failed)");
}

TEST_F(ControllerTest, ADependencyOnAnArrayWaitsForEveryTask) {
    const JobId array = submit({.array = {{3, 5}, 1}});
    const JobId whole = submit({.dependencies = {{Kind::after_ok, array}}});
    const JobId paired = submit({.dependencies = {{Kind::after_corresponding, array}}, .array = {{3, 5}}});
    EXPECT_EQ(start(), Ids{after(array)});
    EXPECT_EQ(reason(array), "JobArrayTaskLimit");
    finish(after(array));
    EXPECT_EQ(start(), (Ids{array, after(paired)}));
    finish(array);
    EXPECT_EQ(start(), (Ids{whole, paired}));
}

TEST_F(ControllerTest, ASingletonWaitsForItsNamesakes) {
    const JobRequest request{.name = "one", .dependencies = {{Kind::singleton}}};
    const Ids ids{submit({.name = "one"}), submit(request), submit(request)};
    EXPECT_EQ(start(), Ids{ids[0]});
    finish(ids[0]);
    EXPECT_EQ(start(), Ids{ids[1]});
}

TEST_F(ControllerTest, RestoredJobsKeepTheirNodesAndDependencies) {
    const JobRequest whole{
        .user = "u", .partition = "far", .geometry = {.min_nodes = 6, .exclusive = true}, .time_limit = 100s};
    JobRequest dependent = whole;
    dependent.dependencies = {{Kind::after_not_ok, JobId{7}}};
    const gemello::Run run = std::get<gemello::Run>(controller().rehearse(whole));
    ASSERT_FALSE(controller().restore(whole, {.id = JobId{7}, .state = JobState::failed}));
    ASSERT_FALSE(controller().restore(whole, {.id = JobId{8}, .run = run, .state = JobState::running}));
    ASSERT_FALSE(controller().restore(dependent, {.id = JobId{9}}));
    EXPECT_EQ(start(), Ids{});
    finish(JobId{8});
    EXPECT_EQ(start(), Ids{JobId{9}});
    EXPECT_EQ(submit(), JobId{10});
}

class FairShareTest : public ::testing::Test {
protected:
    AssociationId user(const char* name, const char* account) { return associations.find(name, account).value(); }

    void use(AssociationId id, double rate, std::int64_t from, std::int64_t to) {
        fair_share.charge(id, rate, 1, at(from));
        fair_share.charge(id, rate, -1, at(to));
    }

    Machine machine = small_machine();
    Associations associations{machine, false};
    Priority settings{.decay_half_life = 100s};
    FairShare fair_share{associations, settings, at(0)};
};

TEST_F(FairShareTest, EveryUserOfABetterServedAccountRanksLower) {
    const std::vector ids{user("a", "light"), user("b", "heavy"), user("c", "heavy"), user("d", "heavy")};
    use(ids[0], 5, 0, 10);
    use(ids[3], 6, 0, 10);
    fair_share.snapshot(at(10));
    EXPECT_EQ(fair_share.factor(ids[0]), 0.8);
    EXPECT_EQ(fair_share.factor(ids[1]), 0.6);
    EXPECT_EQ(fair_share.factor(ids[2]), 0.6);
    EXPECT_EQ(fair_share.factor(ids[3]), 0.2);
}

TEST_F(FairShareTest, UsageHalvesEachHalfLifeForEver) {
    const std::vector ids{user("a", "a"), user("b", "b"), user("c", "c")};
    for (const std::int64_t start : {0, 6350, 1'000'000}) {
        use(ids[0], 100, start, start + 10);
        use(ids[1], 49, start + 100, start + 110);
        use(ids[2], 51, start + 100, start + 110);
        fair_share.snapshot(at(start + 110));
        EXPECT_GT(fair_share.factor(ids[1]), fair_share.factor(ids[0]));
        EXPECT_GT(fair_share.factor(ids[0]), fair_share.factor(ids[2]));
    }
}

}  // namespace
}  // namespace gemello::testing

#include "sched/controller_fixture.h"

namespace gemello::testing {
namespace {

using ChangeTest = ControllerTest;

JobRequest far_nodes(NodeCount nodes, Seconds limit = 100s) {
    return {.user = "u",
            .partition = "far",
            .geometry = {.min_nodes = nodes, .max_nodes = nodes, .exclusive = true},
            .time_limit = limit};
}

NodeSet far_part(const Machine& machine, NodeCount nodes) {
    const NodeIndex first = machine.partitions[machine.partitions.find("far").value()].nodes.ranges().front().first;
    return NodeSet({first, first + nodes});
}

TEST_F(ChangeTest, ARevisedJobKeepsItsPlaceInTheQueue) {
    const JobId blocker = submit_wide(6);
    const JobId first = submit_wide(6);
    const JobId second = submit_wide(6);
    start();
    ASSERT_FALSE(controller().revise(first, far_nodes(6, 50s)));
    finish(blocker);
    EXPECT_EQ(start(), Ids{first});
    EXPECT_EQ(runs[first].time_limit, 50s);
    EXPECT_TRUE(controller().revise(second, far_nodes(7)));
    finish(first);
    EXPECT_EQ(start(), Ids{second});
}

TEST_F(ChangeTest, AJobMayComeToDependOnALaterOneButNotInACircle) {
    JobRequest request{.user = "u", .held = true};
    const JobId early = submit(request);
    const JobId late = submit(request);
    request.held = false;
    request.dependencies = {{Kind::after_ok, late}};
    ASSERT_FALSE(controller().revise(early, request));
    EXPECT_EQ(reason(early), "Dependency");
    request.dependencies = {{Kind::after_ok, early}};
    EXPECT_EQ(controller().revise(late, request).value().code, Refusal::Code::circular_dependency);
    finish(late);
    EXPECT_EQ(start(), Ids{early});
}

TEST_F(ChangeTest, ANewLimitMovesTheDeadline) {
    const JobId id = submit();
    start();
    controller().set_time_limit(id, 300s);
    EXPECT_TRUE(controller().advance(at(299)).empty());
    EXPECT_EQ(controller().advance(at(300)).size(), 1U);
}

TEST_F(ChangeTest, DependentsWaitForARequeuedJobsNextRun) {
    const JobId id = submit_wide(6);
    const JobId dependent = submit({.dependencies = {{Kind::after_any, id}}});
    start();
    ASSERT_FALSE(controller().requeue(id, far_nodes(6)));
    EXPECT_EQ(start(), Ids{id});
    finish(id);
    EXPECT_EQ(start(), Ids{dependent});
}

TEST_F(ChangeTest, JobsAvoidUnavailableNodesOrWaitForThem) {
    const NodeSet down = far_part(machine, 2);
    const JobId whole = submit_wide(6);
    const JobId rest = submit_wide(4);
    controller().set_availability({.unavailable = down});
    EXPECT_EQ(start(), Ids{rest});
    EXPECT_TRUE(runs[rest].allocation.nodes().intersection(down).empty());
    finish(rest);
    EXPECT_EQ(start(), Ids{});
    controller().set_availability({});
    EXPECT_EQ(start(), Ids{whole});
}

TEST_F(ChangeTest, AReservationKeepsOutOnlyJobsThatWouldRunIntoIt) {
    controller().set_availability({.reservations = {{"r", far_part(machine, 6), at(200), at(500), true, {"u"}}}});
    const JobId too_long = submit_wide(1, 201s);
    const JobId in_time = submit_wide(1, 200s);
    JobRequest request = far_nodes(2);
    request.reservation = "r";
    const JobId member = submit(request);
    request.user = "other";
    EXPECT_EQ(std::get<Refusal>(controller().submit(request)).code, Refusal::Code::reservation_access);
    EXPECT_EQ(start(), Ids{in_time});
    EXPECT_EQ(reason(too_long), "ReqNodeNotAvail, Reserved for maintenance");
    controller().advance(at(200));
    EXPECT_EQ(start(), Ids{member});
    controller().advance(at(500));
    EXPECT_EQ(start(), Ids{too_long});
}

TEST_F(ChangeTest, ADeadlineShortensAJobDownToItsLeastTimeAndThenDoomsIt) {
    const JobId blocker = submit_wide(6, 1000s);
    JobRequest request = far_nodes(6, 600s);
    request.deadline = at(700);
    const JobId rigid = submit(request);
    request.min_time_limit = 60s;
    const JobId flexible = submit(request);
    start();
    controller().advance(at(100));
    EXPECT_EQ(controller().overdue(), Ids{});
    controller().advance(at(450));
    EXPECT_EQ(controller().overdue(), Ids{rigid});
    finish(blocker);
    EXPECT_EQ(start(), Ids{flexible});
    EXPECT_EQ(runs[flexible].time_limit, 240s);
}

TEST_F(ChangeTest, ComponentsStartTogetherOrNotAtAll) {
    const JobId blocker = submit_wide(3);
    start();
    const JobId leader = std::get<Submitted>(controller().submit(far_nodes(2), 0, {0, 2})).first;
    const JobId partner = std::get<Submitted>(controller().submit(far_nodes(2), 0, {1, 2})).first;
    EXPECT_EQ(start(), Ids{});
    controller().set_held(partner, true);
    finish(blocker);
    EXPECT_EQ(start(), Ids{});
    controller().set_held(partner, false);
    EXPECT_EQ(start(), (Ids{leader, partner}));
    EXPECT_TRUE(runs[leader].allocation.nodes().intersection(runs[partner].allocation.nodes()).empty());
}

TEST_F(ChangeTest, AForecastPutsEachJobBehindThoseBeforeIt) {
    submit_wide(6, 100s);
    submit_wide(6, 50s);
    const JobId last = submit_wide(4);
    start();
    const auto forecast = controller().forecast();
    ASSERT_EQ(forecast.size(), 2U);
    EXPECT_EQ(forecast[0].start, at(100));
    EXPECT_EQ(forecast[1].job, last);
    EXPECT_EQ(forecast[1].start, at(150));
    EXPECT_EQ(std::get<gemello::Run>(controller().rehearse(far_nodes(3))).start, at(250));
}

TEST_F(ChangeTest, SimulatedJobsNeitherCountTowardsTheHostsCapNorWaitForIt) {
    settings.max_running_jobs = 1;
    const Ids started{submit({.simulated = true}), submit()};
    const JobId waiting = submit();
    const JobId simulated = submit({.simulated = true});
    EXPECT_EQ(start(), (Ids{started[0], started[1], simulated}));
    EXPECT_EQ(reason(waiting), "HostJobLimit");
}

}  // namespace
}  // namespace gemello::testing

#include "sched/controller_fixture.h"

namespace gemello::testing {
namespace {

/// What the controller does to spare itself a look at each waiting job must not show.
class LongQueueTest : public ControllerTest {
protected:
    Ids submit_many(int count, const JobRequest& request) {
        Ids ids;
        ids.reserve(count);
        while (std::ssize(ids) < count) ids.push_back(submit(request));
        return ids;
    }

    static JobRequest whole_nodes(NodeCount nodes) {
        return {.partition = "far", .geometry = {.min_nodes = nodes, .max_nodes = nodes, .exclusive = true}};
    }

    const JobRequest on_f1{.partition = "far", .geometry = {.exclusive = true, .nodelist = "f1"}};
};

TEST_F(LongQueueTest, JobsThatNameABusyNodeWaitForResourcesUnlessTheyAreBehindAWideOne) {
    submit(on_f1);
    const Ids early = submit_many(50, on_f1);
    const JobId elsewhere = submit(whole_nodes(1));
    const JobId wide = submit(whole_nodes(6));
    const Ids late = submit_many(50, on_f1);
    EXPECT_EQ(start().back(), elsewhere);
    for (const JobId id : early) EXPECT_EQ(reason(id), "Resources");
    EXPECT_EQ(reason(wide), "Resources");
    for (const JobId id : late) EXPECT_EQ(reason(id), "Priority");
}

TEST_F(LongQueueTest, JobsThatComeOneByOneForABusyNodeWaitForResourcesAndGoByPriority) {
    machine.priority.weight_qos = 100;
    const JobId running = submit(on_f1);
    for (int count = 0; count < 40; ++count) {
        const JobId id = submit(on_f1);
        start();
        EXPECT_EQ(reason(id), "Resources");
    }
    JobRequest urgent = on_f1;
    urgent.qos = "high";
    const JobId first = submit(urgent);
    EXPECT_EQ(start(), Ids{});
    finish(running);
    EXPECT_EQ(start(), Ids{first});
}

TEST_F(LongQueueTest, ANewJobIsNotTakenForACancelledOneThatWasFirst) {
    submit(whole_nodes(6));
    const JobId first = submit(whole_nodes(6));
    start();
    finish(first, JobState::cancelled);
    EXPECT_EQ(reason(submit(whole_nodes(6))), "Priority");
}

TEST_F(LongQueueTest, JobsKeepTheirOrderWhileThousandsAreCancelledAndComeBetweenThem) {
    JobRequest meek = on_f1;
    meek.nice = 10;
    machine.priority.weight_qos = 100;
    meek.qos = "high";
    JobRequest bold = meek;
    bold.nice = 0;
    const JobId running = submit(meek);
    const Ids waiting = submit_many(2000, meek);
    start();
    const Ids ahead = submit_many(200, bold);
    start();
    for (std::size_t at = 0; at < waiting.size(); ++at) {
        if (at % 500 != 499) finish(waiting[at], JobState::cancelled);
    }
    for (std::size_t at = 0; at + 1 < ahead.size(); ++at) finish(ahead[at], JobState::cancelled);
    JobId last = running;
    for (const JobId next : {ahead.back(), waiting[499], waiting[999], waiting[1499], waiting[1999]}) {
        finish(std::exchange(last, next));
        ASSERT_EQ(start(), Ids{next});
    }
}

TEST_F(LongQueueTest, JobsStartInOrderWhateverTheirIds) {
    controller().skip_ids_through(JobId{(1 << 16) - 3});
    JobRequest array = whole_nodes(6);
    array.array.tasks = {1, 2, 3, 4};
    const JobId first = submit(array);
    const JobId later = submit(whole_nodes(6));
    for (const JobId next : {after(first), after(first, 2), after(first, 3), first, later}) {
        ASSERT_EQ(start(), Ids{next});
        finish(next);
    }
}

TEST_F(LongQueueTest, JobsOfAFullReservationLetTheirLikeStartOutsideIt) {
    controller().set_availability({.reservations = {{"class", NodeSet({12, 13}), at(0), at(1000)}}});
    JobRequest inside = whole_nodes(1);
    inside.reservation = "class";
    const Ids pupils = submit_many(4, inside);
    const JobId outside = submit(whole_nodes(1));
    EXPECT_EQ(start(), (Ids{pupils[0], outside}));
    EXPECT_EQ(reason(pupils[1]), "Resources");
    EXPECT_EQ(reason(pupils[3]), "Priority");
    finish(pupils[0]);
    EXPECT_EQ(start(), Ids{pupils[1]});
}

TEST_F(LongQueueTest, AJobThatWaitsForTheHostStandsInLineOnceItHasNoRoom) {
    settings.max_running_jobs = 1;
    machine.scheduling.backfill = false;
    JobRequest simulated = whole_nodes(3);
    simulated.simulated = true;
    const JobId real = submit(whole_nodes(1));
    submit_many(3, whole_nodes(3));
    const JobId passing = submit(simulated);
    submit(whole_nodes(3));
    simulated.geometry = whole_nodes(1).geometry;
    const JobId behind = submit(simulated);
    EXPECT_EQ(start(), (Ids{real, passing}));
    EXPECT_EQ(reason(behind), "Priority");
}

TEST_F(LongQueueTest, ASmallJobStartsBehindOthersThatALimitHoldsBack) {
    machine.qos[normal_qos].limits.per_user.tres[Tres::node] = 3;
    const Ids held = submit_many(4, whole_nodes(2));
    EXPECT_EQ(start(), Ids{held[0]});
    submit(whole_nodes(3));
    EXPECT_EQ(start(), Ids{});
    const JobId small = submit(whole_nodes(1));
    EXPECT_EQ(start(), Ids{small});
}

TEST_F(LongQueueTest, AJobWhoseDependencyFailsIsNamedOnceAndNotWhileItIsHeld) {
    const JobId first = submit({.held = true});
    const JobId stranded = submit({.dependencies = {{Kind::after_ok, first}}});
    const JobId held = submit({.held = true, .dependencies = {{Kind::after_ok, first}}});
    const JobId gone = submit({.dependencies = {{Kind::after_ok, first}}});
    submit({.dependencies = {{Kind::after_any, first}}});
    EXPECT_EQ(controller().take_stranded(), Ids{});
    finish(first, JobState::cancelled);
    finish(gone, JobState::cancelled);
    EXPECT_EQ(controller().take_stranded(), Ids{stranded});
    EXPECT_EQ(controller().take_stranded(), Ids{});
    controller().set_held(held, false);
    EXPECT_EQ(controller().take_stranded(), Ids{held});
}

TEST_F(LongQueueTest, AnArraysLastTaskToStartOrEndFreesItsDependentsWhicheverItIs) {
    const JobId array = submit({.held = true, .array = {{1, 2, 3}}});
    const JobId after_start = submit({.dependencies = {{Kind::after, array}}});
    const JobId after_end = submit({.dependencies = {{Kind::after_any, array}}});
    for (const JobId task : {array, after(array)}) controller().set_held(task, false);
    EXPECT_EQ(start().size(), 2U);
    finish(after(array, 2), JobState::cancelled);
    EXPECT_EQ(start(), Ids{after_start});
    finish(array);
    EXPECT_EQ(start(), Ids{});
    finish(after(array));
    EXPECT_EQ(start(), Ids{after_end});
}

TEST_F(LongQueueTest, AnArrayIsRestoredInOrderWithoutTheListOfItsTasks) {
    JobRequest request = whole_nodes(6);
    request.user = "u";
    const JobId array{7};
    const Ids in_order{after(array), after(array, 2), array};
    std::int32_t task = 0;
    for (const JobId id : in_order) ASSERT_FALSE(controller().restore(request, {id, array, ++task, at(0)}));
    for (const JobId next : in_order) {
        ASSERT_EQ(start(), Ids{next});
        finish(next);
    }
}

}  // namespace
}  // namespace gemello::testing

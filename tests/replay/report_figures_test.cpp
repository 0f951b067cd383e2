#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "replay/course.h"
#include "replay/load_log.h"
#include "replay/wait_table.h"
#include "support/cabled_machine.h"

namespace gemello {
namespace {

RC_GTEST_PROP(LoadLog, SpansAreAlikeAndFewAndLoseNothing, ()) {
    LoadLog log{Instant()};
    Instant now;
    double waited = 0;
    for (int step = *rc::gen::inRange(1, 30); step > 0; --step) {
        const int seconds = *rc::gen::inRange(1, *rc::gen::element(10, 10'000, 10'000'000));
        const int pending = *rc::gen::inRange(0, 50);
        log.pass_to(now += Seconds(seconds), 0, pending);
        waited += double(seconds) * pending;
    }
    const std::vector<LoadSpan> spans = log.spans_before(now);
    LoadSpan all;
    for (const LoadSpan& span : spans) {
        RC_ASSERT(&span == &spans.back() || span.length == spans.front().length);
        all.add(span);
    }
    RC_ASSERT(spans.size() <= SpanLog<LoadSpan>::most_spans);
    RC_ASSERT(all.length == now.time_since_epoch());
    RC_ASSERT(all.pending == waited);
}

TEST(Course, SpansTogetherHaveTheirMeanByTimeButTheirLargestPeak) {
    Course course(Course::power_columns);
    course.add(100, 10, {100, 150, 0});
    course.add(110, 10, {200, 250, 0});
    course.add(120, 5, {600, 700, 900});
    EXPECT_EQ(course.json(3),
              R"({"start_s":100,"step_s":30,"end_s":125,"columns":{"power_w":[240],"peak_w":[700],"cap_w":[900]}})");
}

TEST(Course, FiguresAreRoundedWithoutZerosAtTheEnd) {
    Course course(Course::load_columns);
    course.add(0, 5, {0.05, 0.99999, 10.5, 0.004});
    EXPECT_EQ(course.csv(), "time_s,duration_s,utilization,gpu_utilization,running,pending\n0,5,0.05,1,10.5,0\n");
}

TEST(WaitTable, SizesAreInPowersOfFour) {
    EXPECT_EQ(size_class(1), "1 node");
    for (const int nodes : {2, 4}) EXPECT_EQ(size_class(nodes), "2-4 nodes");
    for (const int nodes : {5, 16}) EXPECT_EQ(size_class(nodes), "5-16 nodes");
    EXPECT_EQ(size_class(17), "17-64 nodes");
}

TEST(WaitTable, EachJobCountsOnceInEachKindOfGroup) {
    const Machine machine = testing::cabled_machine(16, "qos.high = { priority = 1 }\n");
    const QosId high = machine.qos.find("high").value();
    WaitTable table(machine);
    table.add(high, 16, "a", Seconds(1000));
    table.add(high, 1, "b", Seconds(10));
    table.add(machine.qos.find("normal").value(), 5, "a", Seconds(20));
    EXPECT_EQ(table.by_qos().at(index(high)).waits.mean(), 505);
    EXPECT_EQ(table.by_size().at(2).waits.mean(), 510);
    EXPECT_EQ(table.by_size().at(1).waits.count(), 0);
    EXPECT_EQ(table.by_account().at(0).longest, Seconds(1000));
    EXPECT_EQ(table.by_account().at(1).waits.count(), 1);
}

TEST(WaitTable, AccountsPastTheLimitAreOneGroup) {
    const Machine machine = testing::cabled_machine(1, "");
    WaitTable table(machine);
    for (std::size_t at = 0; at < WaitTable::most_accounts + 5; ++at) table.add({}, 1, std::to_string(at), Seconds(1));
    table.add({}, 1, "0", Seconds(1));
    ASSERT_EQ(table.by_account().size(), WaitTable::most_accounts + 1);
    EXPECT_EQ(table.by_account().front().waits.count(), 2);
    EXPECT_EQ(table.by_account().back().waits.count(), 5);
}

}  // namespace
}  // namespace gemello

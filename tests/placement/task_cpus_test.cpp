#include "placement/task_cpus.h"

#include <gtest/gtest.h>

#include "placement/nodes.h"
#include "request/command_line.h"

namespace gemello::testing {
namespace {

CpuTerms terms(std::string_view binding, std::int32_t cpus_per_task = 1, std::string_view distribution = "") {
    return {read_cpu_binding(binding), read_distribution(distribution), cpus_per_task};
}

/// Each task's CPUs, or the refusal.
std::string bound(const NodeTopology& node, std::int32_t tasks, const CpuTerms& how,
                  std::string_view cpus = "0-7") try {
    return lists_text(bind_cpus(node, read_cpu_ids(cpus, 0), tasks, how).of_task);
} catch (const BindingRefused& refusal) {
    return refusal.what();
}

TEST(TaskCpus, SlurmBindsUnaskedOnlyIfTheCountsMatch) {
    EXPECT_EQ(bound(plain_node, 2, terms("")), "0-3 4-7");
    EXPECT_EQ(bound(plain_node, 4, terms("", 2)), "0-1 4-5 2-3 6-7");
    EXPECT_EQ(bound(plain_node, 3, terms("")), "0-7 0-7 0-7");
    EXPECT_EQ(bound(threaded_node, 4, terms("")), "0-1 4-5 2-3 6-7");
    EXPECT_EQ(bound(threaded_node, 4, terms(""), "0-3"), "0 1 2 3");
}

TEST(TaskCpus, TheSecondLevelOrdersSockets) {
    EXPECT_EQ(bound(plain_node, 3, terms("cores", 2, "block:block")), "0-1 2-3 4-5");
    EXPECT_EQ(bound(plain_node, 3, terms("cores", 2, "plane=2")), "0-1 2-3 4-5");
    EXPECT_EQ(bound(plain_node, 3, terms("cores", 2, "*:*")), "0-1 4-5 2-3");
    EXPECT_EQ(bound(plain_node, 3, terms("cores", 2, "block:fcyclic")), "0,4 1,5 2,6");
    EXPECT_EQ(bound(plain_node, 2, terms("cores", 3), "0-1,4-7"), "0-1,4 5-7");
}

TEST(TaskCpus, TheThirdLevelOrdersThreads) {
    EXPECT_EQ(bound(threaded_node, 4, terms("threads", 1, "block:block:block")), "0 1 2 3");
    EXPECT_EQ(bound(threaded_node, 4, terms("threads", 1, "block:block:cyclic")), "0 2 1 3");
    EXPECT_EQ(bound(threaded_node, 2, terms("threads", 2, "block:block:fcyclic")), "0,2 1,3");
}

TEST(TaskCpus, AUnitWidensEachTaskWithinItsStep) {
    EXPECT_EQ(bound(plain_node, 3, terms("sockets"), "0-2,4-5"), "0-2 4-5 0-2");
    EXPECT_EQ(bound(plain_node, 3, terms("ldoms", 2)), "0-1 4-5 2-3");
    EXPECT_EQ(bound(threaded_node, 3, terms("cores")), "0-1 4-5 2-3");
}

TEST(TaskCpus, BoundsOnThreadsCoresAndSocketsHold) {
    CpuTerms how = terms("threads", 2);
    how.threads_per_core = 1;
    EXPECT_EQ(bound(threaded_node, 2, how), "0,2 4,6");
    how = terms("threads", 1, "block:block");
    how.tasks_per_core = 1;
    EXPECT_EQ(bound(threaded_node, 3, how), "0 2 4");
    how = terms("cores", 1, "block:block");
    how.tasks_per_socket = 2;
    EXPECT_EQ(bound(plain_node, 4, how), "0 1 4 5");
}

TEST(TaskCpus, OvercommittedTasksShareAll) {
    EXPECT_EQ(bound(plain_node, 3, terms("cores"), "0-1"), "0-1 0-1 0-1");
}

TEST(TaskCpus, ListsRepeatAndGoRound) {
    EXPECT_EQ(bound(plain_node, 4, terms("map_cpu:7*2,1")), "7 7 1 7");
    EXPECT_EQ(bound(plain_node, 3, terms("v,mask_cpu:0x0F,c0")), "0-3 6-7 0-3");
    EXPECT_EQ(bound(plain_node, 2, terms("map_ldom:3,4")), "6-7 0-1");
    EXPECT_EQ(bound(plain_node, 2, terms("mask_ldom:0x9,2")), "0-1,6-7 2-3");
    EXPECT_EQ(bound(plain_node, 3, terms("rank")), "0 1 2");
    EXPECT_EQ(bound(plain_node, 2, terms("rank_ldom")), "0-1 2-3");
    EXPECT_EQ(bound(plain_node, 2, terms("none"), "0,4"), "0,4 0,4");
}

TEST(TaskCpus, WhatLiesOutsideTheStepIsRefused) {
    const std::string outside = "CPU binding outside of job step allocation, allocated CPUs are: 0x11.";
    EXPECT_EQ(bound(plain_node, 1, terms("map_cpu:0,1"), "0,4"), outside);
    EXPECT_EQ(bound(plain_node, 1, terms("map_cpu:99999999999999999999"), "0,4"), outside);
    EXPECT_EQ(bound(plain_node, 1, terms("mask_cpu:3"), "0,4"), outside);
    EXPECT_EQ(bound(threaded_node, 1, terms("rank_ldom"), "0-3"), "Entire node must be allocated for rank_ldom");
}

TEST(TaskCpus, MalformedBindingsAndDistributionsAreRefused) {
    for (const char* text : {"core_s", "map_cpu", "map_cpu:", "map_cpu:0-3", "map_cpu:1*0", "mask_cpu:0xg", "v,"})
        EXPECT_THROW(static_cast<void>(read_cpu_binding(text)), SlurmError) << text;
    for (const char* text : {"fcyclic", "block:plane", "plane=0", "plane=2:block", "*:*:*:*", "block,cyclic"})
        EXPECT_THROW(static_cast<void>(read_distribution(text)), SlurmError) << text;
}

TEST(TaskCpus, TasksThatFitGetTheirOwnCpusInAnyOrder) {
    EXPECT_TRUE(rc::check([] {
        const NodeTopology node = any_node();
        const CpuList cpus = any_cores(node);
        const auto count = static_cast<std::int32_t>(cpus.size());
        CpuTerms how = terms("threads", pick(1, count));
        how.distribution.sockets = static_cast<Distribution::Pace>(pick(0, 2));
        how.distribution.cores = static_cast<Distribution::Pace>(pick(0, 2));
        CpuList left = cpus;
        for (const CpuList& own : bind_cpus(node, cpus, pick(1, count / how.cpus_per_task), how).of_task) {
            RC_ASSERT(std::ssize(own) == how.cpus_per_task);
            RC_ASSERT(std::ranges::includes(left, own));
            left = cpus_without(left, own);
        }
    }));
}

TEST(TaskCpus, WhatTasksAreToldBindsThemAlikeAndWithinTheStep) {
    EXPECT_TRUE(rc::check([] {
        const NodeTopology node = any_node();
        const CpuList cpus = any_cores(node);
        const std::int32_t tasks = pick(1, 12);
        CpuTerms how{
            {.unit = static_cast<CpuBinding::Unit>(pick(0, 4))}, {}, pick(1, 6), pick(0, 2), pick(0, 2), pick(0, 2)};
        how.distribution.sockets = static_cast<Distribution::Pace>(pick(0, 2));
        const TaskCpus first = bind_cpus(node, cpus, tasks, how);
        std::string told = first.told.type();
        for (const std::string& mask : first.told.list) told += mask + ',';
        RC_ASSERT(bind_cpus(node, cpus, tasks, terms(told)).of_task == first.of_task);
    }));
}

}  // namespace
}  // namespace gemello::testing

#include "placement/core_choice.h"

#include <gtest/gtest.h>

#include "placement/nodes.h"

namespace gemello::testing {
namespace {

using Pace = Distribution::Pace;

std::string job_cpus(const CoreWish& wish, std::string_view free = "0-7") {
    return format_ranges(choose_job_cpus(plain_node, read_cpu_ids(free, 0), wish));
}

TEST(CoreChoice, SingleCpusAlternateBetweenSocketsAndLargerTasksStayOnOne) {
    EXPECT_EQ(job_cpus({.cores = 3, .tasks = 3}), "0-1,4");
    EXPECT_EQ(job_cpus({.cores = 4, .tasks = 2, .cpus_per_task = 2}), "0-3");
    EXPECT_EQ(job_cpus({.cores = 6, .tasks = 2, .cpus_per_task = 3}), "0-2,4-6");
}

TEST(CoreChoice, BlockTakesTheFullestSocketThatHoldsTheJob) {
    EXPECT_EQ(job_cpus({.cores = 2, .tasks = 2, .sockets = Pace::block}, "0-3,6-7"), "6-7");
    EXPECT_EQ(job_cpus({.cores = 5, .tasks = 5, .sockets = Pace::block}, "1-7"), "1,4-7");
}

TEST(CoreChoice, TasksPerSocketBoundEachSocketWhileThatCanBeDone) {
    const CoreWish wish{.cores = 4, .tasks = 2, .cpus_per_task = 2, .tasks_per_socket = 1};
    EXPECT_EQ(job_cpus(wish), "0-1,4-5");
    EXPECT_EQ(job_cpus(wish, "4-7"), "4-7");
}

TEST(CoreChoice, AJobWithGpusIsEvenOverTheSockets) {
    EXPECT_EQ(job_cpus({.cores = 4, .tasks = 2, .cpus_per_task = 2, .gpu_tasks = 2}), "0-1,4-5");
}

TEST(CoreChoice, AStepGoesRoundTheSocketsByItsDistribution) {
    const auto step_cpus = [](std::int32_t cores, std::int32_t tasks, Pace pace) {
        return format_ranges(choose_step_cpus(plain_node, read_cpu_ids("", 8), cores, tasks, pace));
    };
    EXPECT_EQ(step_cpus(6, 3, Pace::cyclic), "0-5");
    EXPECT_EQ(step_cpus(4, 2, Pace::cyclic), "0-1,4-5");
    EXPECT_EQ(step_cpus(4, 2, Pace::block), "0-3");
    EXPECT_EQ(step_cpus(3, 1, Pace::fcyclic), "0-1,4");
}

TEST(CoreChoice, EveryWishGetsItsCountOfWholeFreeCores) {
    EXPECT_TRUE(rc::check([] {
        const NodeTopology node = any_node();
        const CpuList free = any_cores(node);
        const CoreWish wish{pick(1, node.cores()),         pick(1, 8), pick(1, 5), pick(0, 2), pick(0, 3),
                            static_cast<Pace>(pick(0, 2)), pick(0, 4)};
        const auto cores = std::min<std::int64_t>(wish.cores, std::ssize(free) / node.threads_per_core);
        for (const CpuList& cpus :
             {choose_job_cpus(node, free, wish), choose_step_cpus(node, free, wish.cores, wish.tasks, wish.sockets)}) {
            RC_ASSERT(std::ranges::includes(free, cpus));
            RC_ASSERT(std::ssize(cpus) == cores * node.threads_per_core);
            RC_ASSERT(std::ssize(places_of(node, cpus, &NodeTopology::core_of)) == cores);
        }
    }));
}

TEST(CpuList, SurvivesItsNotations) {
    EXPECT_EQ(mask_of({0, 5, 7}, 12), "0a1");
    EXPECT_TRUE(rc::check([] {
        const CpuList cpus = any_cores(any_node());
        RC_ASSERT(read_mask(mask_of(cpus)) == cpus);
        RC_ASSERT(read_cpu_ids(cpu_ids_of(cpus), static_cast<std::int32_t>(cpus.size())) == cpus);
    }));
}

}  // namespace
}  // namespace gemello::testing

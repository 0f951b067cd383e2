#include "placement/task_devices.h"

#include <gtest/gtest.h>

#include "placement/nodes.h"

namespace gemello::testing {
namespace {

const std::vector<CpuList> alternating{{0}, {4}, {2}, {6}};

/// Each task's GPUs, with `!` for each complaint.
std::string seen(std::string_view binding, std::uint64_t devices = 0b1111, bool confines = true) {
    std::string text;
    for (const TaskGpus& task : bind_gpus(plain_node, devices, alternating, read_gpu_binding(binding), confines)) {
        text += (text.empty() ? "" : " ") + format_ranges(device_numbers_of(task.devices));
        text.append(task.complaints.size(), '!');
    }
    return text;
}

TEST(TaskGpus, ClosestIsInTheDomainThenOnTheSocketThenAnywhere) {
    EXPECT_EQ(seen("closest"), "0 2 1 3");
    EXPECT_EQ(seen("closest", 0b0110), "1 2 1 2");
    EXPECT_EQ(seen("closest", 0b0011), "0 0-1 1 0-1");
    EXPECT_EQ(seen("closest", 0b1111, false), "0-3 0-3 0-3 0-3");
}

TEST(TaskGpus, SingleFillsTheGpusOfATasksSocketInTurn) {
    EXPECT_EQ(seen("single:1"), "0 2 1 3");
    EXPECT_EQ(seen("single:2"), "0 2 0 2");
    EXPECT_EQ(seen("single:1", 0b0011), "0 1 0 1");
    EXPECT_EQ(seen("single:2", 0b1111, false), "0 0 1 1");
}

TEST(TaskGpus, ATaskThatIsLeftWithNoneGetsTheFirstAndComplains) {
    EXPECT_EQ(seen("per_task:2", 0b1110), "1-2 3! 1!! 1!!");
    EXPECT_EQ(seen("map_gpu:1,64"), "1 0!! 1 0!!");
}

TEST(TaskGpus, ListsNumberTheStepsGpusWhereTheSiteConfinesTasks) {
    EXPECT_EQ(seen("map_gpu:1*2,0", 0b1100), "3 3 2 3");
    EXPECT_EQ(seen("mask_gpu:0x3,2", 0b1100), "2-3 3 2-3 3");
    EXPECT_EQ(seen("map_gpu:3,0", 0b1100, false), "3 2! 3 2!");
}

TEST(TaskNic, IsTheClosestToTheGpuOrElseToTheCpus) {
    EXPECT_EQ(closest_nic(plain_node, {4}, 0, 0), 1);
    EXPECT_EQ(closest_nic(plain_node, {4}, 0b0010, 0), 0);
    EXPECT_EQ(closest_nic(threaded_node, {0}, 0, 0), std::nullopt);
    const NodeTopology one_domain{1, 4, 1, 4, 1, {0, 0, 0, 0}, {0, 0}};
    EXPECT_EQ(closest_nic(one_domain, {0}, 0b0100, 0), 1);
    EXPECT_EQ(closest_nic(one_domain, {0}, 0, 3), 1);
}

}  // namespace
}  // namespace gemello::testing

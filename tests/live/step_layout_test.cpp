#include "live/step_layout.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>

#include "live/environment.h"
#include "live/node_view.h"

namespace gemello {
namespace {

using Counts = std::vector<std::int32_t>;
using Words = std::vector<std::string>;

const NodeTopology two_sockets{.sockets = 2, .cores_per_socket = 4, .built_cores = 8};
const std::vector<HeldNode> job{{{"a", 1, 2, 2000, 0b0011}, two_sockets}, {{"b", 1, 8, 8000, 0b1100}, two_sockets}};

/// `NODE:TASKS:CPUS:GPUS` for each node, or else why there are none.
std::string layout(const StepRequest& request, const std::vector<Step>& running = {}) {
    const auto result = lay_out_step(request, job, running);
    if (const auto* refused = std::get_if<Refused>(&result)) return refused->message;
    if (std::holds_alternative<StepWaits>(result)) return "waits";
    std::string text;
    for (const NodePart& node : std::get<Step>(result).nodes) {
        text += fmt::format("{}:{}:{}:{} ", node.name, node.tasks, node.cpus, device_list(node.gpu_devices));
    }
    return text;
}

TEST(StepLayout, TasksSpreadEvenlyAsFarAsCpusAllow) {
    EXPECT_EQ(layout({}), "a:1:2:0,1 b:1:8:2,3 ");
    EXPECT_EQ(layout({{.tasks = 7}}), "a:2:2:0,1 b:5:8:2,3 ");
    EXPECT_EQ(layout({{.min_nodes = 1, .max_nodes = 1, .tasks = 4}}), "b:4:8:2,3 ");
    EXPECT_EQ(layout({{.tasks = 11}}), "More processors requested than permitted");
    EXPECT_EQ(layout({{.tasks = 11, .overcommit = true}}), "a:3:2:0,1 b:8:8:2,3 ");
}

TEST(StepLayout, WhatTheJobLacksIsRefused) {
    EXPECT_EQ(layout({{.min_nodes = 3, .max_nodes = 3}}), "Only allocated 2 nodes asked for 3");
    EXPECT_EQ(layout({{.nodelist = "c"}}), "Requested node configuration is not available");
    EXPECT_EQ(layout({{.memory_per = MemoryPer::node, .memory_mib = 8001}}),
              "Memory required by task is not available");
    EXPECT_EQ(layout({{.gpus_per_node = 3}}), "Invalid generic resource (gres) specification");
}

TEST(StepLayout, ExactStepsShareANodeAndOthersWaitUnlessTheyOverlap) {
    const StepRequest small{.geometry = {.tasks = 1, .gpus_per_task = 1, .nodelist = "b"}, .exact = true};
    const std::vector running{std::get<Step>(lay_out_step(small, job, {}))};
    EXPECT_EQ(layout(small, running), "b:1:1:3 ");
    EXPECT_EQ(layout({{.nodelist = "b"}}, running), "waits");
    EXPECT_EQ(layout({.geometry = {.nodelist = "b"}, .overlap = true}, running), "b:1:8:2,3 ");
}

TEST(StepLayout, DealingGivesOutEveryTaskAndPassesNoRoomWhileThereIsSome) {
    EXPECT_TRUE(rc::check([] {
        const auto room = *rc::gen::nonEmpty(rc::gen::container<Counts>(rc::gen::inRange(0, 40)));
        const auto tasks = *rc::gen::inRange(0, 2000);
        const Counts counts = deal_tasks(tasks, room);
        RC_ASSERT(std::accumulate(counts.begin(), counts.end(), 0) == tasks);
        const bool fits = tasks <= std::accumulate(room.begin(), room.end(), 0);
        for (std::size_t node = 0; node < room.size(); ++node)
            RC_ASSERT((fits ? counts[node] <= room[node] : counts[node] >= room[node]));
    }));
}

TEST(StepLayout, RanksGoInBlocksOrInTurns) {
    const std::vector<NodePart> nodes{{"a", 3}, {"b", 2}};
    EXPECT_EQ(assign_ranks(nodes, 0), (std::vector<Counts>{{0, 1, 2}, {3, 4}}));
    EXPECT_EQ(assign_ranks(nodes, 1), (std::vector<Counts>{{0, 2, 4}, {1, 3}}));
    EXPECT_EQ(assign_ranks(nodes, 2), (std::vector<Counts>{{0, 1, 4}, {2, 3}}));
}

TEST(Environment, ExportPassesWhatIsNamedAndAlwaysSlurmsOwn) {
    const Environment all{{"A=1", "B=2", "HOME=/h", "SLURM_X=3"}};
    EXPECT_EQ(exported(all, "NONE").entries, (Words{"HOME=/h", "SLURM_X=3"}));
    EXPECT_EQ(exported(all, "A,C='x,y'").entries, (Words{"HOME=/h", "SLURM_X=3", "A=1", "C=x,y"}));
    EXPECT_EQ(exported(all, "ALL,B=4").get("B"), "4");
    EXPECT_EQ(exported_to_tasks(all, "B=4", false).get("B"), "2");
}

TEST(NodeView, AJobThatWritesStraightIntoTmpSharesAllOfIt) {
    EXPECT_EQ(shared_tmp_for(Words{"/home/x", "/tmpfs/y"}), Words{});
    EXPECT_EQ(shared_tmp_for(Words{"/tmp/"}), Words{"/tmp"});
    EXPECT_EQ(shared_tmp_for(Words{"/tmp/no-such-output-%j"}), Words{"/tmp"});
}

}  // namespace
}  // namespace gemello

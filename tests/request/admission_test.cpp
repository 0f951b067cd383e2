#include "request/admission.h"

#include <gtest/gtest.h>

#include "machine/load.h"
#include "support/small_machine.h"

namespace gemello::testing {
namespace {

using namespace std::chrono_literals;

Geometry nodes(NodeCount count) {
    return {.min_nodes = count, .max_nodes = count};
}

Geometry memory(MemoryPer per, std::int64_t mib, std::int32_t cpus_per_task = 0) {
    return {.cpus_per_task = cpus_per_task, .memory_per = per, .memory_mib = mib};
}

/// The expected answers for the built-in machines are those of Slurm 22.05.
class Site {
public:
    explicit Site(Machine machine, bool strict = true) : machine_(std::move(machine)), admission_(machine_, strict) {}
    explicit Site(const char* name, bool strict = true) : Site(load_machine({name, {}, strict}), strict) {}

    /// `ok`, or the refusal's detail, or else its name.
    std::string answer(JobRequest request) {
        if (request.user.empty()) request.user = "u";
        const auto refusal = admission_.admit(request, routes);
        return !refusal ? "ok" : refusal->detail.empty() ? std::string(refusal->name()) : refusal->detail;
    }
    std::string answer(const char* partition, const Geometry& geometry, const char* qos = "") {
        return answer({.partition = partition, .qos = qos, .geometry = geometry});
    }

    [[nodiscard]] const Shape& shape() const { return *routes.front().shape; }
    [[nodiscard]] std::string partition() const { return machine_.partitions[routes.front().terms->partition].name; }

    std::vector<Route> routes;

private:
    Machine machine_;
    Admission admission_;
};

constexpr const char* booster = "boost_usr_prod";

TEST(Admission, FillsInThePartitionsDefaults) {
    Site site("leonardo");
    ASSERT_EQ(site.answer({}), "ok");
    EXPECT_EQ(site.partition(), "lrd_all_serial");
    EXPECT_EQ(site.routes[0].time_limit, 30min);
    EXPECT_EQ(site.shape().asked.tres[Tres::memory], 3850);
    EXPECT_EQ(site.shape().least[Tres::cpu], 2) << "a job gets whole cores";
}

TEST(Admission, AJobsQosOverridesThePartitionsOnlyIfItSaysSo) {
    Site site("leonardo");
    EXPECT_EQ(site.answer(booster, nodes(64)), "ok");
    EXPECT_EQ(site.answer(booster, nodes(65)), "QOSMaxNodePerJobLimit");
    EXPECT_EQ(site.answer(booster, nodes(65), "boost_qos_bprod"), "ok");
    EXPECT_EQ(site.answer(booster, nodes(64), "boost_qos_bprod"), "QOSMinNode");
    EXPECT_EQ(site.answer(booster, nodes(257), "boost_qos_bprod"), "QOSMaxNodePerUserLimit");
    EXPECT_EQ(site.answer(booster, {.gpus = 9}, "boost_qos_dbg"), "QOSMaxGRESPerUser");
    EXPECT_EQ(site.answer(booster, {}, "dcgp_qos_dbg"), "invalid_qos");
}

TEST(Admission, TimeLimitsComeFromThePartitionUnlessTheQosLiftsThem) {
    Site site("leonardo");
    EXPECT_EQ(site.answer({.partition = booster, .time_limit = 24h}), "ok");
    EXPECT_EQ(site.answer({.partition = booster, .time_limit = 24h + 1min}), "invalid_time_limit");
    EXPECT_EQ(site.answer({.partition = booster, .time_limit = 0s}), "invalid_time_limit");
    EXPECT_EQ(site.answer({.partition = booster, .qos = "boost_qos_lprod", .time_limit = 96h}), "ok");
    EXPECT_EQ(site.answer({.partition = booster, .qos = "boost_qos_lprod", .time_limit = 97h}),
              "QOSMaxWallDurationPerJobLimit");
}

TEST(Admission, SaysWhyNoNodeIsLargeEnough) {
    Site site("leonardo");
    EXPECT_EQ(site.answer(booster, {.cpus_per_task = 33}), "CPU count per node can not be satisfied");
    EXPECT_EQ(site.answer(booster, memory(MemoryPer::node, 494001)), "Memory specification can not be satisfied");
    EXPECT_EQ(site.answer(booster, {.threads_per_core = 2}),
              "Socket, core and/or thread specification can not be satisfied");
    EXPECT_EQ(site.answer(booster, memory(MemoryPer::cpu, 16384, 32)), "node_configuration");
    EXPECT_EQ(site.answer(booster, {.gpus_per_node = 5}), "node_configuration");
    EXPECT_EQ(site.answer(booster, {.gpus_per_node = 1, .gpu_type = "v100"}), "node_configuration");
    EXPECT_EQ(site.answer(booster, {.tasks = 2049}), "node_configuration");
    EXPECT_EQ(site.answer(booster, {.tasks = 200'000}), "too_many_cpus");
    EXPECT_EQ(site.answer(booster, nodes(4000)), "invalid_node_count");
}

TEST(Admission, RefusesUnknownNames) {
    Site site("leonardo");
    EXPECT_EQ(site.answer("nosuch", {}), "invalid partition specified: nosuch");
    EXPECT_EQ(site.answer(booster, {}, "nosuch"), "invalid_qos");
    EXPECT_EQ(site.answer(booster, {.gres = {{"gpus"}}}), "invalid_gres");
    EXPECT_EQ(site.answer(booster, {.nodelist = "nosuch"}), "invalid_node_name");
    EXPECT_EQ(site.answer(booster, {.nodelist = "lrdn4000"}), "nodes_not_in_partition");
    EXPECT_EQ(site.answer({.account = "nosuch"}), "invalid_account");
    EXPECT_EQ(site.answer({.account = "PROJECT", .qos = "NORMAL"}), "ok");
}

TEST(Admission, TakesAccountsOnTrustUnlessStrict) {
    Site site("leonardo", false);
    EXPECT_EQ(site.answer({.account = "IscrC_Example", .reservation = "course"}), "ok");
    EXPECT_EQ(site.answer({.account = "IscrC_Example", .partition = "boost_fua_prod"}), "invalid_account");
    EXPECT_EQ(site.answer({.account = "FUAL8_Example", .partition = "boost_fua_prod"}), "ok");
}

TEST(Admission, CountsTheNodesThatTasksMemoryAndGpusNeed) {
    Site site("leonardo");
    const auto fewest = [&](const Geometry& geometry) {
        return site.answer(booster, geometry) == "ok" ? site.shape().least[Tres::node] : 0;
    };
    EXPECT_EQ(fewest({.tasks = 33}), 2);
    EXPECT_EQ(fewest({.tasks = 33, .overcommit = true}), 1);
    EXPECT_EQ(fewest({.tasks = 5, .tasks_per_node = 2}), 3);
    EXPECT_EQ(fewest({.tasks = 4, .tasks_per_socket = 2}), 2);
    EXPECT_EQ(fewest({.tasks = 8, .gpus_per_task = 1}), 2);
    EXPECT_EQ(fewest({.gpus = 6}), 2);
    EXPECT_EQ(fewest({.tasks = 1, .gpus = 6}), 0);
    EXPECT_EQ(fewest({.tasks = 8, .memory_per = MemoryPer::cpu, .memory_mib = 102400}), 2);
}

TEST(Admission, HugeCountsDoNotOverflow) {
    Site site("leonardo");
    constexpr std::int32_t huge = std::numeric_limits<std::int32_t>::max();
    EXPECT_NE(site.answer(booster, {.min_nodes = huge, .tasks = huge, .cpus_per_task = huge, .tasks_per_node = huge}),
              "ok");
    EXPECT_NE(site.answer(booster, {.tasks = 2, .gpus_per_task = huge, .cpus_per_gpu = huge}), "ok");
    EXPECT_NE(site.answer(booster, {.tasks = 1000, .memory_per = MemoryPer::cpu, .memory_mib = std::int64_t{1} << 59}),
              "ok");
}

TEST(Admission, ConstraintsApplyFromLeftToRight) {
    Site site(small_machine());
    const auto eligible = [&](const char* constraint) {
        return site.answer("all", {.constraint = constraint}) == "ok" ? site.shape().eligible.size() : 0;
    };
    EXPECT_EQ(eligible("plain|accelerated"), 12);
    EXPECT_EQ(eligible("plain|accelerated&accelerated"), 4);
    EXPECT_EQ(eligible("plain|(accelerated&threaded)"), 8);
    for (const char* bad : {"nosuch", "|plain", "(plain", "plain)"})
        EXPECT_EQ(site.answer("all", {.constraint = bad}), "invalid_feature");
}

TEST(Admission, MemoryPastTheCapForEachCpuAddsCpus) {
    Site site("ascend");
    ASSERT_EQ(site.answer("", memory(MemoryPer::cpu, 8192)), "ok");
    EXPECT_EQ(site.shape().asked.cpus_per_task, 3);
    EXPECT_EQ(site.shape().asked.memory_mib, 2731);
    ASSERT_EQ(site.answer("", memory(MemoryPer::node, 307200, 4)), "ok");
    EXPECT_EQ(site.shape().asked.min_cpus_per_node, 77);
    EXPECT_EQ(site.shape().least[Tres::cpu], 76);
}

TEST(Admission, ASitesFilterRoutesJobsAndKeepsCoresForGpus) {
    Site site("ascend", false);
    ASSERT_EQ(site.answer("", {.gpus_per_node = 4}), "ok");
    EXPECT_EQ(site.partition(), "quad");
    EXPECT_EQ(site.answer("", {.cpus_per_task = 118}), "ok");
    EXPECT_EQ(site.answer("", {.cpus_per_task = 119}), "node_configuration");
    EXPECT_EQ(site.answer("", {.cpus_per_task = 120, .gpus_per_node = 1}), "ok");
}

TEST(Admission, WhatATraceLeavesOutIsChosenSoThatTheJobRuns) {
    Site site("leonardo");
    ASSERT_EQ(site.answer({.recorded = true}), "ok");
    EXPECT_EQ(site.partition(), booster);
    EXPECT_EQ(site.routes[0].time_limit, 24h);
    ASSERT_EQ(site.answer({.geometry = {.max_nodes = 1, .tasks = 112}, .recorded = true}), "ok");
    EXPECT_EQ(site.partition(), "dcgp_usr_prod");
    EXPECT_EQ(site.answer({.geometry = nodes(128), .recorded = true}), "ok");
    EXPECT_EQ(site.answer({.qos = "normal", .geometry = nodes(128), .recorded = true}), "QOSMaxNodePerJobLimit");
}

TEST(Admission, LargeNodesMakeUpForSmallOnes) {
    Site site(small_machine());
    EXPECT_EQ(site.answer("all", {.min_nodes = 9, .max_nodes = 9, .tasks = 68}), "ok");
    EXPECT_EQ(site.answer("all", {.min_nodes = 9, .max_nodes = 9, .tasks = 69}), "node_configuration");
}

TEST(Admission, AJobForSeveralPartitionsNeedFitOnlyOne) {
    Site site(small_machine());
    ASSERT_EQ(site.answer("gpu,far", {.gpus_per_node = 1}), "ok");
    EXPECT_EQ(site.partition(), "far");
    EXPECT_EQ(site.routes[0].barred, "BadConstraints");
    EXPECT_EQ(site.routes[1].barred, "");
}

TEST(Admission, AssociationLimitsAreInheritedAndYieldToTheQos) {
    Machine machine = small_machine();
    machine.accounting.accounts[0].limits.max_wall = 1h;
    machine.qos[high_qos].limits.max_wall = 2h;
    Site lenient(machine);
    ASSERT_EQ(lenient.answer({.time_limit = 90min}), "ok");
    EXPECT_EQ(lenient.routes[0].barred, "AssocMaxWallDurationPerJobLimit");
    for (Qos& qos : machine.qos) qos.deny_on_limit = true;
    Site site(machine);
    EXPECT_EQ(site.answer({.time_limit = 90min}), "AssocMaxWallDurationPerJobLimit");
    EXPECT_EQ(site.answer({.qos = "high", .time_limit = 90min}), "ok");
}

}  // namespace
}  // namespace gemello::testing

#include "trace/generate.h"

#include <gtest/gtest.h>

#include <set>

#include "machine/load.h"
#include "request/admission.h"
#include "trace/reading.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;

std::string text_of(const Machine& machine, const WorkloadOptions& options) {
    std::string text;
    generate_workload(machine, options, [&](std::string_view piece) { text += piece; });
    return text;
}

/// Read as a stream, so they are in order.
std::vector<TraceJob> jobs_of(const Machine& machine, const WorkloadOptions& options) {
    const Reading trace = read_text(text_of(machine, options));
    EXPECT_EQ(trace.skipped, Skips{});
    return trace.jobs;
}

/// The CPUs that the jobs keep busy, as a share of `nodes`. It fails the test at a job that could not run.
double load_of(const Machine& machine, const std::vector<TraceJob>& jobs, const NodeSet& nodes, Seconds span) {
    Admission admission(machine, false);
    std::vector<Route> routes;
    double work = 0;
    for (const TraceJob& job : jobs) {
        if (admission.admit(job.request, routes) || !routes.front().barred.empty() ||
            job.run > job.request.time_limit) {
            ADD_FAILURE() << "job " << job.id << " cannot run";
            break;
        }
        work += static_cast<double>(routes.front().shape->least[Tres::cpu] * job.run.count());
    }
    return work / static_cast<double>(capacity(machine, nodes)[Tres::cpu] * span.count());
}

NodeSet all_nodes(const Machine& machine) {
    NodeSet nodes;
    for (const Partition& partition : machine.partitions) {
        for (const NodeRange range : partition.nodes.ranges()) nodes.add(range);
    }
    return nodes;
}

double week_load(const Machine& machine, std::int64_t users = 0) {
    return load_of(machine, jobs_of(machine, {.days = 7, .load = 0.6, .users = users}), all_nodes(machine), 168h);
}

/// Wilson's first partition alone, for a test to give odd rules.
Machine one_partition() {
    Machine machine = load_machine({"wilson"});
    machine.partitions.resize(1);
    machine.default_partition = {};
    return machine;
}

TEST(Generate, OffersTheLoadInJobsThatTheMachineAdmits) {
    for (const char* name : {"leonardo", "ascend", "wilson", "lonestar"}) {
        EXPECT_NEAR(week_load(load_machine({name})), 0.6, 0.03) << name;
    }
    EXPECT_NEAR(week_load(parse_machine(flat_machine(1))), 0.6, 0.05);
    EXPECT_NEAR(week_load(parse_machine(flat_machine(100))), 0.6, 0.03);
}

TEST(Generate, FitsOddRules) {
    const auto load_with = [](auto change) {
        Machine machine = one_partition();
        change(machine.partitions.front(), machine.qos.front().limits);
        return week_load(machine);
    };
    EXPECT_NEAR(load_with([](Partition& partition, Limits&) { partition.exclusive = true; }), 0.6, 0.03);
    EXPECT_NEAR(load_with([](Partition& partition, Limits&) { partition.allow_accounts = {"project"}; }), 0.6, 0.03);
    EXPECT_NEAR(load_with([](Partition&, Limits& limits) { limits.max_per_job[Tres::cpu] = 5; }), 0.6, 0.03);
    EXPECT_NEAR(load_with([](Partition&, Limits& limits) { limits.max_wall = 100min; }), 0.6, 0.03);
    EXPECT_NEAR(load_with([](Partition& partition, Limits&) { partition.max_nodes = partition.min_nodes = 19; }), 0.6,
                0.05);
}

TEST(Generate, OffersNoMoreThanTheUsersQuotasLetRun) {
    Machine machine = one_partition();
    machine.qos.front().limits.per_user.tres[Tres::node] = 9;
    EXPECT_LT(week_load(machine, 1), 0.1);
    EXPECT_NEAR(week_load(machine, 100), 0.6, 0.03);
}

TEST(Generate, BringsInMoreUsersWhereQuotasAreTight) {
    Machine machine = one_partition();
    machine.qos.front().limits.per_user.running_jobs = 1;
    EXPECT_NEAR(week_load(machine), 0.6, 0.03);
}

TEST(Generate, RefusesAMachineThatAdmitsNothing) {
    Machine machine = one_partition();
    machine.partitions.front().allow_accounts = {"others"};
    EXPECT_THROW(text_of(machine, {}), Error);
}

TEST(Generate, MixesQueuesSizesAndEndings) {
    std::set<std::string> seen;
    std::array<int, 2> by_half_day{};
    for (const TraceJob& job : jobs_of(load_machine({"leonardo"}), {.days = 4, .load = 0.3})) {
        const Geometry& size = job.request.geometry;
        seen.insert({job.request.partition, job.request.qos, std::string(state_name(job.outcome)),
                     fmt::format("{} GPUs", size.gpus_per_node), fmt::format("{} nodes", size.min_nodes)});
        ++by_half_day[(submit_s(job) / 3600 + 16) % 24 / 12];
    }
    for (const char* word : {"boost_usr_prod", "dcgp_usr_prod", "boost_qos_dbg", "boost_qos_bprod", "dcgp_qos_lprod",
                             "FAILED", "TIMEOUT", "1 GPUs", "4 GPUs", "1 nodes", "64 nodes"}) {
        EXPECT_TRUE(seen.contains(word)) << word;
    }
    EXPECT_FALSE(seen.contains("boost_fua_prod"));
    EXPECT_GT(by_half_day[0], by_half_day[1] * 1.2);
}

TEST(Generate, WritesExactlyTheJobsAskedFor) {
    for (const std::int64_t count : {1, 5000}) EXPECT_EQ(jobs_of(one_partition(), {.jobs = count}).size(), count);
}

TEST(Generate, GivesTheSameBytesForASeedOnEveryPlatform) {
    const Machine machine = parse_machine(flat_machine(64));
    const std::string text = text_of(machine, {.days = 9, .seed = 7});
    std::uint32_t digest = 0;
    for (const char c : text) digest = digest * 31 + static_cast<unsigned char>(c);
    EXPECT_EQ(digest, 1164456482U);
    EXPECT_TRUE(text != text_of(machine, {.days = 9, .seed = 8}));
}

}  // namespace
}  // namespace gemello

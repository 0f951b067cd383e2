#include <gtest/gtest.h>

#include <random>

#include "machine/load.h"
#include "sched/plain_scheduler.h"
#include "support/pick.h"
#include "support/small_machine.h"

namespace gemello::testing {
namespace {

Machine random_machine() {
    Machine machine = small_machine();
    machine.priority = {.weight_age = pick(0, 2) * 100,
                        .weight_fair_share = pick(0, 2) * 100,
                        .weight_job_size = pick(0, 1) * 100,
                        .weight_partition = pick(0, 1) * 10,
                        .weight_qos = pick(0, 2) * 100,
                        .max_age = Seconds(pick(5, 200)),
                        .decay_half_life = Seconds(pick(0, 40)),
                        .period = Seconds(pick(3, 30))};
    machine.partitions[gpu_partition].priority_factor = pick(1, 3);
    machine.scheduling.backfill = !one_in(10);
    machine.scheduling.backfill_interval = Seconds(pick(1, 8));
    machine.scheduling.backfill_window = Seconds(pick(5, 200));
    machine.scheduling.backfill_depth = one_in(2) ? pick(2, 12) : 100;
    machine.scheduling.backfill_resolution = Seconds(one_in(2) ? 1 : pick(2, 6));
    machine.scheduling.backfill_named = one_in(3) ? 100 : pick(0, 3);
    machine.scheduling.backfill_per_user = one_in(4) ? pick(1, 3) : 0;
    machine.partitions[gpu_partition].priority_tier = pick(0, 2);
    machine.priority.fair_share = static_cast<ShareAlgorithm>(pick(0, 2));
    machine.node_types.front().slurm.weight = pick(0, 2);
    machine.scheduling.topology = one_in(2);
    machine.switches = {{"a", NodeSet({0, 3})},
                        {"b", NodeSet({3, 10})},
                        {"c", NodeSet({10, 14})},
                        {"d", NodeSet({14, 18})},
                        {"ab", NodeSet({0, 10}), {0, 1}, 1},
                        {"top", NodeSet({0, 18}), {4, 2, 3}, 2}};
    Limits& high = machine.qos[high_qos].limits;
    if (one_in(2)) high.per_user.tres[Tres::node] = pick(1, 4);
    if (one_in(2)) high.per_user.running_jobs = pick(1, 2);
    if (one_in(3)) high.group.tres[Tres::cpu] = pick(8, 40);
    if (one_in(3)) machine.qos[normal_qos].limits.per_account.tres[Tres::node] = pick(3, 9);
    if (one_in(3)) machine.accounting.accounts[0].limits.group.tres[Tres::gpu] = pick(1, 4);
    if (one_in(4)) machine.partitions[gpu_partition].qos = high_qos;
    return machine;
}

Geometry random_geometry(bool varied) {
    Geometry geometry;
    if (!varied || one_in(2)) geometry.min_nodes = geometry.max_nodes = one_in(2) ? 1 : pick(1, 6);
    geometry.exclusive = one_in(3);
    geometry.cpus_per_task = pick(1, 4);
    if (!varied) return geometry;
    if (one_in(8)) geometry.max_nodes += geometry.min_nodes;
    if (one_in(2)) geometry.tasks = geometry.min_nodes + pick(1, 10);
    if (one_in(6)) geometry.gpus_per_node = pick(1, 2);
    if (one_in(15)) geometry.gpus = pick(1, 5);
    if (one_in(6)) geometry.gres = {{"disk", pick(3, 8)}};
    if (one_in(12)) geometry.constraint = "plain";
    if (one_in(25)) geometry.nodelist = "c" + std::to_string(pick(1, 8));
    if (one_in(25)) geometry.exclude = "c[3-4]";
    if (one_in(4)) {
        geometry.memory_per = MemoryPer::node;
        geometry.memory_mib = pick(0, 8) * 1000;
    }
    return geometry;
}

Workload random_workload() {
    const bool varied = !one_in(3);
    const int users = one_in(4) ? 100 : pick(1, 6);
    const int gap = pick(1, 8);
    const std::vector<std::string> partitions =
        varied ? std::vector<std::string>{"all", "all", "gpu", "far", "all,far", "gpu,all"}
               : std::vector<std::string>{"far"};
    Workload jobs;
    Instant now = at(0);
    for (int count = one_in(12) ? 120 : pick(1, 40); count > 0; --count) {
        const int user = pick(1, users);
        WorkloadJob job{.request = {.user = std::to_string(user),
                                    .account = user % 3 == 0 ? "" : std::to_string(user % 4),
                                    .partition = partitions[pick(1, static_cast<int>(partitions.size())) - 1],
                                    .qos = one_in(3) ? "high" : "",
                                    .geometry = random_geometry(varied),
                                    .time_limit = Seconds(pick(1, 30)),
                                    .nice = one_in(10) ? pick(1, 50) : 0},
                        .submit = now += Seconds(one_in(2) ? 0 : pick(0, gap))};
        for (int burst = one_in(6) ? pick(2, 5) : 1; burst > 0; --burst) {
            job.run = Seconds(pick(1, 30));
            job.cancel = one_in(10) ? now + Seconds(pick(1, 30)) : never;
            jobs.push_back(job);
        }
    }
    return jobs;
}

bool matches_plain_version(PolicyKind policy) {
    return rc::check([policy] {
        const Machine machine = random_machine();
        const Workload jobs = random_workload();
        const ControllerSettings settings{
            .policy = policy, .max_running_jobs = one_in(8) ? pick(2, 8) : unlimited, .interactive = one_in(2)};
        RC_ASSERT(run_controller(machine, settings, jobs) == run_plainly(machine, settings, jobs));
    });
}

TEST(Policy, SlurmGivesTheScheduleOfThePlainVersion) {
    EXPECT_TRUE(matches_plain_version(PolicyKind::slurm));
}

TEST(Policy, JobsThatNameTheirNodesGetTheScheduleOfThePlainVersion) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine = random_machine();
        Workload jobs = random_workload();
        // They run one after another, and the plain version takes its time over each second.
        jobs.resize(std::min<std::size_t>(jobs.size(), 16));
        for (WorkloadJob& job : jobs) {
            if (one_in(3)) continue;
            job.request.partition = "all";
            job.request.geometry = {.cpus_per_task = 4 * pick(1, 2), .nodelist = one_in(4) ? "c[1-2]" : "c1"};
        }
        const ControllerSettings settings{.policy = static_cast<PolicyKind>(one_in(2) ? 0 : pick(1, 3))};
        RC_ASSERT(run_controller(machine, settings, jobs) == run_plainly(machine, settings, jobs));
    }));
}

TEST(Policy, FcfsGivesTheScheduleOfThePlainVersion) {
    EXPECT_TRUE(matches_plain_version(PolicyKind::fcfs));
}

TEST(Policy, EasyGivesTheScheduleOfThePlainVersion) {
    EXPECT_TRUE(matches_plain_version(PolicyKind::easy));
}

TEST(Policy, ConservativeGivesTheScheduleOfThePlainVersion) {
    EXPECT_TRUE(matches_plain_version(PolicyKind::conservative));
}

TEST(Policy, NoNodeIsEverOverbooked) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine = random_machine();
        const Workload jobs = random_workload();
        const Schedule schedule = run_controller(machine, {.policy = static_cast<PolicyKind>(pick(0, 3))}, jobs);
        for (const auto& [observer, moment] : schedule) {
            std::vector<Share> used(machine.nodes.size());
            for (const auto& [index, start] : schedule) {
                const Instant end = start.when + std::min(jobs[index].run, jobs[index].request.time_limit.value());
                if (start.when > moment.when || end <= moment.when) continue;
                for (const Share& share : start.nodes) {
                    Share& node = used[share.nodes.first];
                    const Resources& all = machine.type_of(share.nodes.first).slurm.tres;
                    RC_ASSERT((node.gpu_devices & share.gpu_devices) == 0U);
                    node = {{},
                            0,
                            node.cpus + share.cpus,
                            node.memory_mib + share.memory_mib,
                            node.gpu_devices | share.gpu_devices};
                    RC_ASSERT(node.cpus <= all[Tres::cpu] && node.memory_mib <= all[Tres::memory]);
                    RC_ASSERT(node.gpu_devices >> all[Tres::gpu] == 0U);
                }
            }
        }
    }));
}

TEST(Policy, WithoutLimitsEveryAdmittedJobRuns) {
    EXPECT_TRUE(rc::check([] {
        const Machine machine = small_machine();
        Workload jobs = random_workload();
        Controller judge(machine, {}, at(0));
        std::erase_if(jobs, [&](const WorkloadJob& job) {
            return job.cancel != never || std::holds_alternative<Refusal>(judge.check(job.request));
        });
        RC_ASSERT(run_controller(machine, {.policy = static_cast<PolicyKind>(pick(0, 3))}, jobs).size() == jobs.size());
    }));
}

// With limits that are exact and jobs that come at once, the first job that must wait starts when it would under FCFS.
TEST(Policy, BackfillNeverDelaysTheHeadJob) {
    EXPECT_TRUE(rc::check([] {
        Machine machine = parse_machine(flat_machine(64));
        // Named reservations are Slurm's, which lets jobs that end at about one time end together.
        machine.scheduling.backfill_named = 0;
        machine.scheduling.backfill_resolution = Seconds(1);
        Workload jobs(pick(2, 80));
        for (WorkloadJob& job : jobs) {
            job.run = Seconds(pick(1, 250));
            job.request = {
                .user = "u", .geometry = {.tasks = one_in(4) ? pick(1, 64) : pick(1, 3)}, .time_limit = job.run};
        }
        const Schedule in_order = run_controller(machine, {.policy = PolicyKind::fcfs}, jobs);
        const auto head = std::ranges::find_if(in_order, [](const auto& job) { return job.second.when > at(0); });
        RC_PRE(head != in_order.end());
        for (const PolicyKind policy : {PolicyKind::slurm, PolicyKind::easy, PolicyKind::conservative}) {
            RC_ASSERT(run_controller(machine, {.policy = policy}, jobs).at(head->first).when == head->second.when);
        }
    }));
}

// A long queue is searched in blocks.
TEST(Policy, EasyMatchesThePlainVersionOnALongQueue) {
    const Machine machine = parse_machine(flat_machine(6));
    std::minstd_rand random(1);
    Workload jobs(500);
    for (WorkloadJob& job : jobs) {
        const auto tasks = static_cast<std::int32_t>(random() % 50 == 0 ? 1 : 2 + random() % 5);
        job = {{.user = "u", .geometry = {.tasks = tasks}, .time_limit = Seconds(1 + random() % 9)},
               at(0),
               Seconds(1 + random() % 9)};
    }
    const ControllerSettings settings{.policy = PolicyKind::easy};
    EXPECT_EQ(run_controller(machine, settings, jobs), run_plainly(machine, settings, jobs));
}

// A wide machine has long timelines, which are searched in blocks.
TEST(Policy, EachPolicyMatchesThePlainVersionOnAFlatMachine) {
    EXPECT_TRUE(rc::check([] {
        Machine machine = parse_machine(flat_machine(40));
        machine.scheduling.backfill_named = pick(0, 2);
        Workload jobs(pick(20, 45));
        Instant now = at(0);
        for (WorkloadJob& job : jobs) {
            job = {{.user = "u",
                    .geometry = {.tasks = one_in(8) ? pick(1, 40) : pick(1, 2)},
                    .time_limit = Seconds(pick(1, 60))},
                   now += Seconds(one_in(4) ? 1 : 0),
                   Seconds(pick(1, 60))};
        }
        const ControllerSettings settings{.policy = static_cast<PolicyKind>(pick(0, 3))};
        RC_ASSERT(run_controller(machine, settings, jobs) == run_plainly(machine, settings, jobs));
    }));
}

}  // namespace
}  // namespace gemello::testing

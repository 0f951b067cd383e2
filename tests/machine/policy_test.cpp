#include <gmock/gmock.h>

#include "machine/load.h"
#include "machine/moment.h"
#include "machine/views.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Top-level keys come first, so that `keys` can be dotted keys or tables.
Machine lab_with_policy(const std::string& keys, std::vector<std::string> overrides = {}) {
    const std::string lab = R"(format = 1
name = "lab"
node_types.cpu = { nodes = "n[1-4]", sockets = 2, cores = 8, threads_per_core = 2, memory = "32G", gpus = 3, gpu.type = "a100" }
partitions.main = { nodes = "ALL" }
licenses.matlab = 5
)";
    return parse_machine({"m.toml", lab + keys, std::move(overrides)});
}

std::string fault_of(const std::string& keys, std::vector<std::string> overrides = {}) {
    try {
        return "accepted " + lab_with_policy(keys, std::move(overrides)).name;
    } catch (const Error& error) {
        return error.what();
    }
}

TEST(Policy, LimitsBeyondANodesResourcesBecomeAllowances) {
    const Machine machine = lab_with_policy(R"([qos.normal]
group = { cpus = 4, billing = 9, licenses.matlab = 2, accruing_jobs = 3 }
per_user.gpu_types.a100 = 1
group_minutes.memory = "1G"
group_wall = "2h")");
    const Limits& limits = machine.qos.front().limits;
    using Kind = Allowance::Kind;
    EXPECT_EQ(limits.group.tres[Tres::cpu], 4);
    EXPECT_EQ(limits.group.accruing_jobs, 3);
    EXPECT_THAT(limits.allowances,
                ElementsAre(Allowance{Kind::group, "billing", 9}, Allowance{Kind::group, "license/matlab", 2},
                            Allowance{Kind::group_minutes, "mem", 1024}, Allowance{Kind::group_minutes, "wall", 120},
                            Allowance{Kind::per_user, "gres/gpu:a100", 1}));
    EXPECT_THAT(machine_json(machine, {}), HasSubstr("\"group_wall_s\": 7200"));
    EXPECT_THAT(machine_sheet(machine, {}), HasSubstr("group license/matlab=2"));
    EXPECT_THAT(fault_of("qos.normal.group.licenses.matlib = 1"), HasSubstr("unknown licence \"matlib\""));
    EXPECT_THAT(fault_of("qos.normal.group.gpu_types.v100 = 1"), HasSubstr("unknown GPU type"));
}

TEST(Policy, AQosCanPreemptALaterOneButNotInACircle) {
    const Machine machine =
        lab_with_policy("preemption.by = 'qos'\nqos.a.preempts = ['b']\nqos.b.preempt_mode = 'cancel'");
    EXPECT_EQ(machine.preemption.mode, PreemptMode::requeue);
    EXPECT_THAT(names_of(machine.qos.at(1).preempts, machine.qos), ElementsAre("b"));
    EXPECT_EQ(machine.qos.at(2).preempt_mode, PreemptMode::cancel);
    EXPECT_THAT(fault_of("qos.a.preempts = ['b']\nqos.b.preempts = ['c']\nqos.c.preempts = ['a']"),
                HasSubstr("in turn"));
}

TEST(Policy, AUserWithOnlyPartitionsHasNoOtherAssociation) {
    const std::string only = "users.ada.project.partitions.main.shares = 'parent'\n";
    const auto memberships = lab_with_policy(only).accounting.memberships;
    ASSERT_EQ(memberships.size(), 1);
    EXPECT_EQ(memberships[0].partition, "main");
    EXPECT_EQ(memberships[0].shares, parents_shares);
    EXPECT_EQ(lab_with_policy(only + "users.ada.project.usage = 5").accounting.memberships.size(), 2);
    EXPECT_THAT(fault_of("users.ada.project.partitions.mian.shares = 1"), HasSubstr("unknown partition"));
}

TEST(Policy, SwitchesComeAfterTheirChildrenAndTurnTopologyOn) {
    const Machine machine =
        lab_with_policy("[switches]\ntop.switches = 's[1-2]'\ns1.nodes = 'n[1-2]'\ns2.nodes = 'n3'");
    EXPECT_TRUE(machine.scheduling.topology);
    EXPECT_EQ(machine.switches.back().name, "top");
    EXPECT_EQ(machine.switches.back().level, 1);
    EXPECT_EQ(machine.switches.back().nodes.size(), 3);
    EXPECT_THAT(fault_of("switches.s.switches = 's'"), HasSubstr("below itself"));
    EXPECT_THAT(fault_of("scheduling.topology = true"), HasSubstr("needs [switches.NAME]"));
}

TEST(Policy, ReservationsAndOutagesStartAtADateOrAfterTheStart) {
    const Machine machine = lab_with_policy(R"(
reservations.m = { nodes = "n1", start = 2025-03-01T08:00:00, duration = "2h", every = "7d", maintenance = true }
failures.outages.rack = { nodes = "cpu", start = "10d", drain = true })");
    EXPECT_EQ(moment_text(machine.reservations.at(0).start), "2025-03-01T08:00:00");
    EXPECT_EQ(machine.failures.outages.at(0).start.from(Instant(1h)), Instant(241h));
    EXPECT_EQ(machine.failures.outages.at(0).duration, forever);
    EXPECT_THAT(fault_of("reservations.m = { nodes = 'n1', start = '2025-02-30', duration = '2h' }"),
                HasSubstr("neither a date"));
    EXPECT_THAT(fault_of("reservations.m = { nodes = 'n1', duration = '2d', every = '1d' }"),
                HasSubstr("must end before"));
}

TEST(Policy, SlurmShowsThePartsThatItKeepsFromJobs) {
    const NodeType type = lab_with_policy("", {"node_types.cpu.slurm={cpus_are_cores=true, system_cores=1, "
                                               "system_memory='2G', gpu_types={big=1, small=2}}"})
                              .node_types.front();
    EXPECT_THAT(type.slurm.tres, ElementsAre(7, 30 * 1024, 1, 3, 0, 0, 0, 0));
    EXPECT_EQ(type.slurm.sockets * type.slurm.cores_per_socket, 7);
    EXPECT_EQ(type.declared.cpus, 8);
    EXPECT_EQ(type.declared.threads_per_core, 2);
    EXPECT_EQ(type.declared.gres, "gpu:big:1,gpu:small:2");
    EXPECT_THAT(fault_of("", {"node_types.cpu.slurm.system_memory=32G"}), HasSubstr("leaves no memory"));
    EXPECT_THAT(fault_of("", {"node_types.cpu.slurm.gpu_types.big=4"}), HasSubstr("more than the node's 3 GPUs"));
}

TEST(Policy, APartitionCanHaveNoNodesButOnlyOneDefaultOfMemory) {
    EXPECT_TRUE(lab_with_policy("partitions.none.nodes = ''").partitions.back().nodes.empty());
    EXPECT_THAT(fault_of("partitions.b = { nodes = 'n1', default_memory_per_cpu = 1, default_memory_per_node = 2 }"),
                HasSubstr("only one"));
}

TEST(Policy, NodeNamesAreInSlurmsOrder) {
    const std::vector<std::string> names{"N2", "n", "n-3", "n098", "n1a", "n9", "n10", "n100", "r2n10", "r10n2"};
    for (std::size_t a = 0; a < names.size(); ++a) {
        for (std::size_t b = 0; b < names.size(); ++b)
            EXPECT_EQ(in_natural_order(names[a], names[b]), a < b) << a << ' ' << b;
    }
}

}  // namespace
}  // namespace gemello

#include "machine/load.h"

#include <gmock/gmock.h>

#include "machine/read.h"
#include "machine/views.h"

namespace gemello {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Eight lines, which end in the partition's table.
const std::string small = R"(format = 1
name = "lab"
[node_types.cpu]
nodes = "n[1-4]"
cores = 8
memory = "32G"
[partitions.main]
nodes = "ALL"
)";

Machine parse(const std::string& text, std::vector<std::string> overrides = {}, bool strict = false) {
    return parse_machine({"m.toml", text, std::move(overrides), strict});
}

std::string refusal(const std::string& text, std::vector<std::string> overrides = {}, bool strict = false) {
    try {
        return "accepted " + parse(text, std::move(overrides), strict).name;
    } catch (const Error& error) {
        return error.what();
    }
}

std::string repeat(std::string_view text, int times) {
    std::string result;
    for (; times > 0; --times) result += text;
    return result;
}

TEST(Load, ASmallFileGetsAQosAnAccountAndADefaultPartition) {
    const Machine machine = parse(small);
    EXPECT_EQ(machine.qos[machine.accounting.default_qos].name, "normal");
    EXPECT_THAT(names_of(machine.accounting.accounts), ElementsAre("project"));
    const Partition& main = machine.partitions[machine.default_partition];
    EXPECT_THAT(capacity(machine, main.nodes), ElementsAre(32, 4 * 32768, 4, 0, 0, 0, 0, 0));
    EXPECT_EQ(billing(machine, main, capacity(machine, main.nodes)), 32);
    EXPECT_EQ(machine.fabric.switches(), 0);
}

TEST(Load, TablesKeepTheFilesOrder) {
    const Machine machine = parse(small + R"([partitions.b]
nodes = "a1"
[node_types.a]
nodes = "a1"
like = "cpu"
[partitions.a]
nodes = "a,n2"
)");
    EXPECT_THAT(names_of(machine.partitions), ElementsAre("main", "b", "a"));
    EXPECT_EQ(machine.nodes.hostlist(machine.partitions.back().nodes), "n2,a1");
    EXPECT_EQ(machine.type_of(4).slurm.tres[Tres::cpu], 8);
}

TEST(Load, SlurmSeesThreadsAndOnlyWhatIsAllocatable) {
    const Machine machine =
        parse(small, {"node_types.cpu.sockets=2", "node_types.cpu.threads_per_core=2", "node_types.cpu.gpus=3",
                      "node_types.cpu.gpu.type=h100", "node_types.cpu.slurm={cores=6, gpus=2, memory=30000}"});
    const Allocatable& slurm = machine.node_types.front().slurm;
    EXPECT_EQ(slurm.cores_per_socket, 3);
    EXPECT_EQ(slurm.gpu_type, "h100");
    EXPECT_THAT(slurm.tres, ElementsAre(12, 30000, 1, 2, 0, 0, 0, 0));
    EXPECT_EQ(totals(machine).cores, 32);
}

TEST(Load, AllLeavesOutLoginNodes) {
    const Machine machine = parse(small + "[node_types.head]\nnodes = 'head'\nrole = 'Login'\nlike = 'cpu'");
    EXPECT_EQ(machine.partitions.front().nodes.size(), 4);
    EXPECT_EQ(totals(machine).nodes, 4);
}

TEST(Load, AValueCanBeSpeltInSeveralWays) {
    for (const char* time : {"'4h'", "'4H'", "'240m'", "'04:00:00'", "04:00:00", "'0-4'"}) {
        EXPECT_EQ(parse(small + "max_time = " + time).partitions.front().max_time, 4h) << time;
    }
    for (const char* memory : {"2048", "'2G'", "'2gb'", "'2 GiB'", "'2048M'"}) {
        EXPECT_EQ(parse(small + "max_memory_per_cpu = " + memory).partitions.front().max_memory_per_cpu_mib, 2048)
            << memory;
    }
}

TEST(Load, WindowsLineEndsAndAByteOrderMarkChangeNothing) {
    std::string saved = "\xEF\xBB\xBF";
    for (const char c : small) saved += c == '\n' ? "\r\n" : std::string(1, c);
    EXPECT_EQ(machine_json(parse(saved), {}), machine_json(parse(small), {}));
}

TEST(Load, BillingWeightsTakeSlurmsUnits) {
    const Billing billing = parse(small + "billing = { memory = '0.25G', gpus = 8 }").partitions.front().billing;
    EXPECT_THAT(billing.weights, ElementsAre(0, 0.25 / 1024, 0, 8, 0, 0, 0, 0));
    EXPECT_EQ(billing.text, "Mem=0.25G,GRES/gpu=8");
}

TEST(Load, ParentsComeBeforeChildrenAndAUsersAccountsKeepTheirOrder) {
    const Accounting accounting = parse(small + R"([accounts]
lattice = { parent = "physics", group = { cpus = 16, running_jobs = 2 } }
physics = { parent = "root", shares = 3 }
[users.ada]
physics = { per_user = { submitted_jobs = 5 } }
lattice = {}
)")
                                      .accounting;
    EXPECT_THAT(names_of(accounting.accounts), ElementsAre("physics", "lattice", "project"));
    EXPECT_EQ(accounting.accounts[0].parent, "");
    EXPECT_EQ(accounting.accounts[1].limits.group.tres[Tres::cpu], 16);
    EXPECT_EQ(accounting.accounts[1].limits.group.running_jobs, 2);
    ASSERT_EQ(accounting.memberships.size(), 2);
    EXPECT_EQ(accounting.memberships[0].account, "physics");
    EXPECT_EQ(accounting.memberships[0].limits.per_user.submitted_jobs, 5);
}

TEST(Load, AMistakeGetsItsFileLineAndCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"max_tiem = '1h'", R"(m.toml:9: partitions.main: unknown key "max_tiem"; did you mean "max_time"?)"},
        {"MaxTime = '1h'", R"(m.toml:9: partitions.main: unknown key "MaxTime"; did you mean "max_time"?)"},
        {"[partiton.b]", R"(m.toml:9: unknown key "partiton"; did you mean "partitions"?)"},
        {"max_time = 60", R"(m.toml:9: partitions.main.max_time: "60" is not a duration with its unit)"},
        {"max_time = 1h", "m.toml:9: not valid TOML"},
        {"[partitions.main]", "m.toml:9: not valid TOML"},
        {"qos = 'norml'", R"(m.toml:9: partitions.main.qos: unknown QOS "norml"; did you mean "normal"?)"},
        {"allow_accounts = ['projet']", R"(m.toml:9: partitions.main.allow_accounts: unknown account "projet")"},
        {"[partitions.b]", "m.toml:9: partitions.b.nodes: is missing"},
        {"[node_types.b]\nlike = 'cpu'\nnodes = []", "m.toml:11: node_types.b.nodes: names no node"},
        {"[partitions.b]\nnodes = 'n[4-5]'", R"(m.toml:10: partitions.b.nodes: unknown node or node type "n5")"},
        {"[partitions.b]\nnodes = 'n[1-'", "m.toml:10: partitions.b.nodes: bad host list"},
        {"[partitions.'a,b']", "m.toml:9: partitions.a,b: \"a,b\" is not a name"},
        {"[[qos]]", "m.toml:9: qos: must be a table"},
        {"[node_types.b]\nlike = 'cpu'\nnodes = 'n[4-6]'",
         R"(m.toml:11: node_types.b.nodes: two nodes are named "n4")"},
        {"[accounts]\na.parent = 'b'\nb.parent = 'a'",
         R"(m.toml:11: accounts.b.parent: "a" would be its own ancestor)"},
        {"[accounts]\na.parent = 'projet'", R"(m.toml:10: accounts.a.parent: unknown account "projet"; did you mean)"},
        {"[users.ada.physics]", R"(m.toml:9: users.ada.physics: unknown account "physics")"},
        {"[fabric.cells.a.racks.r]\nleaves = [3]", "m.toml:9: fabric.cells: no leaf has room for n4"},
        {"assumed = ['node']", R"(m.toml:9: partitions.main.assumed: unknown key "node"; did you mean "nodes"?)"},
        {"source = 'gide'\n[sources]\nguide = 'A'", R"(m.toml:9: partitions.main.source: unknown source "gide")"},
    };
    for (const auto& [extra, message] : cases) EXPECT_THAT(refusal(small + extra), StartsWith(message));
}

TEST(Load, WhatWouldBreakTheSchedulerIsRefused) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"node_types.cpu.cores=0", "from 1 to 65,533"},
        {"node_types.cpu.cores=99999999999999999999", "from 1 to 65,533"},
        {"node_types.cpu.sockets=3", "3 sockets cannot share 8 cores"},
        {"node_types.cpu.threads_per_core=60000", "at most 65,533 threads"},
        {"node_types.cpu.numa_domains=9", "more NUMA domains than cores"},
        {"node_types.cpu.gpus=65", "from 0 to 64"},
        {"node_types.cpu.memory=-1", "not a whole amount of memory"},
        {"node_types.cpu.slurm.memory=33G", "more than the node's 32G"},
        {"node_types.cpu.gres={a=1, b=1, c=1, d=1, e=1}", "at most 4 kinds of gres"},
        {"node_types.cpu.gres={gpu=1}", "this name is taken"},
        {"node_types.cpu.gres={tmpfs='512P'}", "tmpfs adds up to more than 1024P"},
        {"node_types.cpu.nodes=n[1-1000001]", "more than 1,000,000 names"},
        {"node_types.cpu.nodes=../n1", "is not a name"},
        {"node_types.cpu.cpu.clock_ghz=nan", "is not a number"},
        {"name=../x", "is not a name"},
        {"partitions={}", "a machine needs a table [partitions.NAME]"},
        {"partitions.main.max_time=0", "at least 1s"},
        {"partitions.main={nodes='n1', max_time='1h', default_time='2h'}", "default_time is longer than max_time"},
        {"partitions.main={nodes='n1', min_nodes=2, max_nodes=1}", "min_nodes is more than max_nodes"},
        {"partitions.main.billing.cpus=-1", "is not a weight"},
        {"partitions.main.billing={memory='share'}", "a share needs a number for cpus"},
        {"qos.normal={min_per_job.nodes=2, max_per_job.nodes=1}", "min_per_job.nodes is more than"},
        {"qos.normal.per_user.cpus=-1", "not a whole number"},
        {"priority.period=0", "at least 1s"},
        {"priority.max_age=unlimited", "at most 3650-00:00:00"},
        {"scheduling.backfill_interval=0", "at least 1s"},
        {"fabric.cells.a={count=1000000, racks.r={count=1000000, spines=1000000}}", "at most 1,000,000 switches"},
        {"fabric={leaf_name='sw', cells.a.racks.r.leaves=[2, 2]}", R"(two switches are named "sw")"},
    };
    for (const auto& [assignment, cause] : cases) {
        EXPECT_THAT(refusal(small, {assignment}), testing::AllOf(StartsWith("--set " + assignment), HasSubstr(cause)));
    }
}

TEST(Load, ANewerFormatIsRefusedBeforeItsKeys) {
    EXPECT_EQ(refusal("novelty = 1\nformat = 2"), "m.toml:2: format: 2 needs a newer gemello; this one reads 1");
    EXPECT_EQ(refusal(""), "m.toml: format: is missing; start the file with format = 1");
}

TEST(Load, AFileCanRequireSources) {
    EXPECT_THAT(refusal("require_sources = true\n" + small),
                StartsWith("m.toml:5: node_types.cpu.nodes has no source"));
    EXPECT_EQ(refusal("require_sources = true\nassumed = ['node_types']\n" + small + "source = 'our wiki'"),
              "accepted lab");
}

TEST(Load, StrictDropsASitesOwnKeysInAnyTable) {
    const std::vector<std::string> additions{"node_types.cpu.gres={tmpfs=1, site_only=true}",
                                             "partitions.main.exclusive=true", "partitions.main.site_only=exclusive"};
    EXPECT_THAT(parse(small, additions).gres, ElementsAre("tmpfs"));
    EXPECT_TRUE(parse(small, additions).partitions.front().exclusive);
    EXPECT_THAT(parse(small, additions, true).gres, ElementsAre());
    EXPECT_FALSE(parse(small, additions, true).partitions.front().exclusive);
}

TEST(Load, StrictStillChecksWhatItDrops) {
    EXPECT_THAT(refusal(small + "[site]\nrout = ['main']", {}, true), HasSubstr(R"(did you mean "route"?)"));
}

TEST(Limits, SizeIsBounded) {
    EXPECT_EQ(refusal(small + std::string(16 << 20, '\n')), "m.toml: a machine file can have at most 16 MiB");
    EXPECT_EQ(refusal(small + std::string((1 << 20) + 1, '#')), "m.toml:9: a line can have at most 1 MiB");
    EXPECT_EQ(refusal(small + std::string(1 << 20, '#')), "accepted lab");
}

TEST(Limits, NestingIsBoundedHoweverItIsWritten) {
    for (const std::string& deep :
         {"a = " + repeat("[", 100'000), "a = " + repeat("{a=", 100'000), repeat("a.", 400'000) + "a = 1",
          "[" + repeat("'a'.", 200'000) + "a]", "a = {" + repeat("a.", 40) + "a = {" + repeat("a.", 40) + "a = 1}}"}) {
        EXPECT_EQ(refusal(small + deep), "m.toml:9: more than 64 levels of nesting");
    }
    EXPECT_THAT(refusal(small, {repeat("a.", 50'000) + "a=1"}), HasSubstr("more than 64 levels of nesting"));
    std::string chain = small + "[accounts]\n";
    for (int level = 0; level < 70; ++level)
        chain += "a" + std::to_string(level) + ".parent = 'a" + std::to_string(level + 1) + "'\n";
    EXPECT_THAT(refusal(chain + "a70 = {}"), HasSubstr("more than 64 levels of accounts"));
}

TEST(Limits, BracketsAndDotsInStringsAndCommentsAreNotNesting) {
    const std::string noise = repeat("[.", 100);
    for (const std::string& line :
         {"# " + noise, "description = '" + noise + "'", R"(description = "\")" + noise + "\"",
          R"(description = """a")" + noise + R"("""")"}) {
        EXPECT_EQ(refusal(std::string(line).append("\n").append(small)), "accepted lab");
    }
}

TEST(Set, ChangesAddsAndRemovesKeys) {
    const Machine machine =
        parse(small + "max_nodes = 2\nmax_time = '1h'",
              {"partitions.main.max_time=2h", "partitions.main.max_time = 48h",
               "partitions.main.max_nodes=", "qos.normal.per_user.running_jobs=3", "qos.fast={priority=9}",
               "qos.fast.max_wall=30m", "partitions.main.allow_qos=[fast, normal]", "accounts.project.shares=7"});
    const Partition& main = machine.partitions.front();
    EXPECT_EQ(main.max_time, 48h);
    EXPECT_FALSE(main.max_nodes);
    EXPECT_THAT(names_of(main.allow_qos, machine.qos), ElementsAre("fast", "normal"));
    EXPECT_EQ(machine.qos.front().limits.per_user.running_jobs, 3);
    EXPECT_EQ(machine.qos.back().limits.max_wall, 30min);
    EXPECT_EQ(machine.accounting.accounts.front().shares, 7);
}

TEST(Set, AnUpperLimitCanBeLifted) {
    const Machine machine = parse(small + "max_nodes = 2\n[qos.normal]\ngroup.memory = '1G'",
                                  {"partitions.main.max_nodes=UNLIMITED", "qos.normal.group.memory=unlimited"});
    EXPECT_FALSE(machine.partitions.front().max_nodes);
    EXPECT_EQ(machine.qos.front().limits.group.tres[Tres::memory], unlimited);
}

TEST(Set, ANameWithDotsGoesInQuotes) {
    const Machine machine = parse(small + "[users.'a.b'.project]", {R"(users."a.b".project.shares=4)"});
    EXPECT_EQ(machine.accounting.memberships.at(0).shares, 4);
}

TEST(Set, AMisspeltKeyOrNameGetsTheNearestRightOne) {
    const std::string text = small + "[qos.debug]\n[node_types.b]\nnodes = 'b1'\nlike = 'cpu'\ngres.tmpfs = 1";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"priority.weight_aeg=0", "weight_age"},   {"priorty.weight_age=0", "priority"},
        {"partitions.mian.max_time=1h", "main"},   {"qos.debgu.priority=1", "debug"},
        {"partitions.main.nodse=", "nodes"},       {"node_types.b.gres.tmpf=2", "tmpfs"},
        {"qos.debug.max_per_job.node=2", "nodes"}, {"default_partition=man", "main"},
    };
    for (const auto& [assignment, meant] : cases) {
        EXPECT_THAT(refusal(text, {assignment}), HasSubstr("did you mean \"" + meant + "\"?"));
    }
}

TEST(Set, NeedsAKeyAndAValue) {
    EXPECT_EQ(refusal(small, {"name"}), "--set name: write it as KEY=VALUE");
    EXPECT_THAT(refusal(small, {"a..b=1"}), HasSubstr("names joined by dots"));
    EXPECT_THAT(refusal(small, {"name.first=a"}), HasSubstr("name has no keys in it"));
}

}  // namespace
}  // namespace gemello
